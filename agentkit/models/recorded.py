"""Real replies of a real model, recorded once and looked up by the request that drew them."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from agentkit.core import Ask, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.storage.atomic import write_atomically
from agentkit.storage.replies import Packer, Unpacker, digest

SHIPPED = Path(__file__).with_name("recordings.json")


class Recordings:
    def __init__(self, replies: Iterable[Reply] = ()) -> None:
        self.replies = {reply.request.fingerprint: reply for reply in replies}

    def find(self, request: Ask) -> Reply | None:
        return self.replies.get(request.fingerprint)

    @classmethod
    def read(cls, path: Path) -> "Recordings":
        tables = json.loads(path.read_bytes())
        if tables.pop("seal") != digest(tables):
            raise ModelError(f"{path.name} has been edited. Restore it, or record it again.")
        unpacker = Unpacker(tables["messages"], tables["settings"])
        return cls(unpacker.unpack(reply) for reply in tables["replies"].values())

    def write(self, path: Path) -> None:
        packer = Packer()
        replies = {key: packer.pack(reply) for key, reply in sorted(self.replies.items())}
        tables = {"replies": replies, "messages": packer.messages, "settings": packer.settings}
        # One entry a line, so that a change to the recordings reads well in a diff.
        sections = [f'"seal": "{digest(tables)}"']
        for name, table in tables.items():
            rows = (
                f'"{key}": {json.dumps(table[key], ensure_ascii=False)}' for key in sorted(table)
            )
            sections.append(f'"{name}": {{\n' + ",\n".join(rows) + "\n}")
        write_atomically(path, "{\n" + ",\n".join(sections) + "\n}\n")


@cache
def shipped() -> Recordings:
    return Recordings.read(SHIPPED)


class Recorded:
    """Answers only the very requests that were recorded. It never makes a reply up."""

    live = False

    def __init__(self, recordings: Recordings | None = None) -> None:
        self._recordings = recordings

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        if reply := (self._recordings or shipped()).find(request):
            return replace(reply, source="recorded")
        raise ModelError(
            "There is no recording for this request. Go on with a live model, "
            '"local" or "remote", or with "you" to write the reply yourself.',
            "no_recording",
        )
