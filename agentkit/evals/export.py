"""A report as files: a page that needs no server, a sheet, and the plot."""

from collections.abc import Sequence
from pathlib import Path

from agentkit.evals.plot import Plot
from agentkit.evals.trials import Outcome
from agentkit.host.user_files import write_keeping_earlier
from agentkit.views.spreadsheet import as_csv

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>agentkit eval</title>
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


def write(folder: Path, outcomes: Sequence[Outcome], report: str, plot: Plot) -> None:
    svg = plot.svg
    write_keeping_earlier(folder / "plot.svg", svg)
    write_keeping_earlier(folder / "report.html", PAGE.format(plot=svg, report=report))
    write_keeping_earlier(folder / "results.csv", _results_csv(outcomes))


def _results_csv(outcomes: Sequence[Outcome]) -> str:
    rows = [
        {
            "arm": each.arm,
            "id": each.case.id,
            "question": each.case.question,
            "expected": each.case.answer,
            "given": each.given,
            "right": int(each.right),
            **each.details,
            "stop_reason": each.run.stop_reason or "",
            "calls": each.calls,
            "tokens": each.tokens,
            "seconds": round(each.seconds, 2),
        }
        for each in outcomes
    ]
    return as_csv([list(rows[0]), *(row.values() for row in rows)])
