"""The patterns' examples, ready to be played. The built-in ones are recorded, and need no model."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from agentkit import patterns
from agentkit.core import Event, Json, Model, Phrase, Tool
from agentkit.flows import shipped
from agentkit.models import Person, Recorded
from agentkit.models.recorded import is_in_own_recordings
from agentkit.patterns.about import PATTERNS, About, about_of, is_built_in
from agentkit.run.recipe import Recipe
from agentkit.run.run import Run
from agentkit.storage.saved_run import SavedRun
from agentkit.toolsets import LESSON_TOOLS, tools_named

MAX_QUESTIONS = 2  # a model may ask again after each rejection, and each question has four answers
_has_usual_settings = WeakKeyDictionary[Run, bool]()  # a cache, since a page asks at every step


@dataclass(frozen=True)
class Example(patterns.Example):
    """An example with its pattern's name and tools. What it suggests is recorded too."""

    tools: Sequence[str | Tool] = LESSON_TOOLS
    pattern: str = ""

    @property
    def is_recorded(self) -> bool:
        return self.pattern in shipped.ABOUT or is_built_in(PATTERNS.get(self.pattern))

    def start(self, model: Model | str | None = "recorded") -> Run:
        return Run(self.pattern, self.task, tools_named(self.tools), model, **self.options)

    def edited(self, call: Event) -> Json:
        return {name: self.edit.get(name, value) for name, value in call.args.items()}

    def fork_point(self, run: Run) -> Event | None:
        events = (event for event in run.events if event.fields.get("tool") != "script")
        return next((event for event in events if event.kind == self.fork_at), None)

    def branches(self) -> Iterator[Run]:
        """Yield every run that the example's suggestions lead to, each played to its end."""
        runs = list(self.decided(self.start().finish()))
        yield from runs
        rival = find_example(self.rival, self.task)
        if rival is None:
            history = {name: value for name, value in self.options.items() if name == "history"}
            rival = replace(self, pattern=self.rival, options=history)
        rival_run = rival.start().finish()
        yield rival_run
        forks: list[Run] = []
        for run in runs:
            if self.what_if and (point := self.fork_point(run)):
                forks += self.decided(run.fork(point.seq, self.what_if).finish())
        yield from forks
        if self.follow_up:
            for run in [runs[0], rival_run, *forks]:
                if run.status == "done":
                    yield run.follow_up(self.follow_up).finish()

    def decided(self, run: Run, questions: int = 0) -> Iterator[Run]:
        """Yield the run as it ends after each decision that the page suggests."""
        if not run.pending or questions == MAX_QUESTIONS:
            yield run
            return
        call = run.pending[0]
        branches = [run.rewind(len(run.events)) for _ in range(4)]
        approved, edited, rejected, refused = branches
        approved.approve(call.id)
        edited.approve(call.id, self.edited(call))
        rejected.reject(call.id, self.rejection)
        refused.reject(call.id)  # with no reason
        for branch in branches:
            yield from self.decided(branch.finish(), questions + 1)


def catalogue() -> dict[str, About]:
    """Return the description of each registered pattern and built-in flow, by its name."""
    return {name: about_of(pattern) for name, pattern in PATTERNS.items()} | shipped.ABOUT


def examples_of(pattern: str) -> list[Example]:
    name = pattern.replace("-", "_")
    about = shipped.ABOUT.get(name) or about_of(name)
    default_tools = LESSON_TOOLS if about.tools is None else about.tools
    examples = []
    for example in about.examples:
        tools = default_tools if example.tools is None else example.tools
        examples.append(replace(Example(**vars(example)), pattern=name, tools=tools))
    return examples


def find_example(pattern: str, task: str) -> Example | None:
    return next((each for each in examples_of(pattern) if each.task == task.strip()), None)


def what_to_watch_for(run: Run) -> str:
    """Return the line of the example that a run plays, or "" if the line may not be true of it.

    A person's decisions on calls do not count as changes, so a line must not depend on them.
    """
    example = find_example(run.recipe.pattern_name, run.task)
    if not (example and example.watch_for):
        return ""
    if run.status == "failed" or isinstance(run.model, Person):
        return ""
    sources = {reply.source for reply in run.log.replies}
    if "person" in sources or any("edited" in event.fields for event in run.events):
        return ""
    was_recorded = example.is_recorded or is_in_own_recordings(run.task)
    if was_recorded and not (isinstance(run.model, Recorded) and sources <= {"recorded"}):
        return ""
    if run not in _has_usual_settings:
        _has_usual_settings[run] = _settings_of(run.recipe) == _settings_of(example.start().recipe)
    return Phrase(example.watch_for) if _has_usual_settings[run] else ""


def _settings_of(recipe: Recipe) -> str:
    """Describe a recipe's options, tools and state, in a form that saving does not change."""
    saved = recipe.to_saved("", [])
    tools = [tool.spec for tool in recipe.tools]
    return json.dumps([saved.options, saved.unsaved_options, tools, saved.state], sort_keys=True)


def unsaved_options(saved: SavedRun) -> Json:
    """Return the options of a saved example that a file cannot hold, such as its critic."""
    authors = {str(entry.fields.get("by")) for entry in saved.entries}
    first_turn = (saved.options.get("history") or [])[:1]  # a follow-up began with the example
    tasks = [saved.task.strip(), *(str(message.get("content")).strip() for message in first_turn)]
    same_task = [each for each in examples_of(saved.pattern) if each.task in tasks]
    found: Json = {}
    for name in saved.unsaved_options:
        for value in (each.options[name] for each in same_task if name in each.options):
            if name not in found or f"function: {getattr(value, '__name__', '')}" in authors:
                found[name] = value
    return found


EXAMPLES = [example for name in catalogue() for example in examples_of(name) if example.is_recorded]
