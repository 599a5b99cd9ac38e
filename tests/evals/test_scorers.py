import csv
import json
from pathlib import Path

import pytest
from pydantic import BaseModel

from agentkit import Call, tool
from agentkit.cli import main
from agentkit.evals import Case, Judge, compare, read_cases
from agentkit.evals.labels import Agreement
from agentkit.host.textfiles import FileError
from agentkit.models import ModelError, Scripted
from tests.endpoint import call, calls, refusal

QUESTIONS = ["one", "two", "three", "four"]
ECHO = Scripted(lambda messages: messages[-1]["content"])


def verdict(passed):
    return json.dumps({"reasoning": "I looked.", "passed": passed})


def test_a_scorer_sees_the_final_state_and_the_files_other_columns(endpoint, capsys):
    Path("cases.csv").write_text(
        'Questions\nquestion;state;total\nFirst;"{""refunded"": {""7"": 5}}";15\nSecond;;15\n',
        "utf-8",
    )
    Path("check.py").write_text(
        "def paid(run, case):\n    return run.state['refunded']['7'] == int(case.extra['total'])",
        "utf-8",
    )
    refund = calls(call("refund", '{"order": 7, "amount": 10}'))
    endpoint.always = lambda body: "Done." if body["messages"][-1]["role"] == "tool" else refund
    command = "eval cases.csv --patterns function-calling --tools refund --score check.py:paid"
    assert main(command.split()) == 0
    assert "name these tools in --approve (or `approve=`): refund" in capsys.readouterr().out
    assert main([*command.split(), "--approve", "refund"]) == 0
    assert "1/2 (50%)" in capsys.readouterr().out


def test_a_file_needs_only_its_questions():
    Path("q.csv").write_text("```csv\nquestion\nHello, world\n```\n", "utf-8")
    assert read_cases("q.csv", needs_answers=False) == [Case("Hello, world", "", "1")]
    Path("q.csv").write_text("question,total\nFirst,1\n,2\n", "utf-8")
    with pytest.raises(FileError, match="line 3 has no question"):
        read_cases("q.csv", needs_answers=False)


def test_a_column_named_state_need_not_be_a_state():
    Path("quiz.csv").write_text("question,answer,state\nCapital?,Austin,Texas\n", "utf-8")
    assert read_cases("quiz.csv") == [Case("Capital?", "Austin", "1")]
    Path("quiz.csv").write_text("question,state\nCapital?,{broken\n", "utf-8")
    with pytest.raises(FileError, match="line 2: the state is not valid JSON"):
        read_cases("quiz.csv", needs_answers=False)


def test_a_reused_run_has_its_state_its_value_and_its_own_tools():
    class Count(BaseModel):
        total: int

    @tool(uses_state=True)
    def add_one(state: dict) -> int:
        """Add one."""
        state["total"] += 1
        return state["total"]

    def agrees(run):
        return run.value == Count(total=run.state["total"])

    model = Scripted(lambda messages: '{"total": 5}' if len(messages) > 2 else Call("add_one", {}))
    cases = [{"question": "Add one.", "state": {"total": total}} for total in (4, 7)]
    for reused in (False, True):
        report = compare(
            ["function-calling"],
            cases,
            [add_one],
            model,
            score=agrees,
            output_type=Count,
            out="out",
        )
        assert [(each.right, each.reused) for each in report.outcomes] == [
            (True, reused),
            (False, reused),
        ]
    assert report.outcomes[1].run.rewind().finish().state == {"total": 8}


@pytest.mark.parametrize(
    ("score", "complaint"),
    [
        (lambda run: None, "returned None for case 1"),
        (lambda run: "False", "returned 'False'"),
        (lambda run: 0.5, "returned 0.5"),
        (lambda run: run.state["paid"], r"case 1: test_scorers.py, line \d+: KeyError: 'paid'"),
    ],
)
def test_a_mistake_in_a_scorer_stops_the_evaluation_and_loses_no_run(score, complaint):
    with pytest.raises(ValueError, match=complaint):
        compare(["no-tools"], QUESTIONS, model=ECHO, score=score, out="out")
    report = compare(["no-tools"], QUESTIONS, model=ECHO, score=lambda run: (1, "Fine."), out="out")
    assert report.outcomes[0].reused and report.outcomes[0].details == {"reason": "Fine."}


