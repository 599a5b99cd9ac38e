"""The file format of a saved run. docs/runs.md describes it."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from agentkit.core import Event, Json
from agentkit.core.events import Place
from agentkit.host.keys import hide_keys
from agentkit.host.textfiles import FileError, decode, read_bytes
from agentkit.host.user_files import version_of
from agentkit.storage.checks import check_shape
from agentkit.storage.phrases import unpack_phrases
from agentkit.storage.replies import LogPacker, Unpacker

FORMAT, VERSION = "agentkit-run", 1
MAX_BYTES = 100_000_000
_HEADER_FIELDS = ("pattern", "task", "options", "unsaved_options", "tools", "model", "state")


@dataclass
class SavedRun:
    """A run's log, and the names of what it takes to go on with it. It holds no code."""

    pattern: str
    task: str
    options: Json
    unsaved_options: list[str]  # functions and the like, which must be passed again
    tools: list[Json]  # each a `name`, and its `builtin` name if it has one
    model: str  # only a model that costs nothing is named: "recorded" or "you"
    state: Json  # as it was at the start
    entries: list[Event]
    read_from: dict[Path, str] = field(default_factory=dict, compare=False)  # and its version

    def to_json(self) -> Json:
        packer = LogPacker()
        log = [packer.pack_entry(entry) for entry in self.entries]
        header = {name: value for name, value in vars(self).items() if name in _HEADER_FIELDS}
        tables = {
            "replies": packer.replies,
            "messages": packer.messages,
            "settings": packer.settings,
        }
        return hide_keys({"format": FORMAT, "version": VERSION, **header, "log": log, **tables})

    def to_text(self) -> str:
        try:
            text = json.dumps(self.to_json(), ensure_ascii=False, indent=1) + "\n"
            check_shape(json.loads(text))  # whatever saves must load
        except (TypeError, ValueError, RecursionError) as error:
            raise FileError(f"This run cannot be saved: {error}.") from None
        if len(text.encode("utf-8", "replace")) > MAX_BYTES:
            raise FileError(
                f"This run is past the limit of {MAX_BYTES // 10**6} MB for a saved run."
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
            cause = error if isinstance(error, ValueError) else "it is nested too deeply"
            raise FileError(f"{name} is damaged, or is not a saved run: {cause}.") from None
        return cls.from_json(data, name)

    @classmethod
    def from_json(cls, data: Any, name: str = "The run") -> "SavedRun":
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise FileError(f"{name} is not a saved agentkit run.")
        if isinstance(data.get("version"), int) and data["version"] > VERSION:
            raise FileError(
                f"{name} was saved by a newer agentkit (format version {data['version']}; "
                f"this one reads up to {VERSION}). Update agentkit to open it."
            )
        try:
            check_shape(data)
            unpacker = Unpacker(data["messages"], data["settings"])
            replies = {number: unpacker.unpack(reply) for number, reply in data["replies"].items()}
            entries = [
                Event(
                    item["kind"],
                    Place(item["scope"], item["position"]),
                    unpack_phrases(item["fields"], item.get("phrases", {})),
                    item["fingerprint"],
                    replies[item["reply"]] if "reply" in item else None,
                )
                for item in data["log"]
            ]
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise FileError(f"{name} is damaged: {cause}.") from None
        return cls(**{key: data[key] for key in _HEADER_FIELDS}, entries=entries)
