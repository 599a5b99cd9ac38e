"""One visitor's settings, and the runs that are started with them.

An endpoint and its key never go to disk.
"""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from agentkit.classroom.members import Student
from agentkit.classroom.model_queue import class_model
from agentkit.core import Json, Model, Phrase, Tool
from agentkit.flows import Flow
from agentkit.host.language import gettext
from agentkit.models import Local, Remote
from agentkit.models.recorded import is_in_own_recordings
from agentkit.page.state.demo import DemoGuest
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.memory import VisitorMemory
from agentkit.page.state.menu import NOT_FOR_GUESTS, Menu, MenuEntry
from agentkit.player.recovery import Offer, live_offer, model_at
from agentkit.run import Run
from agentkit.run.examples import find_example
from agentkit.settings import Settings
from agentkit.tools.builtin.memory import memory_tools
from agentkit.toolsets import builtin_name, pinned
from agentkit.views.advice import NEEDS_A_MODEL

MODEL_LABELS = {
    "auto": Phrase("Automatic"),
    "recorded": Phrase("Recordings only"),
    "local": Phrase("Local model"),
    "remote": Phrase("Endpoint in .env"),
    "own": Phrase("My own endpoint"),
    "class": Phrase("The shared model"),
    "you": Phrase("You be the model"),
}


