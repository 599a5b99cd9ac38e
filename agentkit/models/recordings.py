"""The file in which recorded replies are kept. docs/recording.md describes its format."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

from agentkit.core import Ask, Json, ModelError, Reply
from agentkit.core.phrase import Phrase, message_of
from agentkit.host.atomic import write_atomically
from agentkit.host.keys import hide_keys
from agentkit.host.textfiles import FileError, read_text
from agentkit.storage.replies import Packer, Unpacker, digest

MAX_BYTES = 100_000_000
SHIPPED = Path(__file__).with_name("recordings.json")  # for the page's examples and the manual


class BadRecordings(FileError, ModelError):
    """The file cannot be played. During a run, this counts as a failure of the model."""

    def __init__(self, message: str) -> None:
        ModelError.__init__(self, message)


class NotRecordings(BadRecordings):
    """The file belongs to some other program."""


class Recordings:
    """Replies by the fingerprints of their requests. A repeated request may have several."""

    def __init__(self, replies: Iterable[Reply] = (), stamps: Iterable[Json] = ()) -> None:
        self.replies: dict[str, Reply] = {}
        self.stamps = list(stamps)  # the name and chat template of each model that replied
        for reply in replies:
            self.add(reply)

    def add(self, reply: Reply) -> None:
        keys = (_key(reply.request, number) for number in count(1))
        self.replies[next(key for key in keys if key not in self.replies)] = reply

    def find(self, request: Ask, number: int = 1) -> Reply | None:
        """Return the first reply to this request or, with a number, a later one."""
        return self.replies.get(_key(request, number))

    @property
    def requests(self) -> list[Ask]:
        return [reply.request for reply in self.replies.values()]

    @classmethod
    def read(cls, path: Path) -> "Recordings":
        try:
            text = read_text(path, MAX_BYTES)
        except FileError as error:
            raise BadRecordings(message_of(error)) from None
        if '"seal"' not in text:
            raise NotRecordings(Phrase("{name} was not made by `agentkit record`.", name=path.name))
        try:
            tables = json.loads(text)
            if tables.pop("seal") != digest(tables):
                raise BadRecordings(
                    Phrase(
                        "{name} has been edited. Restore it, or record it again.", name=path.name
                    )
                )
            unpacker = Unpacker(tables["messages"], tables["settings"])
            replies = [unpacker.unpack(reply) for _, reply in sorted(tables["replies"].items())]
            return cls(replies, tables.get("stamps", {}).values())
        except BadRecordings:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise BadRecordings(
                Phrase("{name} is damaged. Restore it, or record it again.", name=path.name)
            ) from None

    def write(self, path: Path) -> None:
        write_atomically(path, self.to_text())

    def to_text(self) -> str:
        packer = Packer()
        replies = {key: packer.pack(reply) for key, reply in sorted(self.replies.items())}
        tables: Json = {"stamps": {digest(stamp): stamp for stamp in self.stamps}}
        tables |= {"replies": replies, "messages": packer.messages, "settings": packer.settings}
        tables = hide_keys(tables)
        # Each entry has a line of its own, so that a change is easy to read in a diff.
        sections = [f'"seal": "{digest(tables)}"']
        for name, table in tables.items():
            rows = (
                f'"{key}": {json.dumps(table[key], ensure_ascii=False)}' for key in sorted(table)
            )
            sections.append(f'"{name}": {{\n' + ",\n".join(rows) + "\n}")
        return "{\n" + ",\n".join(sections) + "\n}\n"


def _key(request: Ask, number: int) -> str:
    # With its zeros, the number sorts correctly, so the file keeps the replies in their order.
    return request.fingerprint if number == 1 else f"{request.fingerprint}#{number:05}"


def as_recorded(reply: Reply) -> Reply:
    """Label a live model's reply as recorded. A script's or a person's keeps its own label."""
    return replace(reply, source="recorded") if reply.source == "live" else reply


@cache
def shipped() -> Recordings:
    return Recordings.read(SHIPPED)
