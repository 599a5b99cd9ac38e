"""The runs that a person has made, and which of them are in view."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from secrets import token_hex

from agentkit.core import Event
from agentkit.run import Run

MAX_RUNS = 40


@dataclass(eq=False)
class ListedRun:
    run: Run
    name: str  # in English: how it came about, or its pattern
    key: str = field(default_factory=lambda: token_hex(4))  # two runs may ask with the same id
    number: int = 0  # from 0; it stays when others are removed
    seq: int = 0  # the event at which it left another run
    detail: str = ""  # that tells it from the others; by default its task

    @property
    def has_own_work(self) -> bool:
        """False if an example's recordings could play it all again."""
        log = self.run.log
        is_changed = log.of_kind("decision") or any("edited" in e.fields for e in log.events)
        is_own = self.seq or self.detail or self.run.recipe.history or self.run.recipe.saved
        return bool(is_changed or is_own or any(r.source != "recorded" for r in log.replies))


class RunList:
    def __init__(self, run: Run, name: str) -> None:
        self.kept = [ListedRun(run, name)]
        self.main = self.kept[0]
        self.beside: ListedRun | None = None
        self.run = run  # the main one; or after Back, a rewound copy of it
        self.on_add: Callable[[Run], None] = lambda run: None
        self._numbers = count(1)

    def add(self, run: Run, name: str, seq: int = 0, detail: str = "") -> ListedRun:
        if len(self.kept) >= MAX_RUNS:
            spare = [
                k for k in self.kept if not k.has_own_work and k not in (self.main, self.beside)
            ]
            if not spare:
                raise ValueError(f"{MAX_RUNS} runs are the most. Remove some, under Keep.")
            self.remove(spare[0])
        self.on_add(run)
        kept = ListedRun(run, name, number=next(self._numbers), seq=seq, detail=detail)
        self.kept = [*self.kept, kept]  # a new list, since other threads draw the old one
        return kept

    def remove(self, kept: ListedRun) -> None:
        """One must be left."""
        kept.run.stop()
        others = [each for each in self.kept if each is not kept]
        if kept in (self.main, self.beside):
            self.show(self.beside or others[-1] if kept is self.main else self.main)
        self.kept = others

    def drop_replays_of(self, kept: ListedRun) -> None:
        """An example that is played five times is listed once."""
        name, task = kept.run.recipe.pattern_name, kept.run.task
        for each in self.kept:
            is_same = (each.run.recipe.pattern_name, each.run.task) == (name, task)
            if is_same and each is not kept and not each.has_own_work:
                self.remove(each)

    def show(self, main: ListedRun, beside: ListedRun | None = None) -> None:
        self.main, self.run, self.beside = main, main.run, None if beside is main else beside

    def numbered(self, number: int) -> ListedRun:
        if not (found := [kept for kept in self.kept if kept.number == number]):
            raise ValueError("That run is not here any more.")
        return found[0]

    def on_side(self, side: int) -> Run:
        """0 is the main run, and 1 the one beside it, if that is still there."""
        return self.beside.run if side and self.beside else self.run

    def look_at(self, seq: int) -> None:
        """Only looks: stepping on shows the same events again, and runs nothing twice."""
        whole = self.main.run
        then = whole if seq >= len(whole.events) else whole.rewind(max(0, seq))
        if whole is self.main.run:  # unless another was opened meanwhile
            self.run = then

    @property
    def is_looking_back(self) -> bool:
        return self.run is not self.main.run

    @property
    def in_view(self) -> list[Run]:
        beside = self.beside
        return [self.run, beside.run] if beside else [self.run]

    @property
    def asking(self) -> Run:
        """The run that the approval buttons and the like are for."""
        runs = [self.run] if self.is_looking_back else self.in_view
        waiting = [run for run in runs if run.pending or run.prompts]
        return [*waiting, *(run for run in runs if run.status == "failed"), self.run][0]

    @property
    def questions(self) -> dict[str, Event]:
        """The calls that wait on show, each under a name that no other run's question has."""
        run = self.asking
        kept = self.beside if self.beside and self.beside.run is run else self.main
        return {f"{call.id}@{kept.key}": call for call in run.pending}
