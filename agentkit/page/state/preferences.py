"""One visitor's settings, and the runs that they lead to. Nothing here is written to disk."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from agentkit.classroom.model_queue import Student, class_model
from agentkit.core import Json, Model, Tool
from agentkit.flows import Flow
from agentkit.host.language import gettext
from agentkit.models import Local, Remote
from agentkit.models.recorded import is_in_own_recordings
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.memory import VisitorMemory
from agentkit.page.state.menu import NOT_FOR_STUDENTS, Menu, MenuEntry
from agentkit.player.recovery import Offer, live_offer, model_at
from agentkit.run import Run
from agentkit.run.examples import find_example
from agentkit.settings import Settings
from agentkit.tools.builtin.memory import memory_tools
from agentkit.toolsets import builtin_name, pinned
from agentkit.views.advice import NEEDS_A_MODEL

MODELS = {
    "auto": "Automatic",
    "recorded": "Recordings only",
    "local": "Local model",
    "remote": "Endpoint in .env",
    "own": "My own endpoint",
    "class": "The class's model",
    "you": "You be the model",
}
STUDENTS_MODELS = ("auto", "recorded", "class", "you")


@dataclass
class Preferences:
    menu: Menu
    drafts: Drafts  # where the system prompt and the limits are typed
    student: Student | None  # a student's
    memory: VisitorMemory = field(default_factory=VisitorMemory)
    model: str = "auto"
    tools: list[str] | None = None  # None: those that the pattern usually has
    own_model: Remote | None = field(default=None, repr=False)
    own_models: list[Model] = field(default_factory=list, repr=False)  # the earlier ones too

    def __post_init__(self) -> None:
        usual = Settings().get("AGENTKIT_MODEL", "auto").lower()
        self.model = usual if usual in self.models and not self.student else "auto"

    @property
    def models(self) -> list[str]:
        if self.student:
            return list(STUDENTS_MODELS)
        return [name for name in MODELS if name != "class" and (name != "own" or self.own_model)]

    @cached_property
    def offered_tools(self) -> dict[str, Tool]:
        return self.menu.tools(bool(self.student), memory_tools(self.memory))

    @property
    def key(self) -> str:
        return self.own_model.endpoint.api_key if self.own_model else ""

    def use_endpoint(self, address: str, name: str, key: str) -> None:
        address, old = address.strip(), self.own_model
        if urlsplit(address).scheme not in ("http", "https"):
            raise ValueError(gettext("The address must begin with http:// or https://."))
        # A key stays with the address that it was given for.
        is_same = old and urlsplit(old.endpoint.base_url)[:2] == urlsplit(address)[:2]
        self.own_model = Remote(name.strip(), address, key.strip() or self.key * bool(is_same))
        self.own_models.append(self.own_model)
        self.model = "auto" if self.model == "auto" else "own"

    def tool_names(self, entry: MenuEntry, task: str) -> list[str]:
        names = self.menu.usual_tools(entry, task) if self.tools is None else self.tools
        offered = self.offered_tools
        return [name for name in names if name in offered]

    def start(self, entry: MenuEntry, task: str, like: MenuEntry | None = None) -> Run:
        """With `like`, it gets that pattern's tools, and recordings if that one has them."""
        if self.student and entry.runs_code:
            raise ValueError(
                gettext("Only the teacher can run this: it runs code on their computer.")
            )
        example, like = find_example(entry.id, task), like or entry
        known = example or find_example(like.id, task)
        is_example = bool(known and known.is_recorded) or is_in_own_recordings(task)
        offered = self.offered_tools
        tools = [offered[name] for name in self.tool_names(like, task)]
        if is_example and self.tools is None:  # the same island and clock, whoever goes on with it
            tools = [pinned(tool) for tool in tools]
        options = (example.options if example else {}) | self._options(entry)
        if isinstance(entry.pattern, Flow) and all(tool.name != "search" for tool in tools):
            tools.append(offered["search"])  # or the flow would fetch the built-in one itself
        run = Run(entry.pattern, task, tools, self.model_for(is_example), **options)
        if self.student and (
            barred := {*map(builtin_name, run.recipe.tools)} & {*NOT_FOR_STUDENTS}
        ):
            raise ValueError(
                gettext("Only the teacher can run this: it uses {tool}.", tool=min(barred))
            )
        return run

    def rival(self, entry: MenuEntry, run: Run) -> Run:
        """Another pattern on this run's task, with its tools, and after the same conversation."""
        rival = self.start(entry, run.task, self.menu.entries.get(run.recipe.pattern_name))
        if not (history := run.recipe.history):
            return rival
        options: Json = self._options(entry) | {"history": history}
        example = find_example(run.recipe.pattern_name, run.task)
        is_example = bool(example and example.options.get("history") == history)
        tools, model = rival.recipe.tools, self.model_for(is_example)
        return Run(entry.pattern, run.task, tools, model, state=run.recipe.state, **options)

    def model_for(self, is_example: bool) -> Model | str:
        if self.model == "auto" and is_example:  # a key costs nothing until the person goes live
            return "recorded"
        if self.model in ("auto", "own", "class") and (live := self.student or self.own_model):
            return live
        # On the page, consent to a download is a button that names its size.
        return Local() if self.model == "local" else self.model

    def offer(self, run: Run) -> Offer | None:
        """Only what can work, with the settings as they are now."""
        live, lacks_a_model = self.student or self.own_model, run.stop_reason in NEEDS_A_MODEL
        if not live or not (lacks_a_model or run.stop_reason == "model_error"):
            return live_offer(run)
        if self.student and not (
            self.student.model_queue.calls_left(self.student) and class_model()[0]
        ):
            return None
        if lacks_a_model:
            return Offer(gettext("Go on live with {model}", model=self._live_name()), live)
        return Offer(gettext("Try again"), live if self.model in ("auto", "own", "class") else None)

    def describe_automatic(self) -> str:
        words = "Automatic: recordings for the examples, and {model} for your own tasks."
        return gettext(words, model=self._live_name())

    def _live_name(self) -> str:
        if self.student:
            return gettext("the class's model")
        if endpoint := self.own_model.endpoint if self.own_model else Settings().endpoint:
            return model_at(endpoint)
        return gettext("the local model")

    def _options(self, entry: MenuEntry) -> Json:
        prompt = self.drafts["system_prompt"].strip()
        options: Json = {"system_prompt": prompt} if prompt else {}
        for name in entry.limits:
            if text := self.drafts[name].strip():
                most = entry.max_limits[name]
                if not (text.isdecimal() and len(text) < 10 and int(text) <= most):
                    words = "{name} must be a whole number up to {most}."
                    raise ValueError(gettext(words, name=name, most=most))
                options[name] = int(text)
        return options
