"""A run from an earlier release goes on, though our prompts have changed. An edit is reported."""

import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from agentkit import Ask, Run, system, user
from agentkit.models import Scripted
from agentkit.patterns import react
from agentkit.run.rewording import REWORDED, WORDINGS, todays_wording
from agentkit.storage.saved_run import SavedRun
from agentkit.toolsets import lesson_tools
from tests.helpers import finish, kinds

HERE = Path(__file__).parent
FINISHED = [file for file in sorted(HERE.glob("run-1/*.json")) if "waiting" not in file.name]


def all_but_the_answer(file=HERE / "run-1/react.json", **options):
    saved = SavedRun.read(file)
    unfinished = replace(saved, entries=saved.entries[:-1])
    return Run.load(unfinished, model=Scripted([]), **options)


def notices(run):
    return [event for event in run.events if event.fields == REWORDED.fields]


def test_todays_wording_is_listed():
    """If not: `python -m agentkit.record` adds it."""
    assert set(json.loads(WORDINGS.read_bytes())[-1]) == todays_wording()


@pytest.mark.parametrize("file", FINISHED, ids=lambda file: file.stem)
def test_an_older_run_keeps_its_logged_replies_and_gets_one_notice(file):
    whole = Run.load(file)
    critic = dict.fromkeys(whole.recipe.saved.unsaved_options, lambda draft: len(draft) > 15)
    run = all_but_the_answer(file, **critic).finish()
    assert (run.status, run.answer, run.state) == ("done", whole.answer, whole.state)
    assert run.model.requests == []
    assert len(run.events) - len(whole.events) == len(notices(run)) <= 1
    assert notices(run) or file.stem == "flow"


def test_the_notice_is_not_repeated_after_saving_and_new_requests_use_the_new_wording():
    run = Run.load(HERE / "run-1/react.json").rewind(3)
    assert next(run.resume(Scripted([]))).text == REWORDED.fields["text"]
    run.save("later.json")
    later = Run.load("later.json", model=Scripted([finish("Done.")])).finish()
    assert (later.answer, len(notices(later))) == ("Done.", 1)
    assert "Salt Road" in later.model.requests[0].messages[0]["content"]
    assert "yield step.call" in re.search("►.*", repr(later.code(2)))[0]


@pytest.mark.parametrize("name", ["hitl", "triage"])
def test_a_waiting_run_whose_recordings_are_gone_continues_with_another_model(name):
    run = Run.load(HERE / f"run-1/{name}_waiting.json")
    run.approve(run.pending[0].id)
    assert run.finish().stop_reason == "no_recording"
    assert run.resume(Scripted(["Done."])).finish().answer == "Done."


def test_a_students_pattern_that_is_built_on_ours_goes_on_too():
    def mine(task, tools):
        return (yield from react(task, tools))

    assert all_but_the_answer(pattern=mine).finish().status == "done"


def polite(task, tools):
    return (yield from react(f"{task} Please.", tools))


@pytest.mark.parametrize(
    "edit",
    [
        {"system_prompt": "Be brief."},
        {"history": [user("Hello")]},
        {"pattern": polite},
        {"tools": [replace(lesson_tools()[0], description="Add things up.")]},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_a_students_own_edit_is_still_reported(edit):
    run = all_but_the_answer(**edit).finish()
    assert (run.stop_reason, notices(run)) == ("mismatch", [])


def test_an_edit_to_our_source_is_reported(monkeypatch):
    module = sys.modules["agentkit.patterns.react.react"]
    monkeypatch.setattr(module, "PROMPT", module.PROMPT.replace("one short", "one long"))
    assert all_but_the_answer().finish().stop_reason == "mismatch"


@pytest.mark.parametrize("prompts", [("Go.", "Task: Go."), ("Task: Go.", "Go.")])
def test_an_edit_that_is_made_of_our_words_is_reported(prompts):
    def asking(task, tools, prompt):
        return (yield Ask([system(prompt), user(task)])).text

    run = Run(asking, "A task", [], Scripted(["Yes"]), prompt=prompts[0]).finish()
    saved = replace(run.to_saved(), entries=run.log.entries[:-1])
    assert Run.load(saved, pattern=asking, prompt=prompts[1]).finish().stop_reason == "mismatch"


def test_an_approval_still_belongs_to_one_exact_call():
    stored = json.loads((HERE / "run-1/hitl_waiting.json").read_bytes())
    stored["replies"]["1"]["calls"][0]["args"]["amount"] = 39
    run = Run.load(SavedRun.from_json(stored), model=Scripted(["Done."]))
    run.approve(run.pending[0].id)
    assert (run.finish().stop_reason, run.state) == ("mismatch", {})
    assert "observation" not in kinds(run)
