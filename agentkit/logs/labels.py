"""The labels that a person gives to runs. Each is on disk before the call that sets it returns.

They are kept in the data folder, under a checksum of the run. So a log is never changed, may be in
a read-only folder, and keeps its labels when it is moved. SQLite lets two programs share them.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.logs.logged_run import LoggedRun
from agentkit.run.log_edits import event_at
from agentkit.settings import Settings
from agentkit.views import wording
from agentkit.views.markup import printable
from agentkit.views.spreadsheet import as_csv

MAX_LABEL_CHARS = 200
_TABLE = """CREATE TABLE IF NOT EXISTS labels (
    run TEXT PRIMARY KEY, step INTEGER, text TEXT NOT NULL, file TEXT NOT NULL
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
        """Return each run that has a label, with that label."""
        stored = self._read()
        return {run: stored[run.key] for run in self.runs if run.key in stored}

    def mark(self, run: LoggedRun, step: int) -> None:
        """Mark the step at which a run went wrong. The run keeps its label's text."""
        event_at(run.run.log, step)  # this refuses a number that the run does not have
        self._store(run, self._read().get(run.key, Label())._replace(step=step))

    def describe(self, run: LoggedRun, text: str) -> None:
        """Say what went wrong in a run. The run keeps its marked step."""
        text = " ".join(printable(text).split())
        if len(text) > MAX_LABEL_CHARS:
            raise ValueError(
                Phrase("A label may have at most {limit} characters.", limit=MAX_LABEL_CHARS)
            )
        self._store(run, self._read().get(run.key, Label())._replace(text=text))

    def remove(self, run: LoggedRun) -> None:
        if run.key in self._read():
            self._store(run, Label())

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

    def _read(self) -> dict[str, Label]:
        """Read the labels afresh, by their runs' keys. Another program may have changed them."""
        if not self.path.exists():
            return {}
        with self._database() as database:
            rows = database.execute("SELECT run, step, text, file FROM labels").fetchall()
        if self._earlier_keys is None:
            self._earlier_keys = self._find_grown_runs({key: file for key, _, _, file in rows})
        stored = {key: Label(step, text) for key, step, text, _ in rows}
        inherited = {key: stored[old] for key, old in self._earlier_keys.items() if old in stored}
        return inherited | stored

    def _store(self, run: LoggedRun, label: Label) -> None:
        earlier_key = (self._earlier_keys or {}).get(run.key)
        with self._database() as database:
            database.execute("DELETE FROM labels WHERE run IN (?, ?)", (run.key, earlier_key))
            if label != Label():
                row = (run.key, label.step, label.text, _file_of(run))
                database.execute("INSERT INTO labels VALUES (?, ?, ?, ?)", row)

    def _find_grown_runs(self, files: dict[str, str]) -> dict[str, str]:
        """Return the earlier key of each run that has gone on since it was labelled.

        `files` has the file of each stored key. The run must be in that file, and be the only one
        there that begins with all of the labelled run.
        """
        keys = {run.key for run in self.runs}
        continuations = defaultdict(list)
        for run in self.runs:
            for checksum in run.checksums[1:-1]:
                key = f"{checksum}-{run.copy}"
                if key in files and key not in keys and files[key] == _file_of(run):
                    continuations[key].append(run)
        return {runs[0].key: key for key, runs in continuations.items() if len(runs) == 1}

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
