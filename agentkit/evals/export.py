"""A report as files: a web page that needs no server, a CSV file and the plot."""

from collections.abc import Sequence
from pathlib import Path

from agentkit.evals.plot import Plot
from agentkit.evals.trials import Outcome
from agentkit.host.language import current_language
from agentkit.host.user_files import write_with_backup
from agentkit.views.spreadsheet import as_csv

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


def write_report(folder: Path, outcomes: Sequence[Outcome], html: str, plot: Plot) -> None:
    svg = plot.svg
    write_with_backup(folder / "plot.svg", svg)
    page = PAGE.format(language=current_language(), plot=svg, report=html)
    write_with_backup(folder / "report.html", page)
    write_with_backup(folder / "results.csv", _results_csv(outcomes))


def _results_csv(outcomes: Sequence[Outcome]) -> str:
    rows = [
        {
            "arm": outcome.arm,
            "id": outcome.case.id,
            "question": outcome.case.question,
            "expected": outcome.case.answer,
            "given": outcome.given,
            "right": int(outcome.right),
            **outcome.details,
            "stop_reason": outcome.run.stop_reason or "",
            "calls": outcome.calls,
            "tokens": outcome.tokens,
            "seconds": round(outcome.seconds, 2),
        }
        for outcome in outcomes
    ]
    header = list(rows[0])
    return as_csv([header] + [list(row.values()) for row in rows])
