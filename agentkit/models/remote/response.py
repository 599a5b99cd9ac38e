"""Turn an HTTP response, streamed or not, into a Reply. Nothing about its shape is trusted."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from agentkit.core import Call, Json, Message, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.models.status import Reasoning, reading
from agentkit.parsing import Unreadable, parse_json

if TYPE_CHECKING:
    import httpx2

MAX_REPLY_CHARS = 1_000_000
_TEXT_FIELDS = ("content", "refusal", "reasoning_content", "reasoning")
_ECHOED_FIELDS = ("reasoning_content", "reasoning_details", "extra_content")
# Providers have their own words for why a reply ended.
_WHOLE = "|stop(_sequence)?|tool_(calls?|use)|function_call|end_turn|eos(_token)?|complete"
_TOO_LONG = r".*(length|max_\w*tokens|context_window).*"
_FAILED = r".*(error|filter|insufficient|sensitive|safety|recitation|abort|cancel|malformed).*"


class BadResponse(Exception):
    """The status was 200, but the body is not a reply. The message says what the server sent."""


class BrokenReply(BadResponse):
    """The body is a reply, but it cannot be used. Another try may give a good one."""


class ErrorInBody(Exception):
    """The status was 200, but the body holds the server's own error."""

    def __init__(self, error: Any) -> None:
        self.error = error


BROKE_OFF = Phrase("a reply that broke off before its end")


def read_response(response: "httpx2.Response", on_token: OnToken) -> Reply:
    try:
        message, summary = _collect(response, on_token)
        return _as_reply(message, summary)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise BadResponse(Phrase("something that is not a chat completion")) from None


def _collect(response: "httpx2.Response", on_token: OnToken) -> tuple[Message, Json]:
    """Merge the chunks into one message, and a summary with the model, usage and ending."""
    message: Message = {}
    summary: Json = {}
    size = 0
    for chunk in _chunks(response, summary, on_token):
        if chunk.get("error"):
            raise ErrorInBody(chunk["error"])
        if progress := chunk.get("prompt_progress"):  # llama.cpp sends this if it is asked to
            on_token(reading(progress["processed"], progress["total"]))
        summary |= {key: chunk[key] for key in ("model", "usage") if chunk.get(key)}
        if not chunk.get("choices"):
            continue
        choice = chunk["choices"][0]
        is_whole = not choice.get("delta") and "message" in choice
        tokens = _merge(message, choice["message" if is_whole else "delta"] or {}, is_whole)
        for token in tokens:
            on_token(token)
        if choice.get("finish_reason") or is_whole:
            summary["finish"] = choice.get("finish_reason")
        size += sum(map(len, tokens))
        if size > MAX_REPLY_CHARS:
            raise BrokenReply(
                Phrase("a reply past the limit of {limit} characters", limit=f"{MAX_REPLY_CHARS:,}")
            )
    return message, summary


def _as_reply(message: Message, summary: Json) -> Reply:
    if not message and "finish" not in summary:
        raise BadResponse(Phrase("no reply at all"))
    if "finish" not in summary and "done" not in summary:
        raise BrokenReply(BROKE_OFF)
    finish = str(summary.get("finish") or "").lower()[:60]
    if re.fullmatch(_FAILED, finish):
        raise BrokenReply(Phrase("a reply that it stopped itself ({reason})", reason=finish))
    is_cut_off = bool(re.fullmatch(_TOO_LONG, finish))
    warning = ""
    if not is_cut_off and not re.fullmatch(_WHOLE, finish):
        warning = Phrase(
            "The server ended the reply with {reason}, so it may be cut.", reason=repr(finish)
        )
    usage = summary.get("usage", {})
    prompt_tokens = int(usage.get("prompt_tokens") or 0)
    # Some providers count a model's reasoning only in the total, but they charge for it as output.
    rest_of_total = int(usage.get("total_tokens") or 0) - prompt_tokens if prompt_tokens else 0
    return replace(
        reply_from_message(message, is_cut_off),
        warning=warning,
        source="live",
        model=str(summary.get("model", "")),
        prompt_tokens=prompt_tokens,
        completion_tokens=max(int(usage.get("completion_tokens") or 0), rest_of_total),
        cached_tokens=int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0),
    )


def _chunks(response: "httpx2.Response", summary: Json, on_token: OnToken) -> Iterator[Json]:
    """Yield each JSON object in the body, and note in `summary` if the stream ends properly."""
    import httpx2

    pieces: Iterable[bytes] = _interruptible(response.iter_bytes(), on_token)
    if "text/event-stream" not in response.headers.get("content-type", ""):
        body = b"".join(pieces).decode("utf-8-sig", "replace").strip()
        if body.startswith("<"):
            raise BadResponse(Phrase("a web page"))
        if not body.startswith(("data:", "event:", ":")):
            yield json.loads(body)  # the server was asked to stream, but did not
            return
        pieces = [f"{body}\n\n".encode()]  # a stream with the wrong content type
    headers = {"content-type": "text/event-stream"}
    stream = httpx2.Response(200, headers=headers, content=pieces, request=response.request)
    for event in httpx2.EventSource(stream):
        if event.data.strip() == "[DONE]":
            summary["done"] = True
        elif event.data.strip():
            try:
                chunk = json.loads(event.data)
            except ValueError:
                raise BrokenReply(BROKE_OFF) from None
            yield {"error": chunk} if event.event == "error" and "error" not in chunk else chunk


