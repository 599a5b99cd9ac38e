"""Ordinary ways of using an evaluation that must not give a wrong figure or lose a label."""

import csv
import json
from pathlib import Path

import pytest

from agentkit import Ask, Call, Run
from agentkit.core import Reply
from agentkit.evals import SimulatedUser, compare, evaluate_logs, evaluate_support, read_cases
from agentkit.models import ByRole, Recorded, Remote, Scripted
from agentkit.models.cassette import Cassette, CassetteModel
from agentkit.models.recordings import Recordings
from tests.endpoint import refusal
from tests.helpers import act
from tests.logs.samples import chat, written

CAPITAL = [("What is the capital of France?", "Paris")]
GOODBYE = json.dumps({"is_over": True, "message": "Bye."})


class Mine:
    live = False

    def __init__(self, answer):
        self.answer = answer

    def __call__(self, request, on_token):
        return Reply(self.answer)


def recorded(answer):
    run = Run("no_tools", CAPITAL[0][0], model=Mine(answer)).finish()
    return Recorded(Recordings(run.log.replies))


def in_a_test(answer):
    return CassetteModel(Cassette(Path("test.json"), "again"), Mine(answer))


@pytest.mark.parametrize("model", [Mine, recorded, in_a_test, lambda text: ByRole({}, Mine(text))])
def test_another_models_runs_are_not_reused(model):
    reports = [
        compare(["no_tools"], CAPITAL, [], model(city), out="out") for city in ("A", "Paris")
    ]
    assert [report.scores["no_tools"].right for report in reports] == [0, 1]


def test_a_notebooks_pattern_is_run_again_when_its_settings_change():
    names = {"Ask": Ask, "SETTINGS": {"times": 1}}
    exec("def mine(task, tools):\n yield Ask(task)\n return 'a' * SETTINGS['times']", names)
    answers = []
    for times in (1, 1, 2):
        names["SETTINGS"]["times"] = times
        [outcome] = compare([names["mine"]], CAPITAL, [], Mine("-"), out="out").outcomes
        answers.append((outcome.given, outcome.reused))
    assert answers == [("a", False), ("a", True), ("aa", False)]


def test_a_pattern_gets_its_own_temperature_and_budget(endpoint):
    def mine(task, tools, budget):
        return (yield Ask(f"{budget}")).text

    endpoint.always = "Paris"
    compare(["vote"], CAPITAL, temperature=0.2, samples=2)
    assert [body["temperature"] for body in endpoint.bodies] == [0.2, 0.2]
    assert "Temperature: 0.8 (vote)." in repr(compare([mine, "vote"], CAPITAL, budget=5))


def test_our_notice_that_there_is_no_answer_is_never_right():
    model = Scripted(lambda _: act("calculator", expression="1+1"))
    report = compare(["react"], [("What is one plus one?", 2)], model=model, max_steps=1)
    assert report.outcomes[0].given.endswith("2") and report.scores["react"].right == 0


def test_an_agent_that_runs_out_of_steps_in_a_conversation_is_reported():
    user = SimulatedUser(Scripted(["Hello.", GOODBYE]))
    looping = Scripted(lambda _: Call("look_up_order", {"order": 7}))
    report = evaluate_support(looping, user=user, max_steps=1, limit=1)
    assert "ran out of steps or broke the format: 1" in repr(report)
    assert "Agent (stopped: max_steps)" in report.outcomes[0].run._repr_html_()


def test_a_conversations_answer_is_the_agents_and_a_failed_user_gives_no_verdict(endpoint):
    def evaluate():
        user = SimulatedUser(Remote("customer"))
        options = {"user": user, "score": lambda run, *, case: case.answer in run.answer}
        return compare(["no_tools"], CAPITAL, [], Mine("Paris"), out="out", **options).outcomes[0]

    endpoint.replies = ["Hi.", refusal(400, "No."), "Hi.", *["Thanks!"] * 3, "Hi.", GOODBYE]
    outcomes = [evaluate() for _ in range(3)]
    assert [outcome.right for outcome in outcomes] == [None, None, True]
    assert [message["content"] for message in outcomes[2].run.value] == ["Hi.", "Paris"]


def test_a_copied_row_is_no_further_evidence():
    def wrong(task, tools):
        yield Ask(task)
        return "London"

    report = compare(["no_tools", wrong], CAPITAL * 8, [], Mine("Paris"))
    assert (report.pairs[0].p_value, report.scores["no_tools"].total) == (1, 8)
    assert report.scores["no_tools"].interval[0] < 0.25
    assert "repeat an earlier question: 7" in repr(report)


def test_a_gap_that_errors_made_is_put_in_doubt(endpoint):
    endpoint.replies = ["Paris", refusal(400, "No.")]
    assert "1 runs of react ended in an error" in repr(compare(["no_tools", "react"], CAPITAL))


def test_labels_outlast_a_smaller_evaluation_and_a_conflict_is_reported():
    def evaluate(**options):
        cases = [(f"Question {number}", "Paris") for number in range(3)]
        return compare(["no_tools"], cases, [], Mine("Paris"), out="out", **options)

    ids = [outcome.run_id for outcome in evaluate().outcomes]
    evaluate(labels=dict(zip(ids, [True, False, False], strict=True)))
    assert "not used: 2" in repr(evaluate(limit=1))
    assert evaluate().agreement.false_passes == 2
    assert "replaced by those that you gave: 1" in repr(evaluate(labels={ids[0]: False}))
    rows = csv.DictReader(Path("out/results.csv").read_text("utf-8-sig").splitlines())
    assert [row["label"] for row in rows] == ["0", "0", "0"]


def test_the_agents_in_a_log_are_scored_apart():
    records = [
        {"task_id": task, "model": model, "reward": reward, "messages": chat()}
        for task in range(8)
        for model, reward in [("large", 1), ("small", 0)]
    ]
    report = evaluate_logs(written(records))
    assert {arm: score.right for arm, score in report.scores.items()} == {"large": 8, "small": 0}
    assert "large is better than small" in repr(report)
    compare(["no_tools", "function_calling"], CAPITAL, [], Mine("Paris"), out="out")
    assert set(evaluate_logs("out").scores) == {"no_tools", "function_calling"}


def test_rewards_on_another_scale_are_not_labels():
    records = [{"task_id": n, "reward": n, "messages": chat()} for n in (9, 1, 0)]
    report = evaluate_logs(written(records), score=lambda _, case: case.extra["reward"] > 6)
    assert report.agreement is None


def test_a_scorer_finds_every_column_even_if_its_cell_is_empty():
    Path("q.csv").write_text("question,needs,forbids\nFirst,a,b\nSecond,c\n", "utf-8")
    assert read_cases("q.csv", needs_answers=False)[1].extra == {"needs": "c", "forbids": ""}
    Path("q.jsonl").write_text('{"question": "Q", "expected": {"a": 1}, "tools": []}', "utf-8")
    [case] = read_cases("q.jsonl", needs_answers=False)
    assert (json.loads(case.answer), case.extra) == ({"a": 1}, {"tools": []})


def test_a_misspelt_tool_to_approve_is_refused():
    with pytest.raises(ValueError, match="refnud"):
        compare(["hitl"], CAPITAL, model=Mine("-"), approve=["refnud"])
