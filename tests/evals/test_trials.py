import itertools
import random
from math import comb
from pathlib import Path
from statistics import fmean

import pytest

from agentkit import Budget, Prices
from agentkit.cli import main
from agentkit.evals import compare, evaluate_triage, pass_at_k, pass_hat_k, sign_flip_test
from agentkit.evals.report import wilson_interval
from agentkit.models import Recorded, Scripted
from agentkit.models.local.model import Local
from agentkit.models.recorder import Recorder
from agentkit.models.wrapper import unwrapped
from tests.endpoint import call, calls


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_the_estimators_are_unbiased(k):
    chance = 0.3
    weights = [comb(5, right) * chance**right * (1 - chance) ** (5 - right) for right in range(6)]
    for estimate, truth in [(pass_hat_k, chance**k), (pass_at_k, 1 - (1 - chance) ** k)]:
        assert fmean([estimate(5, right, k) for right in range(6)], weights) == pytest.approx(truth)
    with pytest.raises(ValueError, match="k must be"):
        pass_at_k(k, 0, k + 1)


def test_the_sign_flip_test_is_exact():
    rng = random.Random(0)
    for _ in range(20):
        differences = [rng.randint(-2, 3) for _ in range(8)]
        totals = [sum(signed) for signed in itertools.product(*[(d, -d) for d in differences])]
        as_extreme = [abs(total) >= abs(sum(differences)) for total in totals]
        assert sign_flip_test(differences) == fmean(as_extreme)
    mcnemar = 2 * (comb(12, 0) + comb(12, 1) + comb(12, 2)) / 2**12
    assert sign_flip_test([1] * 10 + [-1] * 2 + [0] * 50) == mcnemar


def right_on(count):
    """Return a pattern that is right on the first `count` cases."""

    def pattern(task, tools):
        yield from ()
        return "yes" if int(task) < count else "no"

    return pattern


def compared(cases, trials=1, **counts):
    patterns = {name: right_on(count) for name, count in counts.items()}
    return compare(patterns, [(str(n), "yes") for n in range(cases)], [], "you", trials=trials)


def test_the_report_says_what_may_be_concluded():
    assert "b is better than a on cases like these" in repr(compared(10, a=2, b=8))
    assert "Nor do they show that they are equal" in repr(compared(10, a=3, b=8))
    assert "too few cases" in repr(compared(5, a=0, b=5))
    three = repr(compared(10, a=2, b=8, c=10))
    assert "c is better than a" in three and "b is better" not in three
    assert "0.05 / 3 = 0.0167" in three


def test_more_trials_of_the_same_cases_are_not_more_evidence():
    once, often = compared(10, a=3, b=6), compared(10, trials=9, a=3, b=6)
    assert often.pairs == once.pairs and often.pairs[0].p_value == 0.25
    assert often.scores["a"].total == 90
    assert often.scores["a"].interval == pytest.approx(wilson_interval(3, 10))
    assert "all the trials of a were identical" in repr(often)


def test_a_row_that_is_repeated_is_not_taken_for_a_trial():
    Path("cases.csv").write_text("id,question,answer\n7,0,yes\n7,0,yes\n", "utf-8")
    report = compare([right_on(1)], "cases.csv", [], "you")
    assert report.scores["pattern"].counts == [(1, 1), (1, 1)]


def test_trials_are_sampled_and_saved_one_by_one(endpoint):
    answers = itertools.cycle(["42", "42", "41"])
    endpoint.always = lambda body: next(answers)

    def evaluated(**options):
        endpoint.bodies.clear()
        return compare(["no-tools"], [("6*7", 42)], out="out", **options)

    report = evaluated(trials=3)
    score = report.scores["no_tools"]
    assert [score.pass_hat_k(k) for k in (1, 2, 3)] == pytest.approx([2 / 3, 1 / 3, 0])
    assert [body["temperature"] for body in endpoint.bodies] == [0.7] * 3
    assert report.outcomes[2].run.log.replies[0].sent["temperature"] == 0.7
    assert "Temperature: 0.7." in repr(report) and "identical" not in repr(report)

    report = evaluated(trials=5)
    assert [outcome.reused for outcome in report.outcomes] == [True] * 3 + [False] * 2
    assert report.outcomes[2].given == "41"
    evaluated(trials=2, temperature=1)
    assert [body["temperature"] for body in endpoint.bodies] == [1, 1]
    evaluated()
    assert "temperature" not in endpoint.bodies[0]


def test_every_request_of_every_trial_has_its_own_seed_and_a_pattern_keeps_its_temperature():
    model = Scripted(lambda _: "Answer: 42")
    compare(["vote", "no-tools"], [("6*7", 42), ("7*6", 42)], model=model, trials=3, samples=2)
    bodies = [Local().body_for(request) for request in model.requests]
    assert len({body["seed"] for body in bodies}) == len(bodies) == 18
    assert [body["temperature"] for body in bodies] == [0.8] * 12 + [0.7] * 6


def test_trials_can_be_recorded_and_played(endpoint):
    clock = calls(call("current_time", "{}"))
    endpoint.replies = [clock, "Monday", clock, "Tuesday"]
    cases = [("What day is it?", "Monday")]
    with Recorder.started(Path("mine.json"), "remote"):
        compare(["function-calling"], cases, model="recorded", trials=2)
    report = compare(["function-calling"], cases, model=Recorded("mine.json"), trials=2)
    assert [outcome.given for outcome in report.outcomes] == ["Monday", "Tuesday"]
    assert report.outcomes[1].run.rewind().finish().answer == "Tuesday"
    assert isinstance(unwrapped(report.outcomes[1].run.model), Recorded)


def test_the_studies_take_trials_too(endpoint, capsys):
    assert len(evaluate_triage(model=Scripted(lambda _: "{}"), limit=2, trials=2).outcomes) == 4
    endpoint.always = lambda body: "No."
    for suite in ("injection", "self-correction"):
        assert main(["eval", suite, "--limit", "1", "--trials", "2", "--temperature", "0"]) == 0
        assert "pass^k" in capsys.readouterr().out
    assert {body["temperature"] for body in endpoint.bodies} == {0}


def test_a_budget_is_a_result_and_prices_give_a_cost(endpoint):
    endpoint.always = lambda body: calls(call("calculator", '{"expression": "6*7"}'))
    for price in (1, 2):
        options = {"budget": Budget(calls=2), "prices": Prices(price * 1000, 0), "out": "out"}
        report = compare(["function-calling"], [("6*7", 42)], **options)
        score = report.scores["function_calling"]
        assert (score.right, score.calls, score.cost) == (0, 2, pytest.approx(price * 0.022))
    assert len(endpoint.bodies) == 2  # trying such a run again until it passes would be cheating
    assert "budget stopped count as wrong: 1" in repr(report) and "| 0.044" in repr(report)
