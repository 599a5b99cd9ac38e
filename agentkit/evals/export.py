"""A report as files: a page that needs no server, a sheet, and the plot."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from agentkit.evals.plot import Plot
from agentkit.evals.trials import Outcome
from agentkit.host.atomic import write_atomically
from agentkit.views.markup import printable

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
# A spreadsheet would run these as formulas, or turn them into dates and other numbers.
_WOULD_CHANGE = re.compile(r"\s*[-+=@＝＋－＠]|[\t\r]|(0\d+|\d{12,}|\d+([-/:eE]\d+)+)$")


def write(folder: Path, outcomes: Sequence[Outcome], report: str, plot: Plot) -> None:
    svg = plot.svg
    write_atomically(folder / "plot.svg", svg)
    write_atomically(folder / "report.html", PAGE.format(plot=svg, report=report))
    write_atomically(folder / "results.csv", _sheet(outcomes))


def _sheet(outcomes: Sequence[Outcome]) -> str:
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
    file = io.StringIO()
    # All text is quoted, since some spreadsheets split at semicolons too.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([list(rows[0]), *([_as_text(cell) for cell in row.values()] for row in rows)])
    return f"\ufeff{file.getvalue()}"  # without the mark, Excel misreads Chinese


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * bool(_WOULD_CHANGE.match(cell)) + printable(cell)
