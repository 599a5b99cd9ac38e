"""A single HTML file in which a reader can step through a run, with no server or network."""

import json
from collections.abc import Sequence
from pathlib import Path
from string import Template

from agentkit.host.language import current_language, gettext
from agentkit.views.markup import escape

Frame = dict[str, str]  # for each pane's id, its HTML at one step


def offline_page(title: str, trace: str, frames: Sequence[Frame]) -> str:
    """Fill in offline.html. There must be a frame for the start, and one for each card."""
    # Many frames share a pane, so each pane is stored once, and the frames refer to it by number.
    views = list(dict.fromkeys(html for frame in frames for html in frame.values()))
    numbers = {html: number for number, html in enumerate(views)}
    steps = [{pane: numbers[html] for pane, html in frame.items()} for frame in frames]
    page = Template(Path(__file__).with_name("offline.html").read_text("utf-8"))
    return page.substitute(
        language=current_language(),
        title=escape(title),
        trace=trace,
        data=json.dumps({"views": views, "steps": steps}).replace("<", "\\u003c"),
        step=gettext("Step"),
        play=gettext("Play"),
        pause=gettext("Pause"),
        back=gettext("Back"),
        reset=gettext("Reset"),
    )
