"""The runs that a user has made, and which of them are in view."""

from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex

from agentkit.core import Event, Phrase, assistant
from agentkit.run import Run


@dataclass(frozen=True)
class Room:
    """How much one list of runs may hold."""

    runs: int = 40
    chars: int | None = None  # of all the runs together, as they would be saved


@dataclass(eq=False)
class ListedRun:
    """A run, with what the list of runs shows about it."""

    run: Run
    name: str  # how it was made, such as Phrase("Fork"), or the title of its pattern
    key: str = field(default_factory=lambda: token_hex(4))  # calls in two runs may share an id
    number: int = 0  # counts from 0, and does not change when other runs are removed
    seq: int = 0  # the event at which it was forked from another run
    detail: str = ""  # tells it apart from the other runs; by default its task is shown
    is_imported: bool = False  # it came from a file or from another person, or is a fork of that
    is_awaited: bool = False  # a class has voted on its next event, so it must not be dropped

    @property
    def chars(self) -> int:
        return len(self.run.recipe.to_saved("", list(self.run.log.entries)).to_text())

    @property
    def has_own_work(self) -> bool:
        """False if an example's recordings could play the whole run again."""
        log, recipe = self.run.log, self.run.recipe
        if self.is_awaited or self.seq or self.detail or recipe.history or recipe.saved:
            return True
        if log.of_kind("decision") or any("edited" in event.fields for event in log.events):
            return True
        return any(reply.source != "recorded" for reply in log.replies)


class RunList:
    """One run is the main one, and a second may be shown beside it."""

    def __init__(self, run: Run, name: str) -> None:
        self.room = Room()
        self.main = ListedRun(run, name, is_imported=run.recipe.saved is not None)
        self.beside: ListedRun | None = None
        self.runs = [self.main]
        self.run = run  # the main run or, after Back, a rewound copy of it
        self.on_add: Callable[[Run], None] = lambda run: None
        self.next_number = 1

    def add(self, run: Run, name: str, seq: int = 0, detail: str = "") -> ListedRun:
        self.make_room(new_runs=1)
        self.on_add(run)
        listed = ListedRun(run, name, number=self.next_number, seq=seq, detail=detail)
        self.next_number += 1
        relative = next((other for other in self.runs if other.run.recipe is run.recipe), None)
        listed.is_imported = relative.is_imported if relative else run.recipe.saved is not None
        self.runs = [*self.runs, listed]  # a new list, since other threads may be drawing the old
        return listed

    def make_room(self, new_runs: int = 0) -> None:
        """If the list is full, drop runs that recordings can play again, or else raise an error."""
        out_of_view = [listed for listed in self.runs if listed not in (self.main, self.beside)]
        replays = (listed for listed in out_of_view if not listed.has_own_work)
        while problem := self._lack_of_room(new_runs):
            replay = next(replays, None)
            if not replay:
                raise ValueError(problem)
            self.remove(replay)

    def _lack_of_room(self, new_runs: int) -> str:
        if len(self.runs) + new_runs > self.room.runs:
            template = Phrase("You can have at most {count} runs. Remove some, under Keep.")
            return Phrase(template, count=self.room.runs)
        if self.room.chars and sum(listed.chars for listed in self.runs) > self.room.chars:
            return Phrase("Your runs fill the room that you have here. Remove some, under Keep.")
        return ""

    def remove(self, listed: ListedRun) -> None:
        """Stop a run and take it off the list. It must not be the only run."""
        listed.run.stop()
        others = [other for other in self.runs if other is not listed]
        if listed is self.main:
            self.show(self.beside or others[-1])
        elif listed is self.beside:
            self.show(self.main)
        self.runs = others

    def drop_replays_of(self, listed: ListedRun) -> None:
        """Remove other runs of the same example, so that it is listed only once."""
        example = (listed.run.recipe.pattern_name, listed.run.task)
        for other in self.runs:
            is_same_example = (other.run.recipe.pattern_name, other.run.task) == example
            is_needed = other is listed or other.has_own_work or self._is_parent(other.run)
            if is_same_example and not is_needed:
                self.remove(other)

    def _is_parent(self, run: Run) -> bool:
        """Say whether a fork or a follow-up of this run is in the list."""
        for listed in self.runs:
            recipe = listed.run.recipe
            is_fork = listed.run is not run and recipe is run.recipe
            if is_fork or (run.answer is not None and assistant(run.answer) in recipe.history):
                return True
        return False

    def show(self, main: ListedRun, beside: ListedRun | None = None) -> None:
        self.main = main
        self.run = main.run
        self.beside = None if beside is main else beside

    def numbered(self, number: int) -> ListedRun:
        for listed in self.runs:
            if listed.number == number:
                return listed
        raise ValueError(Phrase("That run is not here any more."))

    def on_side(self, side: int) -> Run:
        """Return the main run for side 0, and for side 1 the run beside it, if there is one."""
        return self.beside.run if side and self.beside else self.run

    def look_at(self, seq: int) -> None:
        """Show the main run as it was after this event.

        The run itself does not change. Stepping on shows the same events, and runs nothing twice.
        """
        whole = self.main.run
        shown = whole if seq >= len(whole.events) else whole.rewind(max(0, seq))
        if whole is self.main.run:  # another run may have been opened meanwhile
            self.run = shown

    @property
    def is_looking_back(self) -> bool:
        return self.run is not self.main.run

    @property
    def in_view(self) -> list[Run]:
        beside = self.beside
        return [self.run, beside.run] if beside else [self.run]

    @property
    def asking(self) -> Run:
        """The run in view that needs the user, on which buttons such as Approve act."""
        runs = [self.run] if self.is_looking_back else self.in_view
        for run in runs:
            if run.pending or run.prompts:
                return run
        for run in runs:
            if run.status == "failed":
                return run
        return next((run for run in runs if run.status != "done"), self.run)

    @property
    def questions(self) -> dict[str, Event]:
        """The calls that wait for a decision, under names that are unique among all the runs."""
        return {self._unique_name(call): call for call in self.asking.pending}

    @property
    def prompt(self) -> str:
        """A unique name for the prompt that waits for the user's reply, if there is one."""
        return next(map(self._unique_name, self.asking.prompts), "")

    @property
    def listed_asking(self) -> ListedRun:
        beside = self.beside
        return beside if beside and beside.run is self.asking else self.main

    def _unique_name(self, question: Event) -> str:
        return f"{question.id}@{self.listed_asking.key}"
