"""A report's tables and failures, as text and as HTML."""

from collections.abc import Mapping, Sequence
from typing import Any

from agentkit.evals.trials import Outcome
from agentkit.views import terminal
from agentkit.views.markup import escape, folded, muted

Table = list[dict[str, Any]]


def as_text(tables: Mapping[str, Table], notes: Sequence[str]) -> str:
    parts = [f"{title}\n\n{_render(rows, 'github')}" for title, rows in tables.items() if rows]
    return terminal.printable("\n\n".join([*parts, "\n".join(notes)]))


def as_html(tables: Mapping[str, Table], notes: Sequence[str], failures: Sequence[Outcome]) -> str:
    parts = [
        f"<h4>{escape(name)}</h4>{_render(rows, 'html')}" for name, rows in tables.items() if rows
    ]
    parts += [f"<p>{muted(note)}</p>" for note in notes]
    parts += ["<h4>Failures: open one to see its trace</h4>"] * bool(failures)
    for each in failures:
        parts.append(
            folded(f"{each.arm}, {each.case.id}: {each.case.question}", each._repr_html_())
        )
    return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'


def _render(rows: Table, form: str) -> str:
    from tabulate import tabulate  # its "html" escapes every cell

    return str(tabulate(rows, "keys", form, disable_numparse=True))
