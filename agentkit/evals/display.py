"""A report's tables, notes and runs, as text and as HTML, in the reader's language."""

from collections.abc import Mapping, Sequence
from typing import Any

from agentkit.evals.outcome import Outcome
from agentkit.host.language import gettext, translate
from agentkit.views.markup import escape, folded, for_a_terminal, muted

Table = list[dict[str, Any]]  # each row maps a column's heading to its cell
MARKS = {True: "✓", False: "✗", None: "?"}


def as_text(tables: Mapping[str, Table], notes: Sequence[str]) -> str:
    parts = [
        f"{translate(title)}\n\n{_render(rows, 'github')}" for title, rows in tables.items() if rows
    ]
    parts.append("\n".join(map(translate, notes)))
    return for_a_terminal("\n\n".join(parts))


def as_html(tables: Mapping[str, Table], notes: Sequence[str], outcomes: Sequence[Outcome]) -> str:
    parts = [
        f"<h4>{escape(translate(title))}</h4>{_render(rows, 'html')}"
        for title, rows in tables.items()
        if rows
    ]
    parts += [f"<p>{muted(translate(note))}</p>" for note in notes]
    if outcomes:
        heading = gettext("Open a run to see its trace")
        parts.append(f"<h4>{escape(heading)}</h4>")
    has_trials = any(outcome.trial != 1 for outcome in outcomes)
    for outcome in outcomes:
        names = [outcome.arm, outcome.case.id]
        if has_trials:
            names.append(gettext("trial {number}", number=outcome.trial))
        summary = f"{MARKS[outcome.right]} {', '.join(names)}: {outcome.case.question}"
        parts.append(folded(summary, outcome._repr_html_()))
    return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'


def _render(rows: Table, table_format: str) -> str:
    from tabulate import tabulate  # its "html" format escapes every cell

    headings = {heading: translate(heading) for row in rows for heading in row}
    translated = [{heading: translate(cell) for heading, cell in row.items()} for row in rows]
    return str(tabulate(translated, headings, table_format, disable_numparse=True))
