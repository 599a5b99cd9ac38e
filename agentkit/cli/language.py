"""Choose the language of the command line. It must be known before any help text is made."""

import argparse
import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from agentkit.cli.usage import tell, tell_error
from agentkit.core import Phrase
from agentkit.host.language import LANGUAGES, current_language, gettext, in_language, set_language
from agentkit.host.textfiles import FileError
from agentkit.settings import Settings, SettingsError

WINDOWS_CHINESE = 0x04  # the number of a language on Windows, without its region

# These are argparse's own templates. Listing them here puts them in our catalogue.
ARGPARSE_TEMPLATES = (
    Phrase("usage: "),
    Phrase("positional arguments"),
    Phrase("options"),
    Phrase("show this help message and exit"),
    Phrase("%(prog)s: error: %(message)s\n"),
    Phrase("argument %(argument_name)s: %(message)s"),
    Phrase("the following arguments are required: %s"),
    Phrase("unrecognized arguments: %s"),
    Phrase("invalid choice: %(value)r (choose from %(choices)s)"),
    Phrase("ambiguous option: %(option)s could match %(matches)s"),
    Phrase("ignored explicit argument %r"),
    Phrase("expected one argument"),
    Phrase("expected at least one argument"),
)


@contextmanager
def command_language(argv: Sequence[str] | None) -> Iterator[None]:
    """Use the language of --language, or else of AGENTKIT_LANGUAGE, or else of the system."""
    language = _language_option(argv) or _language_setting() or system_language()
    if language == "zh" and not _can_print_chinese():
        tell(
            "This console cannot show Chinese, so agentkit uses English. "
            "To change its encoding, set PYTHONIOENCODING=utf-8."
        )
        language = "en"
    previous = current_language()
    set_language(language)  # unlike in_language, this reaches the command's other threads too
    try:
        yield
    finally:
        set_language(previous)


@contextmanager
def argparse_translated() -> Iterator[None]:
    """Make argparse look up its own words, such as "usage:", in our catalogue.

    It passes them all through a function named `_`, and has no public way to choose another.
    """
    original = argparse._  # type: ignore[attr-defined]
    argparse._ = gettext  # type: ignore[attr-defined]
    try:
        yield
    finally:
        argparse._ = original  # type: ignore[attr-defined]


def system_language() -> str:
    """Return "zh" if the user's system is set to any kind of Chinese, and otherwise "en"."""
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        if locale := os.environ.get(name):
            return "zh" if locale.lower().startswith("zh") else "en"
    if sys.platform == "win32":
        language_id = ctypes.windll.kernel32.GetUserDefaultUILanguage()
        if language_id & 0x3FF == WINDOWS_CHINESE:  # the higher bits are the region
            return "zh"
    return "en"


def _language_option(argv: Sequence[str] | None) -> str | None:
    """Find --language among the arguments. The full parser reports a wrong value later."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--language", nargs="?")
    language: str | None = parser.parse_known_args(argv)[0].language
    return language if language in LANGUAGES else None


def _language_setting() -> str | None:
    """Read AGENTKIT_LANGUAGE. It never raises, so that --help and `doctor` always start."""
    with in_language(system_language()):
        try:
            settings = Settings()
        except (FileError, SettingsError, OSError):  # a command that needs .env reports this
            language = os.environ.get("AGENTKIT_LANGUAGE")
            return language if language in LANGUAGES else None
        if not settings.get("AGENTKIT_LANGUAGE"):
            return None
        try:
            return settings.choice("AGENTKIT_LANGUAGE", LANGUAGES)
        except SettingsError as error:
            tell_error(error)
            return None


def _can_print_chinese() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr):
            "简体中文".encode(getattr(stream, "encoding", None) or "utf-8")
    except UnicodeEncodeError:
        return False
    return True
