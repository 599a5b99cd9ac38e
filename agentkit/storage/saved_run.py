"""The file format of a saved run. docs/runs.md describes it."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from agentkit.core import Event, Json, Phrase
from agentkit.core.events import Place
from agentkit.host.keys import hide_keys
from agentkit.host.textfiles import FileError, decode, read_bytes
from agentkit.host.user_files import version_of
from agentkit.storage.checks import check_shape
from agentkit.storage.phrases import unpack_phrases
from agentkit.storage.replies import LogPacker, Unpacker

FORMAT = "agentkit-run"
VERSION = 1
MAX_BYTES = 100_000_000
_UNNAMED = Phrase("The run")
_HEADER_FIELDS = ("pattern", "task", "options", "unsaved_options", "tools", "model", "state")
_OPTIONAL_FIELDS = ("budget", "prices")


@dataclass
class SavedRun:
    """A run's log, and the names of what is needed to continue it. It holds no code."""

    pattern: str
    task: str
    options: Json
    unsaved_options: list[str]  # functions and the like, which must be passed again
    tools: list[Json]  # each has a `name`, and a `builtin` name if it is one of ours
    model: str  # only a model that costs nothing is named: "recorded" or "you"
    state: Json  # as it was at the start
    entries: list[Event]
    budget: Json = field(default_factory=dict)  # each limit by its name
    prices: dict[str, Json] = field(default_factory=dict)  # by a model's name
    # The file that the run was read from, if any, with its checksum.
    read_from: dict[Path, str] = field(default_factory=dict, compare=False)

    def to_json(self) -> Json:
        packer = LogPacker()
        log = [packer.pack_entry(entry) for entry in self.entries]
        header = {name: getattr(self, name) for name in _HEADER_FIELDS}
        header |= {name: getattr(self, name) for name in _OPTIONAL_FIELDS if getattr(self, name)}
        tables = {
            "replies": packer.replies,
            "messages": packer.messages,
            "settings": packer.settings,
        }
        return hide_keys({"format": FORMAT, "version": VERSION, **header, "log": log, **tables})

    def to_text(self) -> str:
        try:
            text = json.dumps(self.to_json(), ensure_ascii=False, indent=1) + "\n"
            check_shape(json.loads(text))  # never save a file that cannot be loaded
        except (TypeError, ValueError, RecursionError) as error:
            raise FileError(Phrase("This run cannot be saved: {cause}.", cause=error)) from None
        if len(text.encode("utf-8", "replace")) > MAX_BYTES:
            raise FileError(
                Phrase(
                    "This run is over the limit of {limit} MB for a saved run.",
                    limit=MAX_BYTES // 10**6,
                )
            )
        return text

    @classmethod
    def read(cls, path: Path) -> "SavedRun":
        content = read_bytes(path, MAX_BYTES, str(path))
        saved = cls.from_text(decode(content, str(path)), path.name)
        return replace(saved, read_from={path.resolve(): version_of(content)})

    @classmethod
    def from_text(cls, text: str, name: str) -> "SavedRun":
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else Phrase("it is nested too deeply")
            raise FileError(
                Phrase("{name} is damaged, or is not a saved run: {cause}.", name=name, cause=cause)
            ) from None
        return cls.from_json(data, name)

    @classmethod
    def from_json(cls, data: Any, name: str = _UNNAMED) -> "SavedRun":
        """Check and unpack a saved run. Errors call it `name`."""
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise FileError(Phrase("{name} is not a saved agentkit run.", name=name))
        if isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise FileError(
                Phrase(
                    "{name} was saved by a newer agentkit (format version {version}; "
                    "this one reads up to {newest}). Update agentkit to open it.",
                    name=name,
                    version=data["version"],
                    newest=VERSION,
                )
            )
        try:
            check_shape(data)
            entries = _unpack_log(data)
        except (KeyError, TypeError, ValueError) as error:
            cause = Phrase("{key} is missing", key=error) if isinstance(error, KeyError) else error
            raise FileError(Phrase("{name} is damaged: {cause}.", name=name, cause=cause)) from None
        header = {key: data[key] for key in _HEADER_FIELDS + _OPTIONAL_FIELDS if key in data}
        return cls(**header, entries=entries)


def _unpack_log(data: Json) -> list[Event]:
    unpacker = Unpacker(data["messages"], data["settings"])
    replies = {number: unpacker.unpack(reply) for number, reply in data["replies"].items()}
    return [
        Event(
            item["kind"],
            Place(item["scope"], item["position"]),
            unpack_phrases(item["fields"], item.get("phrases", {})),
            item["fingerprint"],
            replies[item["reply"]] if "reply" in item else None,
        )
        for item in data["log"]
    ]
