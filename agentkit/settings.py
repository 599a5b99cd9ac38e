"""Settings, from the environment or the nearest `.env` file. The environment wins."""

import io
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from agentkit.host.keys import remember_key, remember_secrets_in
from agentkit.host.textfiles import read_text

# Providers rename their models. The setting OPENAI_MODEL overrides both of these.
OPENAI_URL, OPENAI_MODEL = "https://api.openai.com/v1", "gpt-4.1-mini"
DEEPSEEK_URL, DEEPSEEK_MODEL = "https://api.deepseek.com/v1", "deepseek-flash"

# NAME=value, also as it is copied from instructions for bash, cmd.exe or PowerShell.
_LINE = r"\s*(?:export |set |\$env:)?\s*({names})\s*[=＝:：]\s*(.*)"
_OUR_NAMES = r"(?:OPENAI|DEEPSEEK|SERPAPI|AGENT|AGENTKIT|HF)_\w+"
OWN_KEYS = ("OPENAI_API_KEY", "DEEPSEEK_API_KEY", "SERPAPI_API_KEY", "AGENTKIT_TOKEN", "HF_TOKEN")


class SettingsError(ValueError):
    """A setting cannot be used. The message names it."""


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible server, and the key that is meant for it."""

    base_url: str
    model: str  # empty: ask the server which one it has
    api_key: str = field(default="", repr=False)
    key_setting: str = "OPENAI_API_KEY"


class Settings:
    """The settings at one moment. Each is checked when it is first needed."""

    def __init__(self, folder: Path | None = None) -> None:
        self.env_file = _nearest_env_file(folder or Path.cwd())
        self._file = _cleaned(_read_env_file(self.env_file)) if self.env_file else {}
        self._environment = _cleaned(os.environ)
        if self.env_file:
            remember_secrets_in(_every_variable_in(self.env_file))
        remember_secrets_in(self._environment)
        for source in (self._file, self._environment):
            for name in OWN_KEYS:
                remember_key(source.get(name, ""))

    def get(self, name: str, default: str = "") -> str:
        return self._environment.get(name) or self._file.get(name) or default

    def other(self, name: str) -> str:
        """A variable that is none of agentkit's own, such as a plugin's secret."""
        in_file = _cleaned(_read_env_file(self.env_file, re.escape(name))) if self.env_file else {}
        return self.get(name) or in_file.get(name, "")

    def key_for(self, key_name: str, address_name: str) -> str:
        """Return the key that is meant for the address in force, if there is one.

        A key belongs with the address that is set beside it. A folder's `.env` may be a
        stranger's, so the environment's key never follows an address from that file.
        """
        address = self.get(address_name)
        for source in (self._environment, self._file):
            if source.get(key_name) and same_host(source.get(address_name, ""), address):
                return source[key_name]
        return "" if address_name in self._file else self._file.get(key_name, "")

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        """The first choice is the default."""
        if (value := self.get(name, choices[0]).lower()) not in choices:
            raise SettingsError(f"{name} must be {' or '.join(choices)}, not {value!r}.")
        return value

    def number(self, name: str, low: float, high: float) -> float | None:
        if not (text := self.get(name)):
            return None
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise SettingsError(f"{name} must be a number from {low:g} to {high:g}, not {text!r}.")
        return value

    @property
    def home(self) -> Path:
        """The user's data folder."""
        from platformdirs import user_data_path

        chosen = self.get("AGENTKIT_HOME")
        return Path(chosen).expanduser().resolve() if chosen else user_data_path("agentkit", False)

    @property
    def endpoint(self) -> Endpoint | None:
        url, model = self.get("OPENAI_BASE_URL"), self.get("OPENAI_MODEL")
        if url and "://" not in url:
            raise SettingsError("OPENAI_BASE_URL must begin with http:// or https://.")
        key, deepseek_key = self._openai_key_for(url), self.get("DEEPSEEK_API_KEY")
        if deepseek_key and not key and (not url or same_host(url, DEEPSEEK_URL)):
            url, model = url or DEEPSEEK_URL, model or DEEPSEEK_MODEL
            return Endpoint(url, model, deepseek_key, "DEEPSEEK_API_KEY")
        if not (key or url):
            return None
        url = url or OPENAI_URL
        for known_url, default_model in [
            (OPENAI_URL, OPENAI_MODEL),
            (DEEPSEEK_URL, DEEPSEEK_MODEL),
        ]:
            if same_host(url, known_url):
                model = model or default_model
        return Endpoint(url, model, key)

    def _openai_key_for(self, url: str) -> str:
        key = self.key_for("OPENAI_API_KEY", "OPENAI_BASE_URL")
        if not key and same_host(url, OPENAI_URL) and "OPENAI_BASE_URL" not in self._environment:
            return self._environment.get("OPENAI_API_KEY", "")  # with no address, it is OpenAI's
        return key


def same_host(url: str, other: str) -> bool:
    try:
        return urlsplit(url).netloc.lower() == urlsplit(other).netloc.lower()
    except ValueError:
        raise SettingsError("OPENAI_BASE_URL is not a web address.") from None


def _nearest_env_file(start: Path) -> Path | None:
    # Notebooks run in a subfolder, and Notepad likes to add ".txt".
    folders = [start, *start.parents]
    paths = (folder / name for folder in folders for name in (".env", ".env.txt"))
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113


def _read_env_file(path: Path, names: str = _OUR_NAMES) -> dict[str, str | None]:
    from dotenv import dotenv_values

    values: dict[str, str | None] = {}
    # Line by line, so that one unclosed quote cannot swallow the settings after it.
    for number, line in enumerate(read_text(path, 1_000_000).split("\n"), 1):
        if not (setting := re.match(_LINE.format(names=names), line)):
            continue  # a comment, or some other program's setting
        name, value = setting[1], "" if setting[2].startswith("#") else setting[2]
        if value.startswith(("'", '"')):  # a Windows path's backslashes are not escapes
            value = value.replace("\\", "\\\\")
        if not (read := dotenv_values(stream=io.StringIO(f"{name}={value}"), interpolate=False)):
            raise SettingsError(f"Line {number} of {path} cannot be read: check its quotes.")
        values |= read
    return values


def _every_variable_in(path: Path) -> dict[str, str]:
    """Read other programs' variables too, roughly, since their keys must be hidden as well."""
    lines = read_text(path, 1_000_000).split("\n")
    found = filter(None, (re.match(_LINE.format(names=r"\w+"), line) for line in lines))
    return _cleaned({each[1]: each[2].partition(" #")[0] for each in found})


def _cleaned(values: Mapping[str, str | None]) -> dict[str, str]:
    # cmd.exe keeps the quotes of `set KEY="value"`, and pasting brings curly ones.
    cleaned = {name: (value or "").strip().strip("\"'“”‘’") for name, value in values.items()}
    return {name: value for name, value in cleaned.items() if value}
