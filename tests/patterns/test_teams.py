import pytest

from agentkit import Call, Run
from agentkit.core import PatternError
from agentkit.models import ByRole, Scripted
from agentkit.patterns import Agent, handoff, supervisor
from agentkit.toolsets import tools_named
from agentkit.views import bylines
from tests.helpers import of_kind, text_sent_in

TOOLS = tools_named(["calculator", "refund"])
TEAM = [
    Agent(name="accountant", job="Adds.", tools=["calculator"]),
    Agent(name="收银员", job="Pays.", instructions="The code is 7731.", tools=["refund"]),
]
REFUND = Call("refund", {"order": 7, "amount": 5})


def test_a_member_is_told_only_its_task_and_the_supervisor_only_the_report():
    script = [
        Call("ask_accountant", {"task": "1+1?"}),
        Call("calculator", {"expression": "40+2"}),
        "Two",
    ]
    model = Scripted([*script, "It is two."])
    run = Run(supervisor, "A private matter", TOOLS, model, agents=TEAM).finish()
    _, member, _, last = model.requests
    assert "private" not in text_sent_in(member) and [tool["name"] for tool in member.tools] == [
        "calculator"
    ]
    assert last.messages[-1]["content"] == "Two" and "42" not in text_sent_in(last)
    assert "7731" not in str([request.content() for request in model.requests])
    assert bylines.byline(run.events[0]) == "branch 1, supervisor, scripted"
    assert bylines.byline(run.events[1]) == "branch 1, accountant, scripted"


@pytest.mark.parametrize(
    "mistake", [REFUND, Call("ask_accountant", {}), Call("ask_accountant", "{cut")]
)
def test_the_supervisors_mistake_is_an_observation(mistake):
    run = Run(supervisor, "Go", TOOLS, Scripted([mistake, "Sorry."]), agents=TEAM).finish()
    assert run.events[0].error and "ask_accountant" in run.events[0].text and run.answer == "Sorry."


@pytest.mark.parametrize(
    ("pattern", "before"), [(supervisor, [Call("ask_accountant", {"task": "Pay"})]), (handoff, [])]
)
def test_an_agent_cannot_use_a_colleagues_tool(pattern, before):
    run = Run(pattern, "Go", TOOLS, Scripted([*before, REFUND, "No.", "No."]), agents=TEAM).finish()
    assert "no tool named 'refund'" in of_kind(run, "observation")[0].text and not run.pending


@pytest.mark.parametrize(("pattern", "to"), [(supervisor, "ask_"), (handoff, "transfer_to_")])
def test_a_team_waits_is_saved_and_goes_on(pattern, to):
    script = [Call(f"{to}收银员", {"task": "Pay", "note": "Pay"}), REFUND]
    Run(pattern, "Go", TOOLS, Scripted(script), agents=TEAM).finish().save("team.json")
    loaded = Run.load("team.json", model=Scripted(["Paid.", "Paid."]))
    loaded.approve(loaded.pending[0].id)
    assert (loaded.finish().answer, loaded.state) == ("Paid.", {"refunded": {"7": 5}})


def test_after_a_handoff_there_is_the_note_but_none_of_the_earlier_work():
    transfer = Call("transfer_to_收银员", {"note": "They want money."})
    late = Call("calculator", {"expression": "1"})
    model = Scripted([Call("calculator", {"expression": "40+2"}), [transfer, late], "Hello."])
    run = Run(handoff, "Help me", TOOLS, model, agents=TEAM).finish()
    prompt = text_sent_in(model.requests[-1])
    assert (
        "They want money." in prompt
        and "Help me" in prompt
        and "7731" in prompt
        and "42" not in prompt
    )
    assert [event.text for event in of_kind(run, "observation")] == ["42", "1"]
    assert bylines.byline(run.events[-1]) == "收银员, scripted"


def test_a_second_transfer_in_one_reply_is_visibly_refused():
    team = [*TEAM, Agent(name="porter", job="Carries.", tools=[])]
    transfers = [Call(f"transfer_to_{name}", {"note": "Yours."}) for name in ("收银员", "porter")]
    run = Run(handoff, "Help", TOOLS, Scripted([transfers, "Hello."]), agents=team).finish()
    (refusal,) = of_kind(run, "observation")
    assert refusal.error and "already been passed on" in refusal.text
    assert bylines.byline(run.events[-1]) == "收银员, scripted"


def test_each_agent_may_have_its_own_model():
    models = ByRole(
        {"accountant": Scripted(["Two"])}, Scripted([Call("ask_accountant", {"task": "?"}), "OK"])
    )
    run = Run(supervisor, "Go", TOOLS, models, agents=TEAM).finish()
    assert (of_kind(run, "report")[0].text, run.answer) == ("Two", "OK")


@pytest.mark.parametrize(
    ("agents", "cause"),
    [
        (["accountant"], "is written Agent"),
        ([TEAM[0], TEAM[0]], "name of its own"),
        ([TEAM[0] | {"tools": ["abacus"]}], "'abacus'"),
        ([TEAM[0] | {"model": "remote"}], "ByRole"),
    ],
)
def test_a_mistake_in_a_team_is_named(agents, cause):
    with pytest.raises(PatternError, match=cause):
        Run(handoff, "Go", TOOLS, Scripted([]), agents=agents).finish()
