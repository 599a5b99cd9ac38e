"""A student who changes a task, wants to give a key, or presses Reset, in a notebook."""

from pathlib import Path

import nbformat
import pytest

from agentkit import Budget, Run
from agentkit.cli.recording.files import run_notebook
from agentkit.host.language import in_language
from agentkit.lessons import give_key, keys
from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES, examples_of
from agentkit.widgets import Stepper
from tests.helpers import finish
from tests.models.local.conftest import school_mirror, tiny_gguf, tiny_source  # noqa: F401


def click(stepper, name):
    stepper.buttons[name].click()
    assert stepper.player.presses.wait(180)
    return stepper


def test_a_changed_task_gives_advice_in_place_of_a_blank_or_a_traceback():
    sources = [
        "import agentkit.lessons\nfrom agentkit import Run",
        "run = Run('react', 'A task of my own', model='recorded').finish()\nrun.state",
        "run.log.of_kind('action')[0]",
        "1 / 0",
        "agentkit.lessons.judge('no_tools', 'recorded', seed=99)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    run_notebook(notebook, Path.cwd())
    _, blank, failed, own_mistake, judged = (cell.outputs for cell in notebook.cells)
    assert ['MODEL = "local"' in each.data["text/plain"] for each in blank] == [False, True]
    advice, cause = failed[0].traceback
    assert 'MODEL = "local"' in advice
    assert cause.startswith("(IndexError")
    assert "Traceback" in "".join(own_mistake[0].traceback)
    assert 'MODEL = "local"' in judged[0].traceback[0]


def test_a_key_that_is_given_is_used_and_is_never_shown(endpoint, monkeypatch, capsys):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"):
        monkeypatch.delenv(name)
    typed = iter([" ", f" {endpoint.key}\n"])
    monkeypatch.setattr(keys, "getpass", lambda prompt: next(typed))
    with pytest.raises(ValueError, match="must begin with http"):
        give_key("api.example.com")
    with pytest.raises(ValueError, match="No key was given"):
        give_key(endpoint.url)
    give_key(endpoint.url, "mock-1")
    endpoint.replies = [finish(f"It is {endpoint.key}")]
    run = Run("react", "Hello", model="remote").finish()
    assert run.answer.startswith("It is ")
    assert endpoint.key not in capsys.readouterr().out + run._repr_html_()
    assert not Path(".env").exists()


def test_the_stepper_downloads_a_model_once_that_is_confirmed_and_goes_on(school_mirror):  # noqa: F811
    # This model reads a letter a token, and only the planner's prompt is short enough.
    stepper = click(Stepper(Run("plan_execute_replan", "Mine", model="recorded")), "Step")
    assert "Choose who writes the reply." in stepper.trace.value
    assert stepper.buttons["Go on"].description.startswith("Download tiny-Q8_0")
    for button in ["Go on", "Go on", "Not now", "Yes, download it", "Go on"]:
        click(stepper, button)
    assert school_mirror.downloads == []
    assert "Model: tiny-Q8_0" in click(stepper, "Yes, download it").trace.value


def test_the_stepper_goes_on_with_twice_the_budget_and_a_reset_keeps_a_budget():
    run = Run("no_tools", "Mine", model=Scripted(["Yes."]), budget=Budget(calls=0))
    stepper = click(Stepper(run), "Step")
    assert "Budget reached" in stepper.trace.value
    assert click(stepper, "Go on").run.answer == "Yes."
    assert click(stepper, "Reset").run.spending.budget == Budget(calls=1)


def test_on_a_miss_the_stepper_has_a_box_for_the_reply():
    stepper = click(Stepper(Run("react", "Mine", model="recorded")), "Step")
    assert stepper.your_turn.layout.display == "none"
    assert click(stepper, "Be the model").your_turn.layout.display == ""
    stepper.reply.value = finish("So it is.")
    click(click(stepper, "Send reply"), "To the end")
    assert stepper.run.answer == "So it is."


def test_reset_asks_again_and_keeps_the_first_run():
    stepper = click(Stepper(examples_of("hitl")[0].start()), "To the end")
    first = click(stepper, "Approve").run
    assert first.status == "done"
    assert click(click(stepper, "Reset"), "To the end").run.pending
    assert first in [listed.run for listed in stepper.player.run_list.runs]


def test_the_stepper_keeps_its_lessons_language():
    with in_language("zh"):
        stepper = Stepper(EXAMPLES[0].start())
    assert not stepper.buttons["Step"].description.isascii()
    assert "思考" in click(stepper, "Step").trace.value


def test_variables_stand_by_the_lit_line_with_the_changed_ones_marked():
    run = EXAMPLES[0].start()
    at_the_action, at_the_next_thought = (run.code(seq).variables() for seq in (2, 4))
    assert "<b>messages</b> = " in at_the_action
    assert "<b>messages</b> = " not in at_the_next_thought
    assert "<b>messages</b> <" in at_the_next_thought
    assert "<b>task</b> = " in at_the_next_thought
