"""The labels that a person gives to runs. Each is on disk before the call that sets it returns.

They are kept in the data folder, under a checksum of the run. So a log is never changed, may be in
a read-only folder, and keeps its labels when it is moved. SQLite lets two programs share them.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.logs.logged_run import LoggedRun
from agentkit.settings import Settings
from agentkit.views import wording
from agentkit.views.markup import printable
from agentkit.views.spreadsheet import as_csv

MAX_LABEL_CHARS = 200
_TABLE = """CREATE TABLE IF NOT EXISTS labels (
    run TEXT PRIMARY KEY, step INTEGER, text TEXT NOT NULL,
    file TEXT NOT NULL, length INTEGER NOT NULL
)"""


class Label(NamedTuple):
    step: int | None = None  # the number of the event at which the run went wrong
    text: str = ""  # what went wrong, in the person's own words


class Labels:
    """The labels of some runs. A run has at most one."""

    def __init__(self, runs: Sequence[LoggedRun]) -> None:
        self.runs = runs
        self.path = Settings().home / "labels-1.db"  # the number is the version of the format
        self._earlier_keys: dict[str, str] | None = None

    def all(self) -> dict[LoggedRun, Label]:
        """Read the labels afresh, since another program may have changed them."""
        if not self.path.exists():
            return {}
        with self._database() as database:
            rows = database.execute("SELECT run, step, text, file, length FROM labels").fetchall()
        if self._earlier_keys is None:
            self._earlier_keys = self._find_grown_runs(rows)
        stored = {key: Label(step, text) for key, step, text, _, _ in rows}
        labels = {
            run: stored.get(run.key) or stored.get(self._earlier_keys.get(run.key, ""))
            for run in self.runs
        }
        return {run: label for run, label in labels.items() if label}

    def set(self, run: LoggedRun, label: Label) -> None:
        """Store a run's label in place of any earlier one. An empty label removes it."""
        text = " ".join(printable(label.text).split())
        if len(text) > MAX_LABEL_CHARS:
            raise ValueError(
                Phrase("A label may have at most {limit} characters.", limit=MAX_LABEL_CHARS)
            )
        self.all()  # this finds the label that the run had before it grew
        earlier_key = (self._earlier_keys or {}).get(run.key)
        with self._database() as database:
            database.execute("DELETE FROM labels WHERE run IN (?, ?)", (run.key, earlier_key))
            if label.step or text:
                row = (run.key, label.step, text, _file_of(run), len(run.parts))
                database.execute("INSERT INTO labels VALUES (?, ?, ?, ?, ?)", row)

    def counts(self) -> Counter[str]:
        return Counter(label.text for label in self.all().values() if label.text)

    def as_csv(self) -> str:
        """Return a row for each labelled run, with the marked step's own text."""
        header = ["run", "name", "task_id", "trial", "reward", "label", "step", "kind", "text"]
        rows: list[Sequence[object]] = [header]
        for run, label in self.all().items():
            step: list[object] = [None, None, None]
            if label.step:
                event = run.run.step(label.step)
                step = [label.step, event.kind, wording.body(event)]
            rows.append(
                [run.number, run.name, run.task_id, run.trial, run.reward, label.text, *step]
            )
        return as_csv(rows)

    def counts_as_csv(self) -> str:
        return as_csv([("label", "runs"), *self.counts().most_common()])

    def _find_grown_runs(self, rows: list[tuple[str, int, str, str, int]]) -> dict[str, str]:
        """Return the earlier key of each run that has gone on since it was labelled.

        The run must be in the same file, and be the only one that begins with all of the old run.
        """
        keys = {run.key for run in self.runs}
        files = {run: _file_of(run) for run in self.runs}
        earlier_keys = {}
        for key, _, _, file, length in sorted(rows, key=lambda row: row[-1]):
            if key in keys:
                continue
            in_file = [run for run in self.runs if files[run] == file]
            grown = [run for run in in_file if f"{run.checksum(length)}-1" == key]
            if len(grown) == 1:
                earlier_keys[grown[0].key] = key
        return earlier_keys

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """Open the database for one transaction."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute(_TABLE)
                yield database
        except (OSError, sqlite3.Error) as error:
            template = Phrase("Labels cannot be read or saved in {path}: {cause}.")
            raise FileError(Phrase(template, path=self.path, cause=error)) from None


def _file_of(run: LoggedRun) -> str:
    return printable(run.file.resolve())
