"""The page, shown under a notebook's cell."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentkit.core import Phrase
from agentkit.flows import Flow
from agentkit.host.browser import IN_BROWSER
from agentkit.host.language import current_language, gettext
from agentkit.page.launching import launch
from agentkit.page.serving.hub import route_on_this_hub
from agentkit.page.state.menu import Menu
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.examples import find_example
from agentkit.run.recipe import Tools
from agentkit.toolsets import tools_named
from agentkit.views.markup import escape, muted

if TYPE_CHECKING:
    import gradio as gr

    from agentkit.widgets import Stepper

_open: list["InlinePage"] = []


@dataclass
class InlinePage:
    blocks: "gr.Blocks"
    url: str

    def close(self) -> None:
        self.blocks.close(verbose=False)

    def __repr__(self) -> str:
        return gettext("The page. Run this cell in JupyterLab to use it.")

    def _repr_html_(self) -> str:
        url = escape(self.url)
        link = f'<a href="{url}" target="_blank">{gettext("Open it in a tab of its own")}</a>'
        if self.url.startswith("/"):
            link += " " + muted(gettext("If it is not found, this hub lacks jupyter-server-proxy."))
        return f'{link}<iframe src="{url}" width="100%" height="720" style="border:0"></iframe>'


def show(
    pattern: Pattern | Flow | str, tools: Tools | None = None, task: str = ""
) -> "InlinePage | Stepper":
    """Put your pattern and tools on the page. A second call replaces the first page.

    The page needs a server, which a browser cannot start. There you get a stepper instead.
    """
    if IN_BROWSER:
        return _stepper_for(pattern, tools, task)
    hub = route_on_this_hub()
    blocks = launch(
        open_browser=False,
        block=False,
        patterns=[pattern],
        tools=tools,
        task=task,
        quiet=True,
        hub=hub,
    )
    while _open:  # close the old page only now, so that a mistake in the new pattern costs nothing
        _open.pop().close()
    page = InlinePage(blocks, hub.url if hub else f"http://127.0.0.1:{blocks.server_port}")
    _open.append(page)
    return page


def _stepper_for(pattern: Pattern | Flow | str, tools: Tools | None, task: str) -> "Stepper":
    """Return a stepper for the task that the page would have offered first."""
    from agentkit.widgets import Stepper

    entry = Menu([pattern], tools, task).first
    tasks = [task] if task else entry.tasks_for(current_language())
    if not tasks:
        raise ValueError(
            Phrase('In a browser, show() needs a task. Write show(pattern, tools, task="...").')
        )
    example = find_example(entry.id, tasks[0])
    if example and tools is None:
        tools = tools_named(example.tools)
    return Stepper(Run(entry.pattern, tasks[0], tools, **(example.options if example else {})))
