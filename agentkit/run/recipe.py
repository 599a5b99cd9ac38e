"""A recipe is everything that a run is made from, apart from its model and its log."""

import inspect
import json
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from agentkit.core import (
    Event,
    Json,
    Message,
    PatternError,
    Phrase,
    Steps,
    Tool,
    assistant,
    join_phrases,
    user,
)
from agentkit.core.requests import is_a_pydantic_class
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.flows.tools import tools_for
from agentkit.host.keys import hide_keys
from agentkit.host.watchdog import BUSY_SECONDS, watchdog
from agentkit.patterns import PATTERNS, Pattern
from agentkit.patterns.about import check_options, is_built_in
from agentkit.patterns.parts.typed_answer import describe_fields, with_typed_answer
from agentkit.run.budget import HOW_TO_WRITE_THEM
from agentkit.storage.saved_run import SavedRun
from agentkit.tools import Registry
from agentkit.toolsets import builtin_name, builtin_tools, tools_named, usual_tools

MAX_TASK_CHARS = 100_000
FLOW = "flow:"  # "flow:router" names a flow wherever a pattern can be named

# Run takes these itself, but passes a value of any other type on to the pattern.
_HINTS = {
    "budget": HOW_TO_WRITE_THEM,
    "prices": HOW_TO_WRITE_THEM,
    "output_type": Phrase("output_type must be a pydantic class, as in `class Trip(BaseModel)`."),
}

Tools = Iterable[Tool | Callable[..., Any]]


@dataclass
class Recipe:
    pattern: Pattern | None
    task: str
    tools: list[Tool]
    options: Json
    state: Json
    registry: Registry | None = None  # if the caller gave one; it may change during the run
    saved: SavedRun | None = None  # the saved run that this recipe was loaded from
    missing: list[str] = field(default_factory=list)  # what `load` must be given to go on

    @classmethod
    def new(
        cls,
        pattern: Pattern | Flow | str,
        task: str,
        tools: Tools | None,
        options: Json,
        state: Json | None,
    ) -> "Recipe":
        if not isinstance(task, str):
            raise TypeError(Phrase("The task must be text, not {kind}.", kind=type(task).__name__))
        pattern = flow_if_named(pattern)
        if isinstance(pattern, Flow):
            task, options = _for_flow(pattern, task, options)
            tools = tools_for(pattern, tools_named() if tools is None else _listed(tools))
            pattern = run_flow
        if not task.strip():
            raise ValueError(Phrase("The task is empty."))
        if len(task) > MAX_TASK_CHARS:
            raise ValueError(
                Phrase(
                    "The task is too long: the limit is {limit} characters.",
                    limit=f"{MAX_TASK_CHARS:,}",
                )
            )
        pattern = find_pattern(pattern)
        check_options(pattern, options)
        registry = tools if isinstance(tools, Registry) else None
        listed = tools_named(usual_tools(pattern)) if tools is None else _listed(tools)
        state = json.loads(json.dumps(state or {}))
        recipe = cls(pattern, hide_keys(task), listed, _copied(options), state, registry)
        recipe.start().close()  # report a wrong option now, and not at the first step
        return recipe

    @classmethod
    def from_saved(
        cls, saved: SavedRun, pattern: Pattern | str | None, tools: Tools | None, options: Json
    ) -> "Recipe":
        found = find_pattern(pattern) if pattern else PATTERNS.get(saved.pattern)
        if saved.pattern.startswith(FLOW):
            found = run_flow
        missing = [] if found else [f"pattern={saved.pattern.removeprefix('custom:')}"]
        missing += [f"{name}=..." for name in saved.unsaved_options if name not in options]
        given = {tool.name: tool for tool in _listed(tools or [])}
        listed = []
        for entry in saved.tools:  # keep their order, because it is part of the prompt
            if tool := given.pop(entry["name"], None) or builtin_tools().get(entry["builtin"]):
                listed.append(tool)
            else:
                missing.append(f"tools=[{entry['name']}]")
        listed += given.values()
        options = saved.options | options
        return cls(found, saved.task, listed, options, saved.state, None, saved, missing)

    def followed_by(self, task: str, answer: str, state: Json) -> "Recipe":
        """Return the recipe of the next turn in the conversation."""
        self.start().close()  # this raises an error if the run is open for viewing only
        assert self.pattern
        history = [*self.history, user(self.task), assistant(answer)]
        options: Json = self.options | {"history": history}
        if self.pattern is run_flow:
            options["inputs"] = {k: v for k, v in options["inputs"].items() if k != "task"}
            return Recipe.new(Flow(**options.pop("flow")), task, self.tools, options, state)
        return Recipe.new(self.pattern, task, self.registry or self.tools, options, state)

    @property
    def history(self) -> list[Message]:
        return list(self.options.get("history") or [])

    @property
    def output_type(self) -> type | None:
        """The pydantic class of the answer. A pattern's own option of that name is left alone."""
        value = self.options.get("output_type")
        return value if is_a_pydantic_class(value) else None

    @property
    def pattern_name(self) -> str:
        if self.pattern is None:
            return self.saved.pattern if self.saved else ""
        if self.pattern is run_flow:
            return f"{FLOW}{self.options['flow']['name']}"
        name = getattr(self.pattern, "__name__", "pattern")
        # A student's own `react` must not be taken for the built-in one when it is loaded.
        return name if PATTERNS.get(name) is self.pattern else f"custom:{name}"

    @property
    def runs_user_code(self) -> bool:
        """False for a built-in pattern, unless one of its options may be a user's function."""
        return not is_built_in(self.pattern) or not _is_json(self.options)

    def start(self) -> Steps[Any]:
        """Call the pattern, and return its generator."""
        if self.missing or self.pattern is None:
            raise ValueError(
                Phrase(
                    "This run is open for viewing only. To go on, load it with {missing}.",
                    missing=", ".join(self.missing),
                )
            )
        name = self.pattern_name.removeprefix("custom:")
        options = self._options_for(self.pattern)
        try:
            inspect.signature(self.pattern).bind(self.task, self.tools, **options)
        except TypeError as error:
            problem = Phrase(
                "Run calls {name}(task, tools, **options), but: {error}.", name=name, error=error
            )
            hints = dict.fromkeys(hint for name, hint in _HINTS.items() if name in options)
            raise PatternError(join_phrases([problem, *hints])) from None
        with watchdog(BUSY_SECONDS):  # a function with no `yield` at all runs here and now
            steps = self.pattern(self.task, list(self.tools), **options)
        if not inspect.isgenerator(steps):
            raise PatternError(
                Phrase(
                    "{name} has no `yield`, so it cannot be stepped. A pattern is a generator: "
                    "write `reply = yield Ask(...)`, or `return (yield from other_pattern(...))`.",
                    name=name,
                )
            )
        return with_typed_answer(steps, self.task, self.output_type) if self.output_type else steps

    def _options_for(self, pattern: Pattern) -> Json:
        """Copy the options. An `output_type` becomes words in the pattern's system prompt."""
        options = _copied(self.options)
        if not self.output_type:
            return options
        parameters = inspect.signature(pattern).parameters
        if "output_type" not in parameters:
            del options["output_type"]
            if parameter := parameters.get("system_prompt"):
                default = "" if parameter.default is parameter.empty else parameter.default
                parts = [options.get("system_prompt", default), describe_fields(self.output_type)]
                options["system_prompt"] = "\n\n".join(filter(None, parts))
        return options

    def to_saved(self, model: str, entries: list[Event]) -> SavedRun:
        options = {name: value for name, value in self.options.items() if _is_json(value)}
        unsaved = [name for name in self.options if name not in options]
        tools = [{"name": tool.name, "builtin": builtin_name(tool)} for tool in self.tools]
        if self.saved and self.missing:
            unsaved, tools = self.saved.unsaved_options, self.saved.tools
        return SavedRun(
            self.pattern_name, self.task, options, unsaved, tools, model, self.state, entries
        )


