"""Start the page, for its owner alone, for a class, or as a public demo."""

import gc
import os
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from agentkit.classroom.class_file import ClassFile
from agentkit.classroom.classroom import Classroom
from agentkit.classroom.course_site import CourseSite
from agentkit.classroom.model_queue import DEFAULT_CAP, DEFAULT_TOTAL_CAP
from agentkit.core import Phrase
from agentkit.flows import Flow
from agentkit.host.language import translate
from agentkit.host.network import own_addresses
from agentkit.models.browser.class_calls import SITE_PATH
from agentkit.models.recorded import keep_recordings_private
from agentkit.page.serving.hub import HubRoute
from agentkit.page.state.demo import Demo, check_fit_for_public
from agentkit.page.state.menu import Menu
from agentkit.page.state.opened import OpenedFile
from agentkit.page.state.visits import Visits
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Tools
from agentkit.settings import Settings
from agentkit.toolsets import builtin_name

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
    total_cap: int | None = None,
    public: bool = False,
    extra_tools: Tools = (),
    quiet: bool = False,
    watched: Run | None = None,
    breakpoint: str = "",
    opened: OpenedFile | None = None,
    new_class: bool = False,
    hub: HubRoute | None = None,
    course_site: CourseSite | None = None,
) -> "gr.Blocks":
    """Serve the page. With `block=False`, return at once; `.close()` on the result stops it.

    Args:
        patterns: Your own, which head the list. The first starts with your `tools` and `task`.
        classroom: Let students join from other computers, each with `cap` live calls.
        total_cap: The most live calls for all the students or visitors together.
        public: Serve anybody, as a demo. It makes no live calls unless there is a `total_cap`.
        extra_tools: Given to every pattern beside its usual tools, except in its examples.
        quiet: Print no address.
        watched: A run from `agentkit.watch`, to show in place of the patterns.
        breakpoint: Where the watched run is to stop.
        opened: The runs of a file, to show in place of the patterns. Only its owner sees the page.
        new_class: Do not continue a class that was on this port in the last three hours.
        hub: The route by which a browser reaches the page on a JupyterHub.
        course_site: The notebooks that a class serves. `agentkit app --class` provides them.
    """
    # This import loads Gradio. It is here so that importing the page's state does not.
    from agentkit.page.serving.server import serve

    menu = Menu(patterns, tools, task, docs, extra_tools)
    if public and (classroom or watched or hub):
        raise ValueError(Phrase("A public page cannot also hold a class or watch a program."))
    if opened and (public or classroom or watched):
        raise ValueError(
            Phrase("A page that shows a file cannot also be shared or watch a program.")
        )
    if public or classroom:
        keep_recordings_private()
    if opened:
        visits = Visits(menu, None, opened=opened)
    elif public:
        visits = Visits(menu, None, demo=_open_demo(menu, cap, total_cap))
    elif classroom:
        class_cap = DEFAULT_TOTAL_CAP if total_cap is None else total_cap
        visits = Visits(menu, Classroom(cap, class_cap), watched)
    else:
        visits = Visits(menu, None, watched)
    if visits.watching:
        visits.watching.breakpoint = breakpoint
    if visits.classroom:
        visits.classroom.course_site = course_site
    blocks = serve(visits, hub.port if hub else port, hub)

    url = f"http://127.0.0.1:{blocks.server_port}"
    if visits.classroom:
        url += f"/?teacher={visits.classroom.teacher_token}"
        notices = _open_class(visits.classroom, visits, blocks.server_port, new_class)
        notices.append(Phrase("Your page, for you alone: {url}", url=url))
    elif visits.demo:
        notices = _describe_demo(visits.demo, menu)
        notices.append(Phrase("The page, open to anybody who can reach it: {url}", url=url))
    else:
        notices = [Phrase("The page: {url}", url=url)]
    if not quiet:
        print("\n".join(translate(notice) for notice in notices), flush=True)
    if visits.classroom and course_site:
        Thread(target=course_site.prepare, daemon=True).start()
    if open_browser and not public:  # a demo's server may have no screen
        webbrowser.open(url)
    if block:
        gc.freeze()  # or each full collection would walk all of Gradio, while the class waits
        blocks.block_thread()
    return blocks


def is_hosted() -> bool:
    """Say whether a host or a proxy has set the variables by which it serves a Gradio app."""
    return any(os.environ.get(name) for name in ("GRADIO_SERVER_NAME", "GRADIO_ROOT_PATH"))


def _open_demo(menu: Menu, cap: int, total_cap: int | None) -> Demo:
    check_fit_for_public(menu)
    if total_cap is None:
        total_cap = int(Settings().number("AGENTKIT_TOTAL_CAP", 0, 10_000_000) or 0)
    return Demo(cap, total_cap)


def _describe_demo(demo: Demo, menu: Menu) -> list[str]:
    """Return the lines that tell the owner what strangers can spend and use."""
    queue = demo.model_queue
    notices: list[str] = [Phrase("Live calls are off. To allow some, give --total-cap.")]
    if queue.total_cap:
        calls = Phrase(
            "Visitors may make {left} more live calls, of {total}. The count is kept in {path}.",
            left=queue.total_left,
            total=queue.total_cap,
            path=demo.count_file,
        )
        notices = [calls]
    if own_tools := [name for name, tool in menu.own_tools.items() if not builtin_name(tool)]:
        template = Phrase("Anybody can call these tools of yours, with any arguments: {tools}")
        notices.append(Phrase(template, tools=", ".join(own_tools)))
    return notices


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
    if not classroom.course_site:
        return [invitation, *about_earlier_class]
    notebooks = Phrase("The notebooks are at {address}", address=classroom.addresses[0] + SITE_PATH)
    return [invitation, notebooks, *about_earlier_class]
