import pytest

from agentkit import Run
from agentkit.core import Event, Phrase
from agentkit.core.events import Place
from agentkit.host.language import in_language
from agentkit.models.local.model import NOT_DOWNLOADED
from agentkit.views import advice


def failure(text, stop_reason):
    return Event("error", Place("main", 0), {"text": text, "stop_reason": stop_reason})


@pytest.mark.parametrize(
    ("place", "next_step"),
    [("notebook", 'MODEL = "local"'), ("page", "Choose who"), ("terminal", "--model local")],
)
def test_a_missing_recording_gets_advice_for_the_place_also_after_loading(place, next_step):
    run = Run("react", "A task that nobody recorded", model="recorded").finish()
    run.save("run.json")
    for event in (run.events[-1], Run.load("run.json").events[-1]):
        with advice.advice_for(place):
            shown = advice.on_failure(event)
        assert shown.startswith("There is no recording for this request. ")
        assert next_step in shown


def test_a_missing_download_keeps_its_warning_and_the_terminal_names_its_size():
    text = Phrase(NOT_DOWNLOADED, model="Tiny", size="2 GB", warning="Memory is short.")
    event = failure(text, "needs_download")
    with advice.advice_for("stepper"):
        assert advice.on_failure(event) == (
            "The local model is not on this computer yet. Choose who writes the reply. "
            "Memory is short."
        )
    with advice.advice_for("terminal"):
        assert advice.on_failure(event) == text


def test_the_page_names_its_controls_only_in_our_own_words():
    text = Phrase(
        "The server said {quote}: check OPENAI_MODEL and {setting}.",
        quote='"Set OPENAI_API_KEY first"',
        setting="DEEPSEEK_API_KEY",
    )
    assert advice.adapt_message(text) == text
    with advice.advice_for("page"):
        assert advice.adapt_message(text) == (
            'The server said "Set OPENAI_API_KEY first": '
            "check “Model's name” in Settings and “API key” in Settings."
        )
        assert advice.adapt_message("OPENAI_MODEL is wrong.") == "OPENAI_MODEL is wrong."


def test_an_error_that_an_older_release_saved_is_shown_as_it_is():
    text = 'There is no recording for this request. Go on with a live model, "local" or "remote".'
    with in_language("zh"):
        assert advice.on_failure(failure(text, "no_recording")) == text
