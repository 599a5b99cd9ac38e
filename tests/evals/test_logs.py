import json
import re
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.cli import main
from agentkit.evals import Judge, evaluate_logs
from agentkit.models import Scripted


def write_log(*records):
    def messages(number):
        return [
            {"role": "system", "content": "Be kind."},
            {"role": "user", "content": f"Wording {number}"},
            {"role": "assistant", "content": f"Reply {number}"},
        ]

    lines = [json.dumps({"messages": messages(n), **record}) for n, record in enumerate(records)]
    Path("log.jsonl").write_text("\n".join(lines), "utf-8")
    return "log.jsonl"


def rewarded(**rewards):
    return [{"task_id": id, "reward": reward} for id in rewards for reward in rewards[id]]


def test_the_published_scores_of_tau_bench(request, capsys):
    if not (folder := request.config.getoption("--data")):
        pytest.skip("tau-bench's runs are read from --data FOLDER, which was not given")
    file = Path(request.config.invocation_params.dir, folder, "tau_airline_gpt4o.json")
    assert main(["eval", "--logs", str(file)]) == 0
    last_column = re.findall(r"(?m)\| (\d\.\d{3}) +\|$", capsys.readouterr().out)
    assert last_column == ["0.420", "0.273", "0.220", "0.200"]


def test_unequal_trials_and_partial_rewards():
    report = evaluate_logs(write_log(*rewarded(a=[1, 1, 1, 0], b=[0.5, 1], c=[0])), out="out")
    score = report.scores["log.jsonl"]
    assert score.accuracy == pytest.approx((3 / 4 + 1 / 2 + 0) / 3)
    assert (score.pass_hat_k(2), score.pass_at_k(2), score.pass_hat_k(3)) == (0.25, 1, 0.25)
    assert "from 1 to 4 scored trials" in repr(report)
    assert "1 runs have a partial reward" in repr(report) and "reward is 0.643" in repr(report)


@pytest.mark.parametrize(
    ("records", "complaint"),
    [
        ([{"reward": 1}], '1 of the 1 runs in log.jsonl have no "task_id"'),
        ([*rewarded(a=[1]), {"task_id": 0}], 'have no "reward". The first is run 2'),
        (rewarded(a=[1, 5]), "Run 2 in log.jsonl has a reward of 5"),
        ([{"task_id": 0, "trial": 0, "reward": 1}] * 2, "Runs 1 and 2 .* both trial 0 of task 0"),
    ],
)
def test_a_log_that_cannot_be_scored_is_refused(records, complaint, capsys):
    assert main(["eval", "--logs", write_log(*records)]) == 2
    assert re.search(complaint, capsys.readouterr().err)


def test_the_rewards_are_a_judges_labels_and_it_does_not_see_them():
    model = Scripted(json.dumps({"reasoning": "So.", "passed": n < 2}) for n in range(4))
    report = evaluate_logs(write_log(*rewarded(a=[1, 0], b=[0, 0])), model, score=Judge("Kind?"))
    assert (report.agreement.rate, report.agreement.false_passes) == (0.75, 1)
    assert report.disagreements == [report.outcomes[1]]
    evidence = model.requests[0].messages[-1]["content"]
    assert evidence == "System: Be kind.\nUser: Wording 0\nAgent: Reply 0"


def test_a_scorer_needs_neither_task_ids_nor_rewards():
    report = evaluate_logs(write_log({}, {}), score=lambda run: run.answer == "Reply 1")
    assert report.scores["log.jsonl"].counts == [(1, 0), (1, 1)] and not report.agreement


def test_a_saved_run_that_failed_counts_as_wrong_and_stops_nothing():
    Run("no-tools", "Nobody recorded this.", model="recorded").finish().save("failed.json")
    report = evaluate_logs("failed.json", score=lambda run: not run.state)
    assert report.outcomes[0].right is False and "failed count as wrong: 1" in repr(report)
