"""Find the runs in a file. It may hold one or many, as saved runs or as chat messages."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from agentkit.core import Json, Phrase
from agentkit.host.textfiles import FileError
from agentkit.logs.json_files import Report, files_at, values_in
from agentkit.logs.logged_run import LoggedRun
from agentkit.logs.messages import chat_messages
from agentkit.settings import Settings
from agentkit.storage.saved_run import FORMAT, SavedRun

MESSAGE_FIELDS = ("messages", "traj")  # tau-bench uses the second
CONVERSATION_IDS = ("conversation_id", "session_id", "thread_id")
RUN_FIELDS = ("task_id", "trial", "reward")
_SAVED_RUN_TABLES = ("log", "replies", "messages", "settings")

Item = tuple[Any, str]  # a JSON value, and where it is in its file


def _refuse(problem: FileError) -> NoReturn:
    raise problem


def read_logs(path: str | Path, on_problem: Report = _refuse) -> list[LoggedRun]:
    """Read the runs in a file or a folder, or raise a FileError that says what is missing.

    If you give `on_problem`, it is called with the error for each part that cannot be read, and
    the other parts are returned.
    """
    Settings()  # this learns which keys must be hidden
    path = Path(path).expanduser()
    problems: list[FileError] = []
    runs: list[LoggedRun] = []
    for file in files_at(path):
        try:
            for run in _runs_in(_lines_of(file, problems.append), file, problems.append):
                runs.append(run)
        except FileError as error:
            problems.append(error)
    if not runs:
        raise problems[0] if problems else FileError(Phrase("{name} holds no runs.", name=path))
    for problem in problems:
        on_problem(problem)
    if path.is_dir() and all(run.task_id is not None for run in runs):
        # An evaluation names its files by a hash. Shorter ids go first, so that 9 is before 10.
        runs.sort(key=lambda run: (len(str(run.task_id)), str(run.task_id), run.name))
    _number(runs)
    return runs


def _lines_of(file: Path, report: Report) -> Iterator[Item]:
    for value, line in values_in(file, report):
        yield value, Phrase("{name}, line {line}", name=file.name, line=line)


def _runs_in(items: Iterable[Item], file: Path, report: Report) -> Iterator[LoggedRun]:
    """Yield the runs among a file's lines or a list's items. Loose messages form a conversation."""
    conversations: dict[str, list[Json]] = defaultdict(list)
    for value, where in items:
        if isinstance(value, list):
            yield from _runs_in(_items_of(value, where), file, report)
        elif isinstance(value, dict) and "role" in value and not _message_field(value):
            identity = [_conversation_id(value), value.get("task_id"), value.get("trial")]
            conversations[str(identity)].append(value)
        else:
            yield from _try_to_read(value, where, file, report)
    for messages in conversations.values():
        record: Json = {"messages": messages}
        for message in messages:  # the last reward is the conversation's
            record |= {name: message[name] for name in RUN_FIELDS if name in message}
        if id := _conversation_id(messages[0]):
            record["id"] = id
        yield from _try_to_read(record, file.name, file, report)


def _items_of(values: list[Any], where: str) -> Iterator[Item]:
    for number, value in enumerate(values, 1):
        yield value, Phrase("{where}, item {number}", where=where, number=number)


def _conversation_id(message: Json) -> str:
    return next((str(message[name]) for name in CONVERSATION_IDS if name in message), "")


def _message_field(record: Json) -> str:
    return next((name for name in MESSAGE_FIELDS if isinstance(record.get(name), list)), "")


def _try_to_read(record: Any, where: str, file: Path, report: Report) -> list[LoggedRun]:
    try:
        return [_read(record, where, file)]
    except FileError as problem:
        report(problem)
        return []


def _read(record: Any, where: str, file: Path) -> LoggedRun:
    fields = record if isinstance(record, dict) else {}
    if fields.get("format") == FORMAT:
        saved = SavedRun.from_json(record, where)
        return LoggedRun(saved, _without(fields, *_SAVED_RUN_TABLES), file)
    if name := _message_field(fields):
        messages = chat_messages(fields[name], fields.get("system"), where)
        return LoggedRun(messages, _without(fields, name, "system"), file)
    raise FileError(
        Phrase(
            '{where}: this is not a saved run, a conversation with a list of "messages" (or '
            '"traj"), or a message with a "role". It has only: {found}.',
            where=where,
            found=(", ".join(fields) or repr(record))[:200],
        )
    )


def _without(record: Json, *names: str) -> Json:
    return {name: value for name, value in record.items() if name not in names}


def _number(runs: list[LoggedRun]) -> None:
    """Number the runs, and count the copies of each, so that two equal runs can be told apart."""
    copies = Counter[str]()
    for number, run in enumerate(runs, 1):
        copies[run.checksums[-1]] += 1
        run.number = number
        run.copy = copies[run.checksums[-1]]
