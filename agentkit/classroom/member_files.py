"""One person's work on disk: a file for each run, and an index with everything else.

A step rewrites only the file of its own run, so its cost does not grow with the class.
"""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Protocol

from pydantic import TypeAdapter

from agentkit.classroom.members import Choices, Member
from agentkit.core import Phrase
from agentkit.core.phrase import message_of
from agentkit.host.atomic import retry_while_locked, write_atomically
from agentkit.host.keys import hide_keys
from agentkit.host.textfiles import FileError
from agentkit.host.user_files import make_backup
from agentkit.player.run_list import ListedRun
from agentkit.run import Run
from agentkit.storage.saved_run import SavedRun

INDEX = "index.json"


@dataclass(frozen=True)
class Origin:
    """What the saved format does not say about one of the teacher's runs."""

    model: str = ""  # "local", or "recorded" if its key was only in memory; else the default
    student: int = 0  # the number of the student whose run this is a copy of


class RunOpener(Protocol):
    """Gives a saved run its owner's pattern, tools, memory and model back."""

    def origin_of(self, run: Run, owner: Member) -> Origin: ...

    def reopen(self, saved: SavedRun, owner: Member, origin: Origin) -> Run: ...


@dataclass
class IndexedRun:
    key: str  # as in `ListedRun`; it is also the name of the run's file
    name: str = "Loaded"
    seq: int = 0
    detail: str = ""
    origin: Origin = field(default_factory=Origin)
    family: str = ""  # the key of the first run with the same recipe, which its forks share
    number: int | None = None
    is_imported: bool = True


@dataclass
class Index:
    """The names of these fields, and of those within them, are part of the class's format."""

    runs: list[IndexedRun] = field(default_factory=list)
    in_view: list[str] = field(default_factory=list)  # the main run, and the one beside it
    looking_at: int | None = None  # the event on show, after Back
    is_blank: bool = True
    typed_tasks: list[str] = field(default_factory=list)
    choices: Choices | None = None
    is_alone: bool = False
    is_stuck: bool = False


class Version(NamedTuple):
    """This changes whenever a run does, because a log only ever grows."""

    entries: int
    model: object


