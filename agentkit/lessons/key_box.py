"""A password box for a notebook in a browser, where a cell cannot wait for typed input.

It is plain HTML, which sends its text straight to Python. It is not a widget, because Jupyter may
save a widget's value in the notebook while the student is still typing.
"""

import secrets
from collections.abc import Callable
from importlib import import_module
from typing import Any

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.views.markup import escape

# With "one-time-code", a browser has no reason to offer to save the key as a password.
_BOX = """<div><label>{prompt}<input type="password" autocomplete="one-time-code"
onkeydown="if (event.key === 'Enter') this.parentElement.nextElementSibling.click()"></label>
<button onclick="
  const box = this.parentElement.querySelector('input');
  if (box.value.trim()) new BroadcastChannel('{channel}').postMessage(box.value.trim());
  box.value = '';
">{button}</button><div><small>{hint}</small></div></div>"""


def show_key_box(prompt: str, on_key: Callable[[str], str]) -> None:
    """Show the box and return. Later, the text that `on_key` returns takes the box's place."""
    from IPython.display import DisplayHandle

    name = f"agentkit key {secrets.token_hex(16)}"
    channel = import_module("js").BroadcastChannel.new(name)
    output: Any = DisplayHandle()  # type: ignore[no-untyped-call]

    def on_message(event: Any) -> None:
        channel.close()
        output.update({"text/plain": on_key(event.data)}, raw=True)

    channel.onmessage = import_module("pyodide.ffi").create_once_callable(on_message)
    output.display(_box(name, prompt), raw=True)


def _box(channel: str, prompt: str) -> Json:
    hint = gettext("The key is not stored. If this box stays after you use it, run the cell again.")
    html = _BOX.format(
        channel=channel,
        prompt=escape(prompt),
        button=escape(gettext("Use this key")),
        hint=escape(hint),
    )
    return {"text/html": html, "text/plain": prompt}
