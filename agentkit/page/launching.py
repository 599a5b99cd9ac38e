"""Start the page, and open a class on it if one is wanted."""

import gc
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from agentkit.classroom.class_file import ClassFile
from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import DEFAULT_CAP, DEFAULT_TOTAL_CAP
from agentkit.core import Phrase
from agentkit.flows import Flow
from agentkit.host.language import translate
from agentkit.host.network import own_addresses
from agentkit.page.serving.hub import HubRoute
from agentkit.page.state.menu import Menu
from agentkit.page.state.visits import Visits
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Tools
from agentkit.settings import Settings

if TYPE_CHECKING:
    import gradio as gr


def launch(
    port: int | None = None,
    docs: Path | None = None,
    open_browser: bool = True,
    block: bool = True,
    *,
    patterns: Sequence[Pattern | Flow | str] = (),
    tools: Tools | None = None,
    task: str = "",
    classroom: bool = False,
    cap: int = DEFAULT_CAP,
    total_cap: int = DEFAULT_TOTAL_CAP,
    quiet: bool = False,
    watched: Run | None = None,
    breakpoint: str = "",
    new_class: bool = False,
    hub: HubRoute | None = None,
) -> "gr.Blocks":
    """Serve the page. With `block=False`, return at once; `.close()` on the result stops it.

    Args:
        patterns: Your own, which head the list. The first starts with your `tools` and `task`.
        classroom: Let students join from other computers, each with `cap` live calls.
        total_cap: The most live calls for all the students together, however many join.
        quiet: Print no address.
        watched: A run from `agentkit.watch`, to show in place of the patterns.
        breakpoint: Where the watched run is to stop.
        new_class: Do not continue a class that was on this port in the last three hours.
        hub: The route by which a browser reaches the page on a JupyterHub.
    """
    # This import loads Gradio. It is here so that importing the page's state does not.
    from agentkit.page.serving.server import serve

    menu = Menu(patterns, tools, task, docs)
    visits = Visits(menu, Classroom(cap, total_cap) if classroom else None, watched)
    if visits.watching:
        visits.watching.breakpoint = breakpoint
    blocks = serve(visits, hub.port if hub else port, hub)

    url = f"http://127.0.0.1:{blocks.server_port}"
    if visits.classroom:
        url += f"/?teacher={visits.classroom.teacher_token}"
        notices = _open_class(visits.classroom, visits, blocks.server_port, new_class)
        notices.append(Phrase("Your page, for you alone: {url}", url=url))
    else:
        notices = [Phrase("The page: {url}", url=url)]
    if not quiet:
        print("\n".join(translate(notice) for notice in notices), flush=True)
    if open_browser:
        webbrowser.open(url)
    if block:
        gc.freeze()  # or each full collection would walk all of Gradio, while the class waits
        blocks.block_thread()
    return blocks


def _open_class(classroom: Classroom, visits: Visits, port: int, is_new: bool) -> list[str]:
    """Let students join, and return the lines to print for the teacher."""
    classroom.addresses = [f"http://{address}:{port}" for address in own_addresses()]
    file = ClassFile(classroom, Settings().home / f"class-{port}.json", visits.class_runs)
    about_earlier_class = file.open(is_new)
    invitation = Phrase(
        "Students join at {address} with the code {code}",
        address=classroom.addresses[0],
        code=classroom.code,
    )
    return [invitation, *about_earlier_class]
