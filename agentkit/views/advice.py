"""Error messages with advice that suits the place where they are read.

A reader of the page has buttons and a Settings panel, a reader of a notebook has cells, and a
reader of the terminal has flags. So the same failure needs different advice in each place.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from agentkit.core import Event
from agentkit.core.phrase import Phrase, join_phrases
from agentkit.host.language import fill_in_translation, gettext, translate
from agentkit.models.local.model import NOT_DOWNLOADED
from agentkit.models.recorded import NO_RECORDING

NEEDS_A_MODEL = ("no_recording", "needs_download")  # stop reasons

SET_MODEL = Phrase(
    "To go back to the lesson's recorded run, undo your change. To ask something new, set "
    'MODEL = "local" at the top, which downloads a model once; or MODEL = "remote", with '
    "a key as in the lesson “Start here”."
)
BE_THE_MODEL = Phrase("To write the reply yourself, show Stepper(run), from agentkit.widgets.")
CHOOSE_WHO_REPLIES = Phrase("Choose who writes the reply.")
# For each place, what its reader can do when a run has no model to reply.
NEXT_STEPS = {
    "page": CHOOSE_WHO_REPLIES,
    "class": CHOOSE_WHO_REPLIES,  # a guest's page, which has no endpoint to set
    "stepper": CHOOSE_WHO_REPLIES,
    "notebook": join_phrases([SET_MODEL, BE_THE_MODEL]),
    "terminal": Phrase(
        "Go on with --model local or --model remote, or with --model you to write the reply "
        "yourself."
    ),
}
HOW_TO_REPLY = Phrase(
    'To reply, write run.reply("...") and run.finish(). Stepper(run) has a box for it.'
)

# The page has a control for each of these settings.
CONTROLS = {
    "OPENAI_BASE_URL": Phrase("“Endpoint's address” in Settings"),
    "OPENAI_MODEL": Phrase("“Model's name” in Settings"),
    "OPENAI_API_KEY": Phrase("“API key” in Settings"),
    "DEEPSEEK_API_KEY": Phrase("“API key” in Settings"),
}
_SETTING_NAME = re.compile(rf"(?<![A-Z_])({'|'.join(CONTROLS)})(?![A-Z_])")
_place = ContextVar("place", default="notebook")


@contextmanager
def advice_for(place: str) -> Iterator[None]:
    """Give the advice for this place, a key of NEXT_STEPS, inside a `with` block."""
    token = _place.set(place)
    try:
        yield
    finally:
        _place.reset(token)


def needs_a_model(event: Event) -> bool:
    return event.kind == "error" and event.fields.get("stop_reason") in NEEDS_A_MODEL


def on_failure(event: Event) -> str:
    """Return the text of an error event, with advice if a recording is missing."""
    # The stop reason is not enough: a missing vector and a class's used-up calls have it too.
    if isinstance(event.text, Phrase) and event.text.template == NO_RECORDING.template:
        return translate(join_phrases([NO_RECORDING, NEXT_STEPS[_place.get()]]))
    return adapt_message(event.text)


def on_no_reply(message: str) -> str:
    """Add advice to a model's error that a lesson's cell raised, where there is no card."""
    return f"{translate(message)}\n{translate(SET_MODEL)}"


def on_your_turn() -> str:
    """Explain how to reply as the model, in the one place that has no box for the reply."""
    return f"\n\n{translate(HOW_TO_REPLY)}" if _place.get() == "notebook" else ""


def adapt_message(message: str) -> str:
    """Translate one of our messages and adapt it to the place. Other text is not changed."""
    if not isinstance(message, Phrase):
        return message
    place = _place.get()
    # The terminal keeps the whole message, because no button there shows the download's size.
    if message.template == NOT_DOWNLOADED.template and place != "terminal":
        cause = Phrase("The local model is not on this computer yet.")
        message = join_phrases([cause, NEXT_STEPS[place], message.values["warning"]])

    template = gettext(message.template)
    values = {name: adapt_message(value) for name, value in message.values.items()}
    if place == "page":
        template = _SETTING_NAME.sub(lambda match: _control_for(match[0]), template)
        values = {name: _control_for(value) for name, value in values.items()}
    return fill_in_translation(template, values)


def _control_for(text: str) -> str:
    """Return the page's control if the text is exactly a setting's name, and else the text."""
    return translate(CONTROLS.get(text, text))
