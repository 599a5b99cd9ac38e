"""Convert replies and their requests to and from JSON, storing each message only once.

A request repeats the whole conversation before it. So each message is stored with the key of
the message before it, and a request names only its last message. Files then grow linearly.
"""

import hashlib
import json
from dataclasses import fields
from typing import Any

from agentkit.core import Ask, Call, Event, Json, Message, Phrase, Reply
from agentkit.storage.phrases import pack_phrases

_PLAIN_FIELDS = [
    field.name for field in fields(Reply) if field.name not in ("calls", "request", "sent")
]
_DEFAULT_REPLY = Reply()


def digest(value: Any) -> str:
    """Return a short hash of a JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Packer:
    """Packs replies, and collects the messages and settings that their requests share."""

    def __init__(self) -> None:
        self.messages: dict[str, Json] = {}
        self.settings: dict[str, Json] = {}  # the rest of a request: tools, schema, stop words
        self._seen: dict[tuple[str, int], tuple[str, Message]] = {}

    def pack(self, reply: Reply) -> Json:
        packed = {
            name: getattr(reply, name)
            for name in _PLAIN_FIELDS
            if getattr(reply, name) != getattr(_DEFAULT_REPLY, name)
        }
        if reply.calls:
            packed["calls"] = [call.content() | {"id": call.id} for call in reply.calls]
        if reply.sent:
            packed["sent"] = self._pack_request(reply.sent)
        request = reply.request.content() | {"purpose": reply.request.purpose}
        return packed | {"source": reply.source, "request": self._pack_request(request)}

    def _pack_request(self, request: Json) -> Json:
        last_key = ""
        for message in request["messages"]:
            last_key = self._pack_message(message, last_key)
        settings = {name: value for name, value in request.items() if name != "messages"}
        settings_key = digest(settings)
        self.settings[settings_key] = settings
        return {"last_message": last_key, "settings": settings_key}

    def _pack_message(self, message: Message, previous_key: str) -> str:
        """Store a message and return its key."""
        # Requests share their message objects, and hashing each of them again would be slow.
        identity = (previous_key, id(message))
        if identity not in self._seen:
            key = digest([previous_key, message])
            self.messages[key] = {"after": previous_key, "message": message}
            self._seen[identity] = (key, message)  # holding the message keeps its id() unique
        key, _ = self._seen[identity]
        return key


class LogPacker(Packer):
    """Packs a run's log. Several entries may share a reply, so they name it by its number."""

    def __init__(self) -> None:
        super().__init__()
        self.replies: dict[str, Json] = {}
        self._numbers: dict[int, str] = {}

    def pack_entry(self, entry: Event) -> Json:
        item = {"kind": entry.kind, **entry.place._asdict(), "fields": entry.fields}
        item["fingerprint"] = entry.fingerprint
        if phrases := pack_phrases(entry.fields):
            item["phrases"] = phrases
        if entry.reply:
            if id(entry.reply) not in self._numbers:
                number = str(len(self._numbers) + 1)
                self._numbers[id(entry.reply)] = number
                self.replies[number] = self.pack(entry.reply)
            item["reply"] = self._numbers[id(entry.reply)]
        return item


class Unpacker:
    """Rebuilds replies from the tables that a Packer collected."""

    def __init__(self, messages: dict[str, Json], settings: dict[str, Json]) -> None:
        self.messages = messages
        self.settings = settings
        self._conversations: dict[str, list[Message]] = {"": []}

    def unpack(self, packed: Json) -> Reply:
        plain = {name: packed[name] for name in _PLAIN_FIELDS if name in packed}
        return Reply(
            **plain,
            calls=[Call(**call) for call in packed.get("calls", [])],
            sent=self._unpack_request(packed["sent"]) if "sent" in packed else None,
            request=Ask(**self._unpack_request(packed["request"])),
        )

    def _unpack_request(self, packed: Json) -> Json:
        key = packed["last_message"]
        newest_first = []
        while key not in self._conversations:
            newest_first.append(self.messages[key]["message"])
            key = self.messages[key]["after"]
            if len(newest_first) > len(self.messages):
                raise ValueError(Phrase("its messages go round in a circle"))
        messages = self._conversations[key] + newest_first[::-1]
        self._conversations[packed["last_message"]] = messages
        return {"messages": messages, **self.settings[packed["settings"]]}
