"""Stop a cell that prints without end, before it freezes the page on which the work is."""

import sys
from collections.abc import Callable
from typing import Any

from agentkit.host.language import gettext

MAX_OUTPUTS = 4_000  # `print` makes two: its text, and the end of the line
MAX_CHARACTERS = 3_000_000


class TooMuchOutput(BaseException):
    """It is not an Exception, so a loop with `except Exception` in it ends too."""

    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of a traceback.
        return [str(self)]


class OutputLimit:
    """A context manager that counts what goes to the page while one cell runs."""

    def __init__(self, shell: Any) -> None:
        self._outlets = [
            (sys.stdout, "publish_stream_callback"),
            (sys.stderr, "publish_stream_callback"),
            (shell.display_pub, "display_data_callback"),
        ]
        self._callbacks = [getattr(owner, name, None) for owner, name in self._outlets]
        self._outputs = 0
        self._characters = 0

    def __enter__(self) -> None:
        for (owner, name), callback in zip(self._outlets, self._callbacks, strict=True):
            if callback:
                setattr(owner, name, self._counting(callback))

    def __exit__(self, *error: object) -> None:
        for (owner, name), callback in zip(self._outlets, self._callbacks, strict=True):
            if callback:
                setattr(owner, name, callback)

    def _counting(self, callback: Callable[..., None]) -> Callable[..., None]:
        def count_and_send(*arguments: object) -> None:
            self._outputs += 1
            self._characters += len(str(arguments))
            if self._outputs > MAX_OUTPUTS or self._characters > MAX_CHARACTERS:
                raise TooMuchOutput(
                    gettext(
                        "This cell was stopped, because it printed more than a browser can show. "
                        "Does a loop never end?"
                    )
                )
            callback(*arguments)

        return count_and_send
