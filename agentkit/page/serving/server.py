"""Serve the page: no analytics, no public link, nothing fetched from elsewhere."""

import asyncio
import errno
import gc
import os
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware

from agentkit.classroom.class_file import UNREADABLE, ClassFile
from agentkit.classroom.classroom import Classroom
from agentkit.classroom.model_queue import USUAL_CAP
from agentkit.flows import Flow
from agentkit.host.environment import temporary_environment
from agentkit.host.listening import is_port_free, prepare_to_serve
from agentkit.host.network import own_addresses, variables_that_bypass_the_proxy
from agentkit.models.recorded import shipped
from agentkit.page.drawing.layout import build_page
from agentkit.page.drawing.screen import Screen
from agentkit.page.serving.access_control import AccessControl
from agentkit.page.serving.gradio_internals import is_closing
from agentkit.page.serving.hub import HubRoute
from agentkit.page.serving.routes import routes
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.loading import open_saved_run
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.page.state.visits import Visits
from agentkit.patterns import Pattern
from agentkit.run import Run
from agentkit.run.recipe import Tools
from agentkit.settings import Settings
from agentkit.views.source import Code, Line, Pause

HERE = Path(__file__).parents[1] / "drawing"
CLASS_TICK_SECONDS = 0.5
DEFAULT_PORT, PORTS_TO_TRY = 7860, 100
_CONTRAST = {
    "block_info_text_color": "*neutral_600",
    "body_text_color_subdued": "*neutral_600",
    "button_primary_background_fill": "*primary_600",
    "button_primary_background_fill_hover": "*primary_700",
    "button_cancel_background_fill": "#b91c1c",
    "button_cancel_background_fill_hover": "#991b1b",
    "button_cancel_text_color": "white",
}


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
    cap: int = USUAL_CAP,
    quiet: bool = False,
    watched: Run | None = None,
    breakpoint: str = "",
    new_class: bool = False,
    hub: HubRoute | None = None,
) -> gr.Blocks:
    """With `block=False` it returns at once; call `.close()` on the result to stop it.

    Args:
        patterns: Your own, to head the list. The first starts with your `tools` and `task`.
        classroom: Let students join from other computers, each with `cap` live calls.
        quiet: Print no address.
        watched: A run from `agentkit.watch`, to show in place of the patterns...
        breakpoint: ...and where it is to stop.
        new_class: Do not go on with a class that was on this port in the last three hours.
        hub: On a JupyterHub, the way by which a browser reaches it.
    """
    menu, classroom = Menu(patterns, tools, task, docs), Classroom(cap) if classroom else None
    visits = Visits(menu, classroom, watched)
    if visits.watching:
        visits.watching.breakpoint = breakpoint
    address = "0.0.0.0" if classroom else "127.0.0.1"
    blocks = _serve_on_a_free_port(visits, hub.port if hub else port, address, hub)
    own_page = f"http://127.0.0.1:{blocks.server_port}"
    if classroom:
        classroom.addresses = [f"http://{at}:{blocks.server_port}" for at in own_addresses()]
        own_page += f"/?teacher={classroom.teacher_token}"
        remark = _open_the_class(visits, classroom, blocks.server_port, new_class)
    if classroom and not quiet:
        print(f"Students join at {classroom.addresses[0]} with the code {classroom.code}{remark}")
    if not quiet:
        print(f"{'Your page, for you alone' if classroom else 'The page'}: {own_page}", flush=True)
    if open_browser:
        webbrowser.open(own_page)
    if block:
        gc.freeze()  # or each full collection walks all of Gradio, while the whole class waits
        blocks.block_thread()
    return blocks


