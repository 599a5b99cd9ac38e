"""The runs of `agentkit open`: the file that all tabs share, and each tab's place in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.logs import Label, Labels, LoggedRun

RUNS_PER_PAGE = 250


class OpenedFile:
    def __init__(self, name: str, runs: Sequence[LoggedRun], problems: Sequence[str] = ()) -> None:
        self.name = name
        self.runs = runs
        self.problems = problems  # a message for each part of the file that could not be read
        self.labels = Labels(runs)

    def run_with(self, key: str) -> LoggedRun:
        """Find the run that a press names. A number could mean another run after a restart."""
        for run in self.runs:
            if run.key == key:
                return run
        raise ValueError(Phrase("That run is not here any more."))


@dataclass
class Browsing:
    """Which of the file's runs a tab shows, and which it lists."""

    file: OpenedFile
    current: LoggedRun
    is_untouched: bool = True  # the whole run is shown, and Step goes to its first event
    is_drawer_raised: bool = False  # a phone shows the drawer only while this is true
    passed: bool | None = None  # list only the runs that passed, or only those that failed
    label: str | None = None  # list only the runs with this label; "" means those with none
    page: int = 0  # of the list, if it is very long

    def go_to(self, run: LoggedRun) -> None:
        self.current = run
        self.is_untouched = True
        self.is_drawer_raised = False
        if run in (listed := self.listed()):
            self.page = listed.index(run) // RUNS_PER_PAGE

    def labels(self) -> dict[LoggedRun, Label]:
        """Return the labels. If they cannot be read, the page says so and still shows the runs."""
        try:
            return self.file.labels.all()
        except FileError:
            return {}

    def label_of(self, run: LoggedRun) -> Label:
        return self.labels().get(run, Label())

    def label_counts(self) -> Counter[str]:
        return Counter(label.text for label in self.labels().values() if label.text)

    def listed(self) -> list[LoggedRun]:
        labels = self.labels()
        return [
            run
            for run in self.file.runs
            if self.passed in (None, run.passed)
            and self.label in (None, labels.get(run, Label()).text)
        ]

    def next_run(self) -> LoggedRun | None:
        return next((run for run in self.listed() if run.number > self.current.number), None)

    def previous_run(self) -> LoggedRun | None:
        earlier = [run for run in self.listed() if run.number < self.current.number]
        return earlier[-1] if earlier else None
