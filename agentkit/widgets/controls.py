"""Buttons and lists for the stepper, which redraw it when they are used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

import ipywidgets as ui

from agentkit.host.language import gettext

WIDE = {"flex": "1 1 auto", "width": "auto"}


class Controls:
    def __init__(self, after_press: Callable[[], None]) -> None:
        self.buttons: dict[str, ui.Button] = {}  # by their English names
        self._after_press = after_press
        self._lock, self._is_drawing = RLock(), False
        self._suggested: dict[ui.Widget, object] = {}

    def button(self, name: str, press: Callable[..., None], *inputs: Any, style: str = "") -> Any:
        def on_click(_: ui.Button) -> None:
            press(*(box.value for box in inputs))
            self._after_press()

        layout = {"width": "auto", "min_width": "80px", "flex": "0 0 auto"}
        self.buttons[name] = ui.Button(description=gettext(name), button_style=style, layout=layout)
        self.buttons[name].on_click(on_click)
        return self.buttons[name]

    def dropdown(self, name: str, on_choice: Callable[[], None], **options: Any) -> Any:
        return self.watch(ui.Dropdown(description=gettext(name), **options), on_choice)

    def watch(self, box: ui.Widget, on_change: Callable[[], None]) -> Any:
        """`on_change` hears of what a person changes, and not of what is drawn."""

        def if_by_a_person(_: object) -> None:
            with self._lock:
                if not self._is_drawing:
                    on_change()

        box.observe(if_by_a_person, "value")
        return box

    def suggest(self, box: ui.Widget, value: object, options: list[Any] | None = None) -> None:
        """What the person has typed or chosen stays, until there is something else to suggest."""
        if self._suggested.get(box) != (value, options):
            self._suggested[box] = (value, options)
            if options is not None:
                box.options = options
            box.value = value

    @contextmanager
    def drawing(self) -> Iterator[None]:
        with self._lock:
            self._is_drawing = True
            try:
                yield
            finally:
                self._is_drawing = False


def show(part: ui.Widget, is_needed: object) -> None:
    part.layout.display = None if is_needed else "none"
