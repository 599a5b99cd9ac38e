"""What went wrong and what to do, in the words of the place where it is read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from agentkit.core import Event
from agentkit.host.language import gettext, translate

NEEDS_A_MODEL = ("no_recording", "needs_download")
NOT_RECORDED = "There is no recording for this request."
NOT_DOWNLOADED = "The local model is not on this computer yet."
SET_MODEL = (
    "To go back to the lesson's recorded run, undo your change. To ask something new, set "
    'MODEL = "local" at the top, which downloads a model once; or MODEL = "remote", with '
    "a key as in the lesson “Start here”."
)
BE_THE_MODEL = "To write the reply yourself, show Stepper(run), from agentkit.widgets."
NEXT_STEPS = {
    "page": "Choose who writes the reply.",
    "class": "Choose who writes the reply.",  # a student's page, which has no endpoint to set
    "stepper": "Choose who writes the reply.",
    "notebook": SET_MODEL,
    "terminal": "Go on with --model local or --model remote, or with --model you to write it.",
}
HOW_TO_REPLY = 'To reply, write run.reply("...") and run.finish(). Stepper(run) has a box for it.'
# The page has a control for each of these settings.
CONTROLS = {
    "OPENAI_BASE_URL": "“Endpoint's address” in Settings",
    "OPENAI_MODEL": "“Model's name” in Settings",
    "OPENAI_API_KEY": "“API key” in Settings",
    "DEEPSEEK_API_KEY": "“API key” in Settings",
}
_SETTING = re.compile(rf"(?<![A-Z_])({'|'.join(CONTROLS)})(?![A-Z_])")
_place = ContextVar("place", default="notebook")


@contextmanager
def read_in(place: str) -> Iterator[None]:
    """One of those in WAYS_ON."""
    token = _place.set(place)
    try:
        yield
    finally:
        _place.reset(token)


def needs_a_model(event: Event) -> bool:
    return event.kind == "error" and event.fields.get("stop_reason") in NEEDS_A_MODEL


def for_here(message: str) -> str:
    words = translate(gettext(message))
    if _place.get() != "page":
        return words
    return _SETTING.sub(lambda name: gettext(CONTROLS[name[0]]), words)


def on_failure(event: Event) -> str:
    text, lacks_weights = str(event.text), event.fields.get("stop_reason") == "needs_download"
    causes = [NOT_RECORDED] * is_not_recorded(text) + [NOT_DOWNLOADED] * lacks_weights
    if not causes or (lacks_weights and _place.get() == "terminal"):  # it names the download's size
        return for_here(text)
    warning = text.partition("the reply yourself.")[2].strip()  # that memory is short, say
    ways = [NEXT_STEPS[_place.get()], *[BE_THE_MODEL] * (_place.get() == "notebook")]
    return " ".join([*map(gettext, causes + ways), translate(warning)]).strip()


def is_not_recorded(message: str) -> bool:
    """Its stop reason does not tell: a missing vector and a class's used-up turns have it too."""
    return message.startswith(NOT_RECORDED)


def on_no_reply(message: str) -> str:
    """For a lesson's cell in which a model's error was raised, so that there is no card."""
    cause = gettext(NOT_RECORDED) if is_not_recorded(message) else translate(message)
    return f"{cause}\n{gettext(SET_MODEL)}"


def on_your_turn() -> str:
    return f"\n\n{gettext(HOW_TO_REPLY)}" if _place.get() == "notebook" else ""
