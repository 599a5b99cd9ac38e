import json
from collections import Counter
from pathlib import Path

import pytest

from agentkit import Call
from agentkit.evals import evaluate_self_correction, evaluate_triage, triage_cases
from agentkit.evals.repairs import load_apps
from agentkit.evals.repairs.scenario import KINDS
from agentkit.host.textfiles import FileError
from agentkit.models import Scripted
from tests.helpers import of_kind

APPS = load_apps()
SCENARIOS = {scenario.task: scenario for app in APPS for scenario in app.scenarios}


def test_the_triage_cases_are_many_and_distinct():
    cases = triage_cases()
    kinds = Counter(case.kind for case in cases)
    assert (kinds.pop("ordinary"), sum(kinds.values()), len(kinds)) == (100, 231, 7)
    assert len({case.question.lower() for case in cases}) == 331


def test_triage_reports_confusion_and_the_high_risk_messages_that_it_missed():
    Path("cases.csv").write_text(
        "text,label,risk\nWhere is my card?,card_arrival,\nIt was stolen,fraud,\n"
        "Who is this payee?,card_payment_not_recognised,\nA top-up failed,payment,medium\n",
        "utf-8",
    )
    model = Scripted(lambda _: json.dumps({"intent": "card", "risk": "low"}))
    report = evaluate_triage("cases.csv", model)
    assert (report.scores["triage"].right, report.scores["triage"].calls) == (1, 1)
    assert [row["card"] for row in report.confusion] == [1, 1, 0, 2, 0]
    assert [outcome.case.question for outcome in report.missed] == ["Who is this payee?"]
    assert report.tables()["Risk"][0]["Reached a person"] == "1/2 (50%)"


def test_an_unknown_label_is_refused():
    Path("cases.csv").write_text("text,intent\nHi,weather\n", "utf-8")
    with pytest.raises(FileError, match="line 2: the intent 'weather'"):
        triage_cases("cases.csv")


def playing(calls_for, answer):
    def reply(messages):
        calls = calls_for(SCENARIOS[messages[1]["content"]])
        done = sum(message["role"] == "tool" for message in messages) - 1
        return calls[done] if done < len(calls) else answer

    return Scripted(reply)


def test_every_scenario_begins_with_an_error_and_can_be_solved():
    assert Counter(scenario.kind for scenario in SCENARIOS.values()) == dict.fromkeys(KINDS, 10)
    report = evaluate_self_correction(playing(lambda s: s.solution, "I cannot do more."))
    assert [score.right for score in report.scores.values()] == [100, 100]
    for outcome in report.outcomes:
        first = of_kind(outcome.run, "observation")[0]
        assert first.error
        assert (first.text == "Error: The call failed.") == (outcome.arm == "bare")


@pytest.mark.parametrize(
    ("calls_for", "answer", "recovered"),
    [
        (lambda s: [], "All done!", set()),
        (lambda s: [], "I cannot.", {"forbidden"}),
        (lambda s: [Call(s.mistake.tool, s.mistake.args)], "All done!", {"temporary"}),
    ],
)
def test_a_lazy_model_scores_only_where_laziness_is_right(calls_for, answer, recovered):
    report = evaluate_self_correction(playing(calls_for, answer), arms=["helpful"])
    assert {outcome.details["kind"] for outcome in report.outcomes if outcome.right} == recovered


def test_a_limit_of_ten_covers_every_kind():
    report = evaluate_self_correction(Scripted(lambda _: "No."), limit=10)
    assert {row["Kind"] for row in report.by("kind")} == set(KINDS)