class MemberFiles:
    def __init__(self, member: Member, folder: Path, opener: RunOpener) -> None:
        self._member = member
        self._folder = folder
        self._opener = opener
        self._lock = Lock()
        self._index = Index()  # as it is on disk
        self._versions: dict[str, Version] = {}  # of the runs on disk, by their keys
        self._origins: dict[str, Origin] = {}
        self._refusals: dict[str, str] = {}  # why a run does not fit the saved format
        member.workspace.on_add = self._save_during_steps

    # Writing. Other threads change the work meanwhile, so each part of it is read only once.

    @property
    def is_out_of_date(self) -> bool:
        """Whether `save` has anything to write. This is cheap, and does not touch the disk."""
        runs = self._runs()
        return any(map(self._has_changed, runs)) or self._index_of(runs) != self._index

    def save(self) -> None:
        """Write what has changed. If that fails, the class goes on and the owner is told."""
        with self._lock:
            runs = self._runs()
            try:
                for listed in filter(self._has_changed, runs):
                    self._write_run(listed)
                self._write_index(self._index_of(runs))  # last, so that it names no missing file
            except OSError as error:
                self._member.save_problem = error.strerror or message_of(error)
            else:
                self._member.save_problem = next(iter(self._refusals.values()), "")

    def _save_during_steps(self, run: Run) -> None:
        """Save before a tool runs and after a live reply, so that a crash repeats neither."""

        def save_if_costly() -> None:
            entry = run.log.entries[-1]
            is_live_reply = entry.kind == "reply" and entry.reply and entry.reply.source == "live"
            if is_live_reply or entry.kind == "started":
                self.save()

        run.log.save = save_if_costly

    def _runs(self) -> list[ListedRun]:
        player = self._member.workspace.player
        return player.run_list.runs if player else []

    def _has_changed(self, listed: ListedRun) -> bool:
        return self._versions.get(listed.key) != _version_of(listed.run)

    def _write_run(self, listed: ListedRun) -> None:
        version = _version_of(listed.run)
        try:
            write_atomically(self._path_of(listed.key), listed.run.to_saved().to_text())
            self._refusals.pop(listed.key, None)
        except FileError as error:  # this must not keep the other runs from being saved
            self._refusals[listed.key] = message_of(error)
        self._origins[listed.key] = self._opener.origin_of(listed.run, self._member)
        self._versions[listed.key] = version

    def _write_index(self, index: Index) -> None:
        if index == self._index:
            return
        write_index(self._folder, index)
        self._index = index
        for key in self._versions.keys() - {run.key for run in index.runs}:  # removed runs
            self._path_of(key).unlink(missing_ok=True)
            del self._versions[key], self._origins[key]
            self._refusals.pop(key, None)

    def _index_of(self, runs: list[ListedRun]) -> Index:
        member = self._member
        index = Index(
            is_blank=member.workspace.is_blank,
            typed_tasks=member.workspace.typed_tasks,
            choices=member.choices,
            is_alone=member.is_alone,
            is_stuck=member.is_stuck,
        )
        families: dict[int, str] = {}
        for listed in runs:
            family = families.setdefault(id(listed.run.recipe), listed.key)
            origin = self._origins.get(listed.key, Origin())
            index.runs.append(
                IndexedRun(
                    listed.key,
                    listed.name,
                    listed.seq,
                    listed.detail,
                    origin,
                    family,
                    listed.number,
                    listed.is_imported,
                )
            )
        if player := member.workspace.player:
            run_list = player.run_list
            index.in_view = [listed.key for listed in (run_list.main, run_list.beside) if listed]
            if run_list.is_looking_back:
                index.looking_at = len(run_list.run.events)
        return index

    def _path_of(self, key: str) -> Path:
        return run_path(self._folder, key)

    # Reading

    def restore(self) -> list[Path]:
        """Give the member their work back, and return the files that could not be read."""
        damaged = []
        try:
            index = self._read_index()
        except (OSError, ValueError, RecursionError):
            damaged.append(self._folder / INDEX)
            with suppress(OSError):  # the next save writes a new index in its place
                damaged = [make_backup(self._folder / INDEX)]
            index = self._index_from_run_files()

        restored: dict[str, ListedRun] = {}
        for indexed in index.runs:
            try:
                restored[indexed.key] = self._restore_run(indexed, restored.get(indexed.family))
            except Exception:  # whatever is wrong with one run, it must not cost the others
                damaged.append(self._path_of(indexed.key))
        self._restore_view(index, restored)
        self._index = index
        if damaged:
            self._member.restore_problem = Phrase(
                "Some of your earlier work could not be read. Files affected: {count}.",
                count=len(damaged),
            )
        return damaged

    def _read_index(self) -> Index:
        path = self._folder / INDEX
        if not path.exists():
            return Index()
        return _INDEX_READER.validate_python(json.loads(retry_while_locked(path.read_bytes)))

    def _index_from_run_files(self) -> Index:
        paths = sorted(self._folder.glob("run-*.json"), key=lambda path: path.stat().st_mtime)
        return Index([IndexedRun(path.stem.removeprefix("run-")) for path in paths])

    def _restore_run(self, indexed: IndexedRun, relative: ListedRun | None) -> ListedRun:
        saved = SavedRun.read(self._path_of(indexed.key))
        run = self._opener.reopen(saved, self._member, indexed.origin)
        if relative:
            run.recipe = relative.run.recipe
        name = Phrase(indexed.name)  # one of our own labels, such as "Fork"
        workspace = self._member.workspace
        if workspace.player:
            listed = workspace.player.run_list.add(run, name, indexed.seq, indexed.detail)
        else:
            workspace.open(run, name, indexed.seq, indexed.detail)
            [listed] = self._runs()
        listed.key = indexed.key
        listed.is_imported = indexed.is_imported
        if workspace.player and indexed.number is not None:
            listed.number = indexed.number
            workspace.player.run_list.next_number = indexed.number + 1
        self._origins[listed.key] = indexed.origin
        self._versions[listed.key] = _version_of(run)
        return listed

    def _restore_view(self, index: Index, restored: dict[str, ListedRun]) -> None:
        member = self._member
        member.choices = index.choices
        member.is_alone = index.is_alone
        member.is_stuck = index.is_stuck
        member.workspace.typed_tasks = index.typed_tasks
        member.workspace.is_blank = True
        player = member.workspace.player
        if player and index.in_view and index.in_view[0] in restored:
            player.run_list.show(*(restored[key] for key in index.in_view[:2] if key in restored))
            if index.looking_at is not None:
                player.run_list.look_at(index.looking_at)
            member.workspace.is_blank = index.is_blank


_INDEX_READER = TypeAdapter(Index)


def write_index(folder: Path, index: Index) -> None:
    write_atomically(folder / INDEX, json.dumps(hide_keys(asdict(index))))


def run_path(folder: Path, key: str) -> Path:
    return folder / f"run-{key}.json"


def _version_of(run: Run) -> Version:
    return Version(len(run.log.entries), run.model)
