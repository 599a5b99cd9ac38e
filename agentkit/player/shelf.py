"""The runs that a person has made, and which of them are in view."""

from dataclasses import dataclass, field
from secrets import token_hex

from agentkit.core import Event
from agentkit.run import Run

MOST_RUNS = 40


@dataclass(eq=False)
class Kept:
    run: Run
    name: str  # in English: how it came about, or its pattern
    key: str = field(default_factory=lambda: token_hex(4))  # two runs may ask with the same id


class Shelf:
    def __init__(self, run: Run, name: str) -> None:
        self.kept = [Kept(run, name)]
        self.main = self.kept[0]
        self.beside: Kept | None = None
        self.run = run  # the main one; or after Back, a rewound copy of it

    def add(self, run: Run, name: str) -> Kept:
        if len(self.kept) >= MOST_RUNS:
            raise ValueError(f"{MOST_RUNS} runs are the most. Download those you want, and Reset.")
        self.kept.append(Kept(run, name))
        return self.kept[-1]

    def show(self, main: Kept, beside: Kept | None = None) -> None:
        self.main, self.run, self.beside = main, main.run, None if beside is main else beside

    def numbered(self, number: int) -> Kept:
        if number not in range(len(self.kept)):
            raise ValueError("That run is not here any more.")
        return self.kept[number]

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