def find_pattern(pattern: Pattern | str) -> Pattern:
    if callable(pattern):
        return pattern
    if not isinstance(pattern, str):
        raise PatternError(Phrase("Pass the pattern itself, without calling it: Run(react, task)."))
    if found := PATTERNS.get(pattern.replace("-", "_")):
        return found
    names = ", ".join(name.replace("_", "-") for name in PATTERNS)
    raise ValueError(
        Phrase(
            "There is no pattern named {name}. The patterns are: {names}.",
            name=repr(pattern),
            names=names,
        )
    )


def flow_if_named(pattern: Pattern | Flow | str) -> Pattern | Flow | str:
    if isinstance(pattern, str) and pattern.startswith(FLOW):
        return Flow.load(pattern.removeprefix(FLOW))
    return pattern


def _for_flow(flow: Flow, task: str, options: Json) -> tuple[str, Json]:
    """Return a flow's title and options. The task becomes its input `task`, if it has one."""
    inputs = flow.checked_inputs(options.get("inputs"))
    if task.strip() and "task" in flow.inputs:
        inputs = {"task": task} | inputs
    title = str((flow.inputs | inputs).get("task") or "").strip() or task.strip()
    title = title or flow.description or flow.name
    return title, options | {"flow": flow.to_dict(), "inputs": inputs}


def _listed(tools: Tools) -> list[Tool]:
    if callable(tools):
        raise TypeError(
            Phrase("Put the tools in a list, even if there is only one: tools=[calculator].")
        )
    return list(Registry(tools))


def _copied(options: Json) -> Json:
    """Copy the options, so that a replay starts from the same values whoever has changed them."""
    return {name: hide_keys(deepcopy(v)) if _is_json(v) else v for name, v in options.items()}


def _is_json(value: Any) -> bool:
    try:
        json.dumps(value)
    except (TypeError, ValueError):
        return False
    return True
