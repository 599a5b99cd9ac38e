"""A report as files: a web page that needs no server, a CSV file and the plot."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from agentkit.core import Json
from agentkit.evals.outcome import Outcome
from agentkit.evals.plot import Plot
from agentkit.host.language import current_language
from agentkit.host.user_files import write_with_backup
from agentkit.views.spreadsheet import as_csv

RESULTS = "results.csv"
OTHER_LABELS = "other-labels.csv"  # those of runs that the latest results.csv does not list
PAGE = """<!doctype html>
<html lang="{language}"><meta charset="utf-8"><title>agentkit eval</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body {{ font-family: system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }}
td, th {{ padding: .2em .8em; text-align: left; border-bottom: 1px solid #ccc }}
table {{ border-collapse: collapse }} svg {{ max-width: 100%; height: auto }}
body > div > details {{ margin: .4em 0 }}
</style>
{plot}
{report}
</html>
"""


def write_report(
    folder: Path, outcomes: Sequence[Outcome], labels: Mapping[str, bool], html: str, plot: Plot
) -> None:
    listed = {outcome.run_id for outcome in outcomes}
    others = [[run_id, int(label)] for run_id, label in labels.items() if run_id not in listed]
    if others or (folder / OTHER_LABELS).exists():
        write_with_backup(folder / OTHER_LABELS, as_csv([["run_id", "label"], *others]))
    svg = plot.svg
    write_with_backup(folder / "plot.svg", svg)
    page = PAGE.format(language=current_language(), plot=svg, report=html)
    write_with_backup(folder / "report.html", page)
    details = dict.fromkeys((name for outcome in outcomes for name in outcome.details), "")
    rows = [_row(outcome, details, labels.get(outcome.run_id)) for outcome in outcomes]
    write_with_backup(folder / RESULTS, as_csv([list(rows[0]), *(row.values() for row in rows)]))


def _row(outcome: Outcome, blank_details: Json, label: bool | None) -> Json:
    cost = outcome.run.usage.cost
    return {
        "arm": outcome.arm,
        "id": outcome.case.id,
        "question": outcome.case.question,
        "expected": outcome.case.answer,
        "given": outcome.given,
        "right": _as_number(outcome.right),
        **(blank_details | outcome.details),
        "stop_reason": outcome.run.stop_reason or "",
        "calls": outcome.calls,
        "tokens": outcome.tokens,
        "seconds": round(outcome.seconds, 2),
        "cost": "" if cost is None else round(cost, 8),
        "trial": outcome.trial,
        "run_id": outcome.run_id,
        "label": _as_number(label),  # for a person to fill in
    }


def _as_number(mark: bool | None) -> int | str:
    return "" if mark is None else int(mark)
