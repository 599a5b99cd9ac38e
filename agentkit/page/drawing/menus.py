"""HTML for a button that opens a list of choices. menus.js opens and closes the list."""

import json

from agentkit.page.drawing.screen import Action
from agentkit.views.markup import escape


def menu(label: str, items: str, value: str = "", is_current: bool = False) -> str:
    """Draw a closed menu. If it has a `value`, its button shows that after the label."""
    shown_value = f" <b>{escape(value)}</b>" if value else ""
    return (
        f'<button class="ak-opener" aria-expanded="false" {_current(is_current)}>'
        f'<span>{escape(label)}</span>{shown_value}</button><div class="ak-menu">{items}</div>'
    )


def item(action: Action, value: str, label: str, is_current: bool, remark: str = "") -> str:
    """Draw a button that calls an action with a value. The remark goes under its label."""
    small_print = f" <small>{escape(remark)}</small>" if remark else ""
    return button(action, [value], f"<span>{escape(label)}</span>{small_print}", is_current)


def button(action: Action, values: list[object], html: str, is_current: bool = False) -> str:
    """Draw a button that holds some HTML, and calls an action with these values."""
    press = f'data-press="{action.__name__}" data-values="{escape(json.dumps(values))}"'
    return f"<button {press} {_current(is_current)}>{html}</button>"


def with_count(name: str, count: int) -> str:
    return f"{escape(name)} <b>{count}</b>"


def group(title: str, items: str) -> str:
    title = escape(title)
    return f'<div role="group" aria-label="{title}"><p>{title}</p>{items}</div>'


def _current(is_current: bool) -> str:
    return f'aria-current="{json.dumps(is_current)}"'
