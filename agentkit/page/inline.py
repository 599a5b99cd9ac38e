"""The page under a notebook's cell."""

from dataclasses import dataclass

import gradio as gr

from agentkit.flows import Flow
from agentkit.page.serving import launch
from agentkit.patterns import Pattern
from agentkit.run.recipe import Tools

_open: list["InlinePage"] = []


@dataclass
class InlinePage:
    blocks: gr.Blocks
    url: str

    def close(self) -> None:
        self.blocks.close(verbose=False)

    def __repr__(self) -> str:
        return "The page. Run this cell in JupyterLab to use it."

    def _repr_html_(self) -> str:
        link = f'<a href="{self.url}" target="_blank">Open it in a tab of its own</a>'
        return (
            f'{link}<iframe src="{self.url}" width="100%" height="720" style="border:0"></iframe>'
        )


def show(pattern: Pattern | Flow | str, tools: Tools | None = None, task: str = "") -> InlinePage:
    """Put your pattern and tools on the page. Calling it again replaces the last one."""
    blocks = launch(
        open_browser=False, block=False, patterns=[pattern], tools=tools, task=task, quiet=True
    )
    while _open:  # only now, so that a mistake in the new pattern costs nothing
        _open.pop().close()
    _open.append(InlinePage(blocks, f"http://127.0.0.1:{blocks.server_port}"))
    return _open[0]