@dataclass
class Preferences:
    menu: Menu
    drafts: Drafts  # where the system prompt and the limits are typed
    guest: Student | DemoGuest | None  # None for the page's owner
    memory: VisitorMemory = field(default_factory=VisitorMemory)
    model: str = "auto"  # a key of MODEL_LABELS
    tools: list[str] | None = None  # None means the pattern's usual tools
    own_model: Remote | None = field(default=None, repr=False)  # the endpoint given in Settings
    own_models: list[Model] = field(default_factory=list, repr=False)  # that, and earlier ones

    def __post_init__(self) -> None:
        default = Settings().get("AGENTKIT_MODEL", "auto").lower()
        self.model = default if default in self.models and not self.guest else "auto"

    # The model

    @property
    def models(self) -> list[str]:
        """The models that this visitor may choose from."""
        is_available = {
            "local": not self.guest,
            "remote": not self.guest and Settings().endpoint,
            "own": self.own_model,
            "class": self.guest and self._has_shared_model,
        }
        return [name for name in MODEL_LABELS if is_available.get(name, True)]

    @property
    def key(self) -> str:
        return self.own_model.endpoint.api_key if self.own_model else ""

    def use_endpoint(self, address: str, name: str, key: str) -> None:
        """Use this endpoint. An empty key keeps the old one, but only for the same server."""
        address = address.strip()
        key = key.strip()
        if urlsplit(address).scheme not in ("http", "https"):
            raise ValueError(Phrase("The address must begin with http:// or https://."))
        if (
            not key
            and self.own_model
            and _is_same_server(self.own_model.endpoint.base_url, address)
        ):
            key = self.key
        self.own_model = Remote(name.strip(), address, key)
        self.own_models.append(self.own_model)
        if self.model != "auto":
            self.model = "own"

    def forget_endpoint(self) -> None:
        self.own_model = None
        self.own_models = []
        self.model = "auto"

    def model_for(self, is_example: bool) -> Model | str:
        """Choose the model for a new run."""
        if self.model == "auto" and is_example:  # a key costs nothing until the person goes live
            return "recorded"
        if isinstance(self.guest, DemoGuest) and not self.guest.may_go_live:
            return "you" if self.model == "you" else "recorded"
        if self._personal_model and self._wants_personal_model:
            return self._personal_model
        if self.model == "local":
            return Local()  # unlike "local", this downloads nothing until its button is pressed
        return self.model

    def offer(self, run: Run) -> Offer | None:
        """Return a way to continue a failed run, if one can work with the present settings."""
        model = self._personal_model
        lacks_a_model = run.stop_reason in NEEDS_A_MODEL
        if not model or not (lacks_a_model or run.stop_reason == "model_error"):
            return live_offer(run)
        if self.guest and not (self.guest.model.calls_left and self._has_shared_model):
            return None
        if lacks_a_model:
            return Offer(gettext("Go on live with {model}", model=self._live_model_name()), model)
        return Offer(gettext("Try again"), model if self._wants_personal_model else None)

    def describe_automatic(self) -> str:
        if self.guest and not self._has_shared_model:
            return gettext("There is no live model here. The examples play from recordings.")
        return gettext(
            "Automatic: recordings for the examples, and {model} for your own tasks.",
            model=self._live_model_name(),
        )

    @property
    def _personal_model(self) -> Model | None:
        """A guest's share of the owner's model, or the endpoint that was given in Settings."""
        return self.guest.model if self.guest else self.own_model

    @property
    def _has_shared_model(self) -> bool:
        if isinstance(self.guest, DemoGuest) and not self.guest.may_go_live:
            return False
        return class_model() is not None

    @property
    def _wants_personal_model(self) -> bool:
        return self.model in ("auto", "own", "class")

    def _live_model_name(self) -> str:
        if isinstance(self.guest, DemoGuest):
            return Phrase("this demo's model")
        if self.guest:
            return Phrase("the class's model")
        endpoint = self.own_model.endpoint if self.own_model else Settings().endpoint
        return model_at(endpoint) if endpoint else Phrase("the local model")

    # Tools and new runs

    @cached_property
    def offered_tools(self) -> dict[str, Tool]:
        return self.menu.tools(bool(self.guest), memory_tools(self.memory))

    def patterns(self) -> list[MenuEntry]:
        """List the patterns that this visitor may start."""
        entries = self.menu.entries.values()
        return [entry for entry in entries if not (self.guest and entry.runs_code)]

    def tool_names(self, entry: MenuEntry, task: str) -> list[str]:
        names = self.menu.usual_tools(entry, task) if self.tools is None else self.tools
        return [name for name in names if name in self.offered_tools]

    def start(self, entry: MenuEntry, task: str, like: MenuEntry | None = None) -> Run:
        """Make a run. With `like`, it gets the tools and recordings that that pattern would get."""
        if self.guest and entry.runs_code:
            raise ValueError(
                Phrase("Only the page's owner can run this: it runs code on their computer.")
            )
        self.drafts.check_length(self.drafts["task"], self.drafts["system_prompt"])
        like = like or entry
        example = find_example(entry.id, task)
        any_example = example or find_example(like.id, task)
        is_example = bool(any_example and any_example.is_recorded) or is_in_own_recordings(task)

        offered = self.offered_tools
        if any_example and any_example.is_recorded and self.tools is None:
            offered = offered | self.menu.tools(bool(self.guest), with_own=False)
        tools = [offered[name] for name in self.tool_names(like, task)]
        if is_example and self.tools is None:
            tools = [pinned(tool) for tool in tools]  # the same results, whichever model goes on
        if isinstance(entry.pattern, Flow) and all(tool.name != "search" for tool in tools):
            tools.append(self.offered_tools["search"])  # or the flow would take the built-in one

        options = (example.options if example else {}) | self._options(entry)
        run = Run(entry.pattern, task, tools, self.model_for(is_example), **options)
        if self.guest:
            _check_guest_tools(run)
        return run

    def rival(self, entry: MenuEntry, run: Run) -> Run:
        """Start another pattern on this run's task, with the same tools and earlier messages."""
        rival = self.start(entry, run.task, self.menu.entries.get(run.recipe.pattern_name))
        history = run.recipe.history
        if not history:
            return rival
        options: Json = self._options(entry) | {"history": history}
        example = find_example(run.recipe.pattern_name, run.task)
        model = self.model_for(bool(example and example.options.get("history") == history))
        tools = rival.recipe.tools
        return Run(entry.pattern, run.task, tools, model, state=run.recipe.state, **options)

    def _options(self, entry: MenuEntry) -> Json:
        """Read the system prompt and the limits from their boxes."""
        prompt = self.drafts["system_prompt"].strip()
        options: Json = {"system_prompt": prompt} if prompt else {}
        for name in entry.limits:
            if text := self.drafts[name].strip():
                options[name] = _parse_limit(name, text, entry.max_limits[name])
        return options


def _is_same_server(address: str, other_address: str) -> bool:
    first, second = urlsplit(address), urlsplit(other_address)
    return first.scheme == second.scheme and first.netloc == second.netloc


def _check_guest_tools(run: Run) -> None:
    """Refuse a run that has a forbidden tool, which a flow can bring along by itself."""
    forbidden = {builtin_name(tool) for tool in run.recipe.tools} & set(NOT_FOR_GUESTS)
    if forbidden:
        raise ValueError(
            Phrase("Only the page's owner can run this: it uses {tool}.", tool=min(forbidden))
        )


def _parse_limit(name: str, text: str, maximum: int) -> int:
    if text.isdecimal() and len(text) < 10 and int(text) <= maximum:
        return int(text)
    raise ValueError(
        Phrase("{name} must be a whole number up to {maximum}.", name=name, maximum=maximum)
    )
