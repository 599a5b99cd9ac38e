"""A public demo: how much a stranger may use, and what the owner may not put on it."""

import logging
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from agentkit.classroom.model_queue import ModelQueue, QueuedModel, class_model
from agentkit.core import ModelError, Phrase, Tool
from agentkit.flows import Flow
from agentkit.flows.tools import tools_for
from agentkit.host.atomic import write_atomically
from agentkit.host.language import translate
from agentkit.host.textfiles import FileError
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.menu import NOT_FOR_GUESTS, Menu
from agentkit.player.run_list import Room
from agentkit.player.workspace import Workspace
from agentkit.settings import Settings
from agentkit.tools.mcp import McpTool
from agentkit.toolsets import builtin_name

# Together, these limits bound the server's memory however many people come.
DEFAULT_MAX_VISITORS = 100  # tabs at one time
MAX_TYPED_CHARS = 4000  # in one box
ROOM = Room(runs=12, chars=400_000)  # for one tab
COUNT_FILE = "public-live-calls.txt"


@dataclass(eq=False)
class DemoGuest:
    model: QueuedModel
    may_go_live: bool


class Demo:
    def __init__(self, cap: int, total_cap: int) -> None:
        """Allow each tab `cap` live calls, and everybody together `total_cap`, which may be 0."""
        settings = Settings()
        limit = settings.number("AGENTKIT_MAX_VISITORS", 1, 10_000)
        self.max_visitors = int(limit or DEFAULT_MAX_VISITORS)
        self.model_queue = ModelQueue(cap, total_cap)
        self.count_file = settings.home / COUNT_FILE
        self._count_lock = Lock()
        self._reported_problem = ""
        if total_cap:
            self._allow_live_calls()

    def new_guest(self) -> DemoGuest:
        return DemoGuest(QueuedModel(self.model_queue), self.model_queue.total_cap > 0)

    def new_drafts(self) -> Drafts:
        return Drafts(MAX_TYPED_CHARS)

    def new_workspace(self) -> Workspace:
        return Workspace(room=ROOM)

    def report_model_problem(self) -> None:
        """Tell the owner why the model failed. Visitors are told only that it did."""
        problem = self.model_queue.problem
        if problem and problem != self._reported_problem:
            logging.getLogger("agentkit").warning("%s", translate(problem))
        self._reported_problem = problem

    def _allow_live_calls(self) -> None:
        """Count the calls on disk, so that restarting the server does not renew them."""
        if not class_model():
            raise ValueError(
                Phrase("Live calls need a model: set a key in .env, or download the local model.")
            )
        try:
            self.model_queue.total_used = _read_count(self.count_file)
            self._write_count()
        except (OSError, ValueError) as error:
            raise ValueError(
                Phrase(
                    "The live calls cannot be counted in {path}: {cause}",
                    path=self.count_file,
                    cause=error,
                )
            ) from None
        self.model_queue.on_count = self._count_a_call

    def _count_a_call(self) -> None:
        try:
            self._write_count()
        except (OSError, FileError) as error:  # a call that cannot be counted is not made
            self.model_queue.problem = str(error)
            raise ModelError(Phrase("The live model cannot be used at the moment.")) from None

    def _write_count(self) -> None:
        with self._count_lock:
            write_atomically(self.count_file, f"{self.model_queue.total_used}\n")


def check_fit_for_public(menu: Menu) -> None:
    """Refuse any of the owner's tools that is known to reach their files, keys or network."""
    tools = [*menu.own_tools.values(), *menu.document_search.values()]
    for entry in menu.entries.values():
        if isinstance(entry.pattern, Flow):  # it may bring a plugin's tools along
            tools += [tool for tool in tools_for(entry.pattern) if not builtin_name(tool)]
    unfit = [tool.name for tool in tools if _reaches_the_owner(tool)]
    if unfit:
        raise ValueError(
            Phrase(
                "A public page must not give strangers your files, keys or network. "
                "Leave out: {tools}.",
                tools=", ".join(dict.fromkeys(unfit)),
            )
        )


def _reaches_the_owner(tool: Tool) -> bool:
    if builtin_name(tool) in ("search", "local_search", "load_skill"):
        return False  # guests get these with the built-in documents only
    is_from_a_plugin = "." in tool.name
    has_a_risky_name = tool.name in (*NOT_FOR_GUESTS, "script", "load_skill")
    return is_from_a_plugin or has_a_risky_name or isinstance(tool, McpTool)


def _read_count(file: Path) -> int:
    return int(file.read_text("utf-8")) if file.exists() else 0
