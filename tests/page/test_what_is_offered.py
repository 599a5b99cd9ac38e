"""What the page offers works, and runs that look alike say how they differ."""

import json

import pytest

from agentkit import Ask, Run, tool
from agentkit.models import Scripted
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.page.state.rivals import possible_rivals
from agentkit.parsing.json_schema import validator_for
from agentkit.player import reply_forms
from agentkit.player.run_list import ListedRun
from agentkit.player.run_names import names_of
from agentkit.run.examples import EXAMPLES, examples_of
from tests.helpers import finish

FERRY = EXAMPLES[0]


@tool
def tide(port: str) -> str:
    """Give the time of high tide."""
    return "noon"


@tool
def calculator(sum: str) -> str:
    """Have the same name as a built-in tool."""
    return "wrong"


def test_extra_tools_join_every_patterns_own_and_leave_the_examples_alone():
    menu = Menu(extra_tools=[tide, calculator])
    preferences = Preferences(menu, Drafts(), None)
    for entry in menu.entries.values():
        usual = Menu().usual_tools(entry, "My own task")
        assert {*usual, "tide"} <= set(preferences.tool_names(entry, "My own task")), entry.id
    assert calculator in preferences.start(menu.first, "My own task").recipe.tools
    assert "42" in preferences.start(menu.first, FERRY.task).finish().answer


@pytest.mark.parametrize("pattern", ["react", "hitl", "coding_agent"])
def test_every_rival_on_offer_gets_as_far_as_the_model(pattern):
    menu = Menu()
    preferences = Preferences(menu, Drafts(), None)
    run = examples_of(pattern)[0].start()
    offered = possible_rivals(run, preferences)
    assert ("coding_agent" in offered) == (pattern == "coding_agent")
    assert "triage" not in offered  # it calls hand_over, which none of these runs has
    assert len(offered) >= len(menu.entries) - 5
    for id in offered:
        assert preferences.rival(menu.entries[id], run).resume("you").finish().prompts, id


def test_only_models_that_can_reply_are_offered(tab):
    tab.press("open_drawer", "settings")
    assert [id for _, id in tab.part("Model")["choices"]] == ["auto", "recorded", "local", "you"]


def test_runs_with_the_same_name_say_how_they_differ():
    def run(answer="42", task="What is the question?", **options):
        return Run("react", task, model=Scripted([finish(answer)]), **options).finish()

    long = "Please tell me, as exactly as you can, the height of "
    refunds = list(examples_of("hitl")[0].branches())[:3]
    for runs, differences in [
        ([run(), run(max_steps=3)], ["", "max_steps=3"]),
        ([run(system_prompt="Be brief."), run()], ["system_prompt=Be brief.", ""]),
        ([run(tools=[tide]), run(tools=[])], ["with tide", ""]),
        ([run(task=long + "Mia"), run(task=long + "Omar")], ["of Mia", "of Omar"]),
        ([run("Yes"), run("No")], ["→ Yes", "→ No"]),
        ([FERRY.start().finish(), run(task=FERRY.task)], ["recorded", "scripted"]),
        (refunds, ["approved", "edited", "rejected"]),
    ]:
        names = list(names_of([ListedRun(each, "Run") for each in runs]).values())
        assert len(set(names)) == len(runs), names
        assert all(words in name for words, name in zip(differences, names, strict=True)), names


def prompts_of(example):
    """Yield the example's run at each point where a person could take over as the model."""
    recorded = example.start().finish()
    for seq in range(len(recorded.events)):
        run = recorded.fork(seq, model="you").finish()
        if run.prompts:
            yield run


@pytest.mark.parametrize(
    "pattern", ["plan_execute", "plan_execute_replan", "triage", "rag", "flow:router"]
)
def test_a_json_reply_has_a_skeleton_with_its_fields_and_their_choices(pattern):
    runs = [run for run in prompts_of(examples_of(pattern)[0]) if run.prompts[0].request.schema]
    assert runs
    for run in runs:
        schema = run.prompts[0].request.schema
        skeleton = json.loads(reply_forms.skeleton(run))
        assert list(skeleton) == list(schema["properties"])
        for error in validator_for(schema).iter_errors(skeleton):  # only a choice is left open
            assert error.validator == "enum"
            assert all(choice in reply_forms.explanation(run) for choice in error.validator_value)


def test_a_schema_that_refers_to_itself_has_a_skeleton():
    node = {"properties": {"name": {"type": ["string", "null"]}, "next": {"$ref": "#/$defs/n"}}}

    def pattern(task, tools):
        yield Ask(task, schema={"$defs": {"n": node}, "anyOf": [{"$ref": "#/$defs/n"}]})

    skeleton = json.loads(reply_forms.skeleton(Run(pattern, "Go", model="you").finish()))
    assert skeleton["next"]["name"] == "..."


@pytest.mark.parametrize(
    ("pattern", "blanks", "result"),
    [
        ("rewoo", ["calculator", "6*7", "calculator", "#E1+1"], "43"),
        ("code_act", ["I multiply.", "print(6 * 7)"], "42"),
        ("triage", ["account", "low"], "Your turn"),
    ],
)
def test_a_skeleton_that_is_filled_in_is_understood(tab, pattern, blanks, result):
    tab.press("pick_pattern", pattern)
    tab.press("be_the_model")
    tab.sees("The form of a reply")
    tab.press("send_reply")
    tab.sees("Fill in the form")
    reply = tab.part("Your reply, as the model")["value"]
    for text in blanks:
        reply = reply.replace("...", text, 1)
    tab.reply(reply)
    tab.press("finish")
    tab.waits()
    screen = tab.sees(result)
    assert screen.count('data-kind="prompt"') == 2
    assert 'data-kind="repair"' not in screen
