"""A changed task has no recording. In a lesson, that gives one card, and not a traceback."""

import re
import sys
import traceback
from typing import Any

from agentkit.core import Event, ModelError
from agentkit.host.language import gettext
from agentkit.run import Run
from agentkit.views import advice, cards

NO_LONGER_SO = (
    "This is no longer so: {claim}\nThat is to be expected if you have changed a cell above. Undo "
    "the change to get the lesson back, or go on: the exercises do not need this cell. With "
    'MODEL = "local" or "remote", it is passed over.'
)


class NotebookErrors:
    def __init__(self, shell: Any) -> None:
        self._shell, self._cell = shell, ""
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)
        shell.set_custom_exc((Exception,), lambda _, *error, **options: self._explain(*error))

    def _before(self, about: Any) -> None:
        self._cell = about.raw_cell

    def _after(self, outcome: Any) -> None:
        """The cell may have shown only `{}` or None."""
        from IPython.display import display

        shown = outcome.result
        is_said = isinstance(shown, Run) or (isinstance(shown, Event) and shown.kind == "error")
        if outcome.success and not (is_said or "Stepper" in self._cell) and (miss := self._miss()):
            display(
                {"text/html": cards.card(miss), "text/plain": advice.on_failure(miss)}, raw=True
            )  # type: ignore[no-untyped-call]

    def _explain(self, kind: type, error: Exception, trace: Any) -> None:
        words = advice.on_failure(miss) if (miss := self._miss()) else ""
        if isinstance(error, ModelError) and advice.is_not_recorded(str(error)):
            words = advice.on_no_reply(str(error))
        if not words and kind is AssertionError and "plays_our_recordings(" in self._cell:
            words = gettext(NO_LONGER_SO, claim=traceback.extract_tb(trace)[-1].line)
        if words:  # what IPython shows in place of a traceback
            vars(error)["_render_traceback_"] = lambda: [words, f"({kind.__name__}: {error})"]
        self._shell.showtraceback((kind, error, trace), running_compiled_code=True)

    def _miss(self) -> Event | None:
        """That of a run which this cell names."""
        named = (self._shell.user_ns.get(name) for name in re.findall(r"\w+", self._cell))
        ends = (run.events[-1] for run in named if isinstance(run, Run) and run.status == "failed")
        return next(filter(advice.needs_a_model, ends), None)


def explain_in_this_notebook() -> None:
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        NotebookErrors(shell)