def test_a_run_that_failed_is_not_given_to_the_scorer():
    report = compare(["no-tools"], ["one"], model=Scripted([]), score=lambda run: not run.state)
    assert report.outcomes[0].right is False


def test_a_verdict_is_a_run_that_is_kept_and_can_be_forked():
    model = Scripted(lambda messages: verdict("Answer: one" in messages[-1]["content"]))
    for _ in range(2):
        report = compare(
            ["no-tools"], QUESTIONS, model=ECHO, score=Judge("Say 1.", model), out="out"
        )
        assert [outcome.right for outcome in report.outcomes] == [True, False, False, False]
        assert len(model.requests) == 4
    assert report.outcomes[1].judge_run.fork(1, verdict(True)).finish().value is True
    assert Path("out/report.html").read_text("utf-8").count("I looked.") >= 4
    compare(["no-tools"], QUESTIONS, model=ECHO, score=Judge("Say 2.", model), out="out")
    assert len(model.requests) == 8


def test_a_judge_that_fails_gives_no_verdict_and_is_asked_again(endpoint):
    endpoint.replies = [verdict(True), "Hmm.", "Hmm.", "Hmm."]
    options = {"model": ECHO, "score": Judge("Be brief.", "remote"), "out": "out"}
    report = compare(["no-tools"], QUESTIONS[:2], **options)
    assert [outcome.right for outcome in report.outcomes] == [True, None]
    assert report.scores["no_tools"].total == 1 and not report.failures
    assert "1 of 2 runs have no verdict" in repr(report)
    endpoint.replies = [verdict(False)]
    assert compare(["no-tools"], QUESTIONS[:2], **options).outcomes[1].right is False
    endpoint.always = refusal(401, "Incorrect API key")
    with pytest.raises(ModelError):
        compare(["no-tools"], ["a", "b", "c", "d"], **options)


def test_a_judge_inside_a_scorer_is_not_true_merely_for_being_there():
    judge = Judge("Be brief.", Scripted([verdict(False)]))
    report = compare(["no-tools"], ["one"], model=ECHO, score=lambda run: judge(run) and True)
    assert report.outcomes[0].right is False


def write_labels(labels):
    with Path("out/results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with Path("out/results.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        labelled = [row | {"label": label} for row, label in zip(rows, labels, strict=True)]
        writer.writerows(reversed(labelled))


def test_labels_in_the_results_are_used_for_exactly_their_runs(endpoint, capsys):
    def reply(body):
        text = body["messages"][-1]["content"]
        return verdict("User: t" in text) if body["model"] == "wiser" else answers.get(text, "Yes.")

    answers, endpoint.always = {}, reply
    Path("q.csv").write_text("\n".join(["question", *QUESTIONS]), "utf-8")
    command = "eval q.csv --patterns no-tools --judge Good. --judge-model remote:wiser --out out"
    assert main(command.split()) == 0
    assert "write 1 or 0" in capsys.readouterr().out
    write_labels(["0", "TRUE", "no", ""])
    for _ in range(2):  # the new results.csv keeps them
        assert main(command.split()) == 0
        out = capsys.readouterr().out
        assert "agrees with 2 of 3 labels (67%). Passed, but labelled as wrong: 1. Failed" in out
        assert "kappa is 0.40" in out
    answers["three"] = "No."
    assert main([*command.split(), "--fresh"]) == 0
    out = capsys.readouterr().out
    assert "agrees with 2 of 2 labels" in out and "not used: 1" in out
    write_labels(["", "", "", "maybe"])
    assert main(command.split()) == 2
    assert "line 2: the label 'maybe'" in capsys.readouterr().err
    assert "maybe" in Path("out/results.csv").read_text("utf-8")


def test_kappa_discounts_agreement_by_chance():
    assert Agreement(20, 15, 5, 10).kappa == pytest.approx(0.4)
    passes_everything = Agreement(90, 0, 10, 0)
    assert (passes_everything.rate, passes_everything.kappa) == (0.9, pytest.approx(0))
    assert Agreement(5, 0, 0, 0).kappa is None