def _interruptible(pieces: Iterable[bytes], on_token: OnToken) -> Iterator[bytes]:
    """Let the caller interrupt after each piece, even if the server sends only keep-alives."""
    for piece in pieces:
        on_token("")
        yield piece


def _merge(message: Message, piece: Json, is_whole: bool) -> list[str]:
    """Add one piece of a stream to the message, and return the piece's reasoning and text."""
    texts: dict[str, str] = {}
    for name in _TEXT_FIELDS:
        if name in piece:
            texts[name] = _as_text(piece[name])
            message[name] = message.get(name, "") + texts[name]
    if piece.get("extra_content"):
        message["extra_content"] = piece["extra_content"]
    for detail in piece.get("reasoning_details") or []:
        _merge_reasoning(message.setdefault("reasoning_details", []), detail, is_whole)
    for call in piece.get("tool_calls") or []:
        _merge_call(message.setdefault("tool_calls", []), call, is_whole)
    reasoning = texts.get("reasoning_content") or texts.get("reasoning")  # some servers send both
    text = texts.get("content", "") + texts.get("refusal", "")
    return [Reasoning(reasoning), text] if reasoning else [text]


def _merge_reasoning(blocks: list[Json], piece: Json, is_whole: bool) -> None:
    """Join streamed reasoning into blocks again, since a signature covers a whole block."""
    if is_whole or not blocks or not _continues(blocks[-1], piece):
        blocks.append(dict(piece))
        return
    block = blocks[-1]
    for key, value in piece.items():
        if key in ("text", "summary"):
            block[key] = (block.get(key) or "") + (value or "")
        elif value or not block.get(key):
            block[key] = value


def _merge_call(calls: list[Json], piece: Json, is_whole: bool) -> None:
    call = None if is_whole else _call_continued_by(piece, calls)
    if call is None:
        call = {"index": piece.get("index"), "function": {"arguments": ""}}
        calls.append(call)
    function, addition = call["function"], piece.get("function") or {}
    # Ids and names come whole, and some servers repeat them in every piece.
    call |= {key: piece[key] for key in ("id", "extra_content") if piece.get(key)}
    function["name"] = function.get("name") or addition.get("name")
    arguments = addition.get("arguments")
    if arguments is not None:
        function["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _continues(block: Json, piece: Json) -> bool:
    """Say whether a piece of reasoning belongs to this block."""
    is_same = all(
        block.get(key) == piece.get(key) or None in (block.get(key), piece.get(key))
        for key in ("type", "index", "id")
    )
    return is_same and not piece.get("data") and not (block.get("signature") and piece.get("text"))


def _call_continued_by(part: Json, calls: list[Json]) -> Json | None:
    """Return the call that this piece belongs to, or None if the piece begins a new call."""
    index = part.get("index")
    call = next((call for call in reversed(calls) if index in (None, call["index"])), None)
    if not call or (part.get("id") and call.get("id") not in (None, part["id"])):
        return None
    # With no index or id to go by, a name after finished arguments begins another call.
    if (part.get("function") or {}).get("name") and not part.get("id"):
        arguments, _ = _read_arguments(call["function"]["arguments"], cut_off=True)
        if isinstance(arguments, dict):
            return None
    return call


def _as_text(content: Any) -> str:
    if isinstance(content, list):  # of parts, as in {"type": "text", "text": "..."}
        return "".join(part.get("text", "") for part in content)
    return str(content or "")


def reply_from_message(message: Message, cut_off: bool = False) -> Reply:
    """Turn an assistant message, in the API's form, into a Reply."""
    calls, repairs, extras = [], [], []
    tool_calls = message.get("tool_calls") or []
    for call in tool_calls:
        function = call.get("function") or call
        is_cut_off = cut_off and call is tool_calls[-1]
        args, argument_repairs = _read_arguments(function.get("arguments"), is_cut_off)
        calls.append(Call(str(function.get("name") or ""), args, str(call.get("id") or "")))
        repairs += argument_repairs
        extras.append({"extra_content": call["extra_content"]} if "extra_content" in call else {})
    # Only a server's calls have an index. A scripted call needs no id, so that is not a repair.
    if any(not call.id for call in calls) and "index" in tool_calls[0]:
        repairs.append(Phrase("Gave an id to a tool call that came without one."))
    echo = {name: message[name] for name in _ECHOED_FIELDS if name in message}
    if any(extras):
        echo["tool_calls"] = extras
    return Reply(
        text=message.get("content") or message.get("refusal") or "",
        calls=calls,
        reasoning=message.get("reasoning_content") or message.get("reasoning") or "",
        cut_off=cut_off,
        repairs=repairs,
        echo=echo,
        raw=json.dumps(message, ensure_ascii=False) if calls else "",
    )


def _read_arguments(arguments: Any, cut_off: bool) -> tuple[Json | str, list[str]]:
    """Return a call's arguments and the repairs that they needed.

    Arguments that cannot be read are returned as text, which the executor refuses to run.
    """
    if isinstance(arguments, dict):
        return arguments, []
    text = str(arguments or "").strip()
    if text in ("", "null"):
        return ("" if cut_off else {}), []
    try:
        value, rest, repairs = parse_json(text, cut_off)
        if isinstance(value, str):
            value, rest, _ = parse_json(value, cut_off)
            repairs = [Phrase("Read arguments that were encoded twice.")]
    except Unreadable:
        return text, []
    if not isinstance(value, dict) or rest.strip():
        return text, []
    return value, repairs
