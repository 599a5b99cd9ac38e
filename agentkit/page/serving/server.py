"""Gradio's server, with no analytics, no public link and nothing fetched from other servers."""

import asyncio
import errno
import gc
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import gradio as gr
from starlette.middleware import Middleware

from agentkit.host.environment import temporary_environment
from agentkit.host.listening import is_port_free, prepare_to_serve
from agentkit.host.network import variables_that_bypass_the_proxy
from agentkit.models.recordings import shipped
from agentkit.page.drawing.layout import build_page
from agentkit.page.drawing.screen import Screen
from agentkit.page.drawing.theme import html_head, theme
from agentkit.page.serving.access_control import AccessControl
from agentkit.page.serving.course import ServeCourse
from agentkit.page.serving.gradio_internals import is_closing, stop_queue
from agentkit.page.serving.hub import HubRoute
from agentkit.page.serving.routes import routes
from agentkit.page.serving.saving import SaveBeforeReply, keep_class_current, save_everything
from agentkit.page.state.visits import Visits
from agentkit.views.source import Code, Line, Pause

DEFAULT_PORT = 7860
PORTS_TO_TRY = 100


def serve(visits: Visits, port: int | None, hub: HubRoute | None) -> gr.Blocks:
    """Start the server on another thread. If no port is given, it takes the first free one."""
    first = port or int(os.environ.get("GRADIO_SERVER_PORT", DEFAULT_PORT))
    # A host sends a demo's visitors to one port, so no other will do.
    candidates = [first] if port or visits.demo else range(first, first + PORTS_TO_TRY)
    for candidate in filter(is_port_free, candidates):
        try:
            return _serve_on(candidate, visits, hub)
        except OSError:
            if is_port_free(candidate):  # otherwise another page has just taken the port
                raise
    raise OSError(errno.EADDRINUSE, "The port is in use.")


def _serve_on(port: int, visits: Visits, hub: HubRoute | None) -> gr.Blocks:
    os.environ.update(variables_that_bypass_the_proxy())  # Gradio calls its own server as it starts
    _warm_up()
    screen = Screen()
    blocks = build_page(screen, visits)

    @asynccontextmanager
    async def background_jobs(app: object) -> AsyncIterator[None]:
        prepare_to_serve()
        tasks = [
            asyncio.create_task(_drop_expired_visits(visits)),
            asyncio.create_task(keep_class_current(visits)),
            asyncio.create_task(_release_on_shutdown(visits, blocks)),
        ]
        yield
        for task in tasks:
            task.cancel()

    # In debug mode Gradio would block here, before we have printed the address.
    with temporary_environment({"GRADIO_DEBUG": "0"}):
        blocks.launch(
            server_name=_address_to_listen_on(visits),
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
            theme=theme(),
            head=html_head(),
            app_kwargs={
                "routes": routes(screen, visits).routes,
                "middleware": [
                    Middleware(ServeCourse, visits.classroom),
                    Middleware(AccessControl, visits.classroom, hub, visits.demo),
                    Middleware(SaveBeforeReply, visits=visits),
                ],
                "lifespan": background_jobs,
            },
        )
    stop_queue(blocks)
    return blocks


def _address_to_listen_on(visits: Visits) -> str:
    if visits.demo:
        return os.environ.get("GRADIO_SERVER_NAME") or "0.0.0.0"
    return "0.0.0.0" if visits.classroom else "127.0.0.1"


def _warm_up() -> None:
    """Load what the first step would otherwise wait for, while a class is looking on."""
    import_module("jsonschema")
    shipped()
    Code(Pause((Line(serve.__code__, 0),))).listing()


async def _drop_expired_visits(visits: Visits) -> None:
    while True:
        await asyncio.sleep(min(visits.grace_seconds / 2, 30))
        if visits.drop_expired() or visits.demo:  # a full demo also drops visits to make room
            gc.collect()  # a run and its generators refer to one another


async def _release_on_shutdown(visits: Visits, blocks: gr.Blocks) -> None:
    """Answer each tab's waiting request at shutdown, because the server cannot end before that."""
    while not is_closing(blocks):
        await asyncio.sleep(0.1)
    if visits.classroom and visits.classroom.is_ready:
        save_everything(visits.classroom)
    for visit in visits.all:
        if visit.player:
            visit.player.stop()
        visit.notifier.notify()
