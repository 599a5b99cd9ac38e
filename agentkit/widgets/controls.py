"""The stepper's buttons and boxes, which have it redrawn whenever the user uses one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import ipywidgets as ui

from agentkit.core import Phrase
from agentkit.host.language import translate

PRESS_SECONDS = 0.3  # how long a click waits for its work to finish, before it redraws anyway
WIDE = {"flex": "1 1 auto", "width": "auto"}
WRAPPING_ROW = {"flex_flow": "row wrap"}


class Controls:
    def __init__(self, after_press: Callable[[], None]) -> None:
        self.buttons: dict[str, ui.Button] = {}  # by their English labels
        self._after_press = after_press
        self._lock = RLock()
        self._is_drawing = False
        self._suggested: dict[ui.Widget, object] = {}

    def button(
        self, label: Phrase, action: Callable[..., None], *inputs: Any, style: str = ""
    ) -> Any:
        """Make a button that calls `action` with the values of the `inputs` widgets."""

        def on_click(_: ui.Button) -> None:
            action(*(box.value for box in inputs))
            self._after_press()

        layout = {"width": "auto", "min_width": "80px", "flex": "0 0 auto"}
        button = ui.Button(description=translate(label), button_style=style, layout=layout)
        button.on_click(on_click)
        self.buttons[label] = button
        return button

    def dropdown(self, description: str, on_choice: Callable[[], None], **options: Any) -> Any:
        return self.watch(ui.Dropdown(description=description, **options), on_choice)

    def watch(self, box: ui.Widget, on_change: Callable[[], None]) -> Any:
        """Call `on_change` when the user changes the box, but not when a redraw does."""

        def unless_drawing(_: object) -> None:
            with self._lock:
                if not self._is_drawing:
                    on_change()

        box.observe(unless_drawing, "value")
        return box

    def suggest(self, box: ui.Widget, value: object, options: list[Any]) -> None:
        """Choose a value in a list. The user's own choice stays until the suggestion changes."""
        if self._suggested.get(box) != (value, options):
            self._suggested[box] = (value, options)
            box.options = options
            box.value = value

    def suggest_text(self, box: ui.Widget, text: str) -> None:
        """Put text in a box, unless that would replace what the user has typed."""
        if text != self._suggested.get(box):
            if not self.is_typed_in(box):
                box.value = text
            self._suggested[box] = text

    def is_typed_in(self, box: ui.Widget) -> bool:
        return box.value not in ("", self._suggested.get(box))

    def discard_text(self, box: ui.Widget) -> None:
        self._suggested.pop(box, None)
        box.value = ""

    @contextmanager
    def drawing(self) -> Iterator[None]:
        with self._lock:
            self._is_drawing = True
            try:
                yield
            finally:
                self._is_drawing = False


def show_if(condition: object, widget: ui.Widget) -> None:
    # None would be the usual value, but a browser's kernel does not pass it on to the widget.
    widget.layout.display = "" if condition else "none"
