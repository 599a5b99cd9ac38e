"""Replies and their requests as JSON, with each message stored once.

A request repeats the whole conversation before it. So each message is stored with the key of
the one before it, and a request names only its last. Files then grow linearly.
"""

import hashlib
import json
from dataclasses import fields
from typing import Any

from agentkit.core import Ask, Call, Event, Json, Message, Reply
from agentkit.storage.phrases import pack_phrases

_PLAIN_FIELDS = [f.name for f in fields(Reply) if f.name not in ("calls", "request", "sent")]
_DEFAULT_REPLY = Reply()


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


class Packer:
    def __init__(self) -> None:
        self.messages: dict[str, Json] = {}
        self.settings: dict[str, Json] = {}  # the rest of a request: tools, schema, stop words
        self._known: dict[tuple[str, int], tuple[str, Message]] = {}

    def pack(self, reply: Reply) -> Json:
        packed = {name: getattr(reply, name) for name in _PLAIN_FIELDS}
        packed = {
            name: value for name, value in packed.items() if value != getattr(_DEFAULT_REPLY, name)
        }
        if reply.calls:
            packed["calls"] = [call.content() | {"id": call.id} for call in reply.calls]
        if reply.sent:
            packed["sent"] = self._pack_request(reply.sent)
        request = reply.request.content() | {"purpose": reply.request.purpose}
        return packed | {"source": reply.source, "request": self._pack_request(request)}

    def _pack_request(self, request: Json) -> Json:
        last = ""
        for message in request["messages"]:
            # By identity: requests share their messages, and hashing each again would be slow.
            link = (last, id(message))
            if link not in self._known:
                self._known[link] = (digest([last, message]), message)
                self.messages[self._known[link][0]] = {"after": last, "message": message}
            last = self._known[link][0]
        settings = {name: value for name, value in request.items() if name != "messages"}
        self.settings[key := digest(settings)] = settings
        return {"last_message": last, "settings": key}


class LogPacker(Packer):
    """Several entries may come from one reply, so they name it by its number."""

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
                self._numbers[id(entry.reply)] = number = str(len(self._numbers) + 1)
                self.replies[number] = self.pack(entry.reply)
            item["reply"] = self._numbers[id(entry.reply)]
        return item


class Unpacker:
    def __init__(self, messages: dict[str, Json], settings: dict[str, Json]) -> None:
        self.messages, self.settings = messages, settings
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
        key, newest_first = packed["last_message"], []
        while key not in self._conversations:
            newest_first.append(self.messages[key]["message"])
            key = self.messages[key]["after"]
            if len(newest_first) > len(self.messages):
                raise ValueError("its messages go round in a circle")
        messages = self._conversations[key] + newest_first[::-1]
        self._conversations[packed["last_message"]] = messages
        return {"messages": messages, **self.settings[packed["settings"]]}