def _open_the_class(visits: Visits, classroom: Classroom, port: int, is_new: bool) -> str:
    """Gives what the teacher should know of an earlier class."""
    file, remark = ClassFile(classroom, Settings().home / f"class-{port}.json"), ""
    classroom.workspace_of(None).on_add = file.keep
    if not is_new and file.is_recent():
        try:
            preferences = Preferences(visits.menu, Drafts(), None, tools=["read_file"])
            file.restore(lambda saved: open_saved_run(saved, preferences))
            remark = (
                f"\nGoing on with the {len(classroom.students)} who had joined; or use --new-class."
            )
        except UNREADABLE as error:
            aside = file.set_aside()
            remark = f"\nThe earlier class could not be read, and is now in {aside}: {error}"
    elif file.path.exists():
        file.set_aside()
        remark = "\nThis is a new class. The results of earlier ones are in the Class drawer."
    classroom.earlier_classes, classroom.save = file.earlier_classes(), file.save
    classroom.save()
    classroom.is_ready = True
    return remark


def _serve_on_a_free_port(
    visits: Visits, port: int | None, address: str, hub: HubRoute | None
) -> gr.Blocks:
    first = port or int(os.environ.get("GRADIO_SERVER_PORT", DEFAULT_PORT))
    for candidate in filter(is_port_free, range(first, first + (1 if port else PORTS_TO_TRY))):
        try:
            return _serve(visits, candidate, address, hub)
        except OSError:
            if is_port_free(candidate):  # otherwise another page has just taken it
                raise
    raise OSError(errno.EADDRINUSE, "The port is in use.")


def _serve(visits: Visits, port: int, address: str, hub: HubRoute | None) -> gr.Blocks:
    os.environ.update(variables_that_bypass_the_proxy())  # Gradio calls its own server as it starts
    _warm_up()
    screen = Screen()
    blocks = build_page(screen, visits)

    @asynccontextmanager
    async def housekeeping(app: object) -> AsyncIterator[None]:
        prepare_to_serve()
        jobs = (
            _drop_expired_visits(visits),
            _save_class_regularly(visits),
            _release_on_shutdown(visits, blocks),
        )
        tasks = [asyncio.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()

    with temporary_environment(
        {"GRADIO_DEBUG": "0"}
    ):  # or it would block before we print the address
        blocks.launch(
            server_name=address,
            server_port=port,
            root_path=hub.path if hub else None,
            prevent_thread_lock=True,
            inline=False,
            quiet=True,
            share=False,
            ssr_mode=False,
            run_history=False,
            enable_monitoring=False,
            footer_links=[],
            theme=gr.themes.Default(primary_hue="indigo").set(**_CONTRAST),
            head=f"<style>{_read('style.css')}</style><script>{_read('page.js')}</script>",
            app_kwargs={
                "routes": routes(screen, visits).routes,
                "middleware": [Middleware(AccessControl, classroom=visits.classroom, hub=hub)],
                "lifespan": housekeeping,
            },
        )
    return blocks


def _warm_up() -> None:
    """What the first step and the first plan would otherwise wait for, with a class looking on."""
    import_module("jsonschema")
    shipped()
    Code(Pause((Line(launch.__code__, 0),))).listing()


async def _drop_expired_visits(visits: Visits) -> None:
    while True:
        await asyncio.sleep(min(visits.grace_seconds / 2, 30))
        if visits.drop_expired():
            gc.collect()  # a run and its generators refer to one another


async def _save_class_regularly(visits: Visits) -> None:
    """Save and redraw by the clock, since a hundred votes must not mean a hundred redraws."""
    problem = ""
    while classroom := visits.classroom:
        await asyncio.sleep(CLASS_TICK_SECONDS)
        if classroom.is_ready:
            await asyncio.to_thread(classroom.save)
        has_changed, problem = classroom.save_problem != problem, classroom.save_problem
        for visit in visits.all:
            if has_changed or (visit.is_teacher and classroom.students):
                visit.notifier.notify()


async def _release_on_shutdown(visits: Visits, blocks: gr.Blocks) -> None:
    """A server does not end while requests wait, and each tab has one that does."""
    while not is_closing(blocks):
        await asyncio.sleep(0.1)
    if visits.classroom and visits.classroom.is_ready:
        visits.classroom.save()
    for visit in visits.all:
        if visit.player:
            visit.player.stop()
        visit.notifier.notify()


def _read(name: str) -> str:
    return (HERE / name).read_text("utf-8")
