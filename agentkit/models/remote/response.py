"""From an HTTP response, streamed or not, to a Reply. Nothing about its shape is trusted."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from agentkit.core import Call, Json, Message, Reply
from agentkit.core.model import OnToken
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
    """The status was 200, but the body is no reply. `error` is the server's own, if it sent one."""

    def __init__(self, what: str, error: Any = None) -> None:
        super().__init__(what)
        self.error = error


def read_response(response: "httpx2.Response", on_token: OnToken) -> Reply:
    message: Message = {}
    summary: Json = {}
    size = 0
    try:
        for chunk in _chunks(response, summary):
            if chunk.get("error"):
                raise BadResponse("an error", chunk["error"])
            summary |= {key: chunk[key] for key in ("model", "usage") if chunk.get(key)}
            for choice in (chunk.get("choices") or [])[:1]:
                is_whole = not choice.get("delta") and "message" in choice
                text = _merge(message, choice["message" if is_whole else "delta"] or {}, is_whole)
                on_token(text)
                if choice.get("finish_reason") or is_whole:
                    summary["finish"] = choice.get("finish_reason")
                if (size := size + len(text)) > MAX_REPLY_CHARS:
                    raise BadResponse(f"a reply past the limit of {MAX_REPLY_CHARS:,} characters")
        if not message and "finish" not in summary:
            raise BadResponse("no reply at all")
        if not summary.keys() & {"finish", "done"}:
            raise BadResponse("a reply that broke off before its end")
        finish = str(summary.get("finish") or "").lower()[:60]
        if re.fullmatch(_FAILED, finish):
            raise BadResponse(f"a reply that it stopped itself ({finish})")
        is_known = re.fullmatch(f"{_WHOLE}|{_TOO_LONG}", finish)
        usage = summary.get("usage", {})
        return replace(
            reply_from_message(message, bool(re.fullmatch(_TOO_LONG, finish))),
            warning=""
            if is_known
            else f"The server ended the reply with {finish!r}, so it may be cut.",
            source="live",
            model=str(summary.get("model", "")),
            prompt_tokens=int(usage.get("prompt_tokens") or 0),
            completion_tokens=int(usage.get("completion_tokens") or 0),
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise BadResponse("something that is not a chat completion") from None


def _chunks(response: "httpx2.Response", summary: Json) -> Iterator[Json]:
    import httpx2

    if "text/event-stream" not in response.headers.get("content-type", ""):
        body = response.read().decode("utf-8-sig", "replace").strip()
        if body.startswith("<"):
            raise BadResponse("a web page")
        if not body.startswith(("data:", "event:", ":")):
            yield json.loads(body)  # it was asked to stream, but may not
            return
        stream = {"content-type": "text/event-stream"}
        response = httpx2.Response(
            200, headers=stream, text=f"{body}\n\n", request=response.request
        )
    for event in httpx2.EventSource(response):
        if event.data.strip() == "[DONE]":
            summary["done"] = True
        elif event.data.strip():
            try:
                chunk = json.loads(event.data)
            except ValueError:
                raise BadResponse("a reply that broke off before its end") from None
            yield {"error": chunk} if event.event == "error" and "error" not in chunk else chunk


def _merge(message: Message, piece: Json, is_whole: bool) -> str:
    """Add one piece of a stream to the message. Return its text."""
    text = ""
    for name in _TEXT_FIELDS:
        if name in piece:
            text += (part := _as_text(piece[name]))
            message[name] = message.get(name, "") + part
    if piece.get("extra_content"):
        message["extra_content"] = piece["extra_content"]
    for detail in piece.get("reasoning_details") or []:
        details = message.setdefault("reasoning_details", [])
        if is_whole or not (details and _continues(details[-1], detail)):
            details.append(dict(detail))
        else:
            for key, value in detail.items():
                old = details[-1].get(key)
                is_words = key in ("text", "summary")
                details[-1][key] = (
                    (old or "") + (value or "") if is_words else value or old or value
                )
    for part in piece.get("tool_calls") or []:
        calls = message.setdefault("tool_calls", [])
        if is_whole or not (call := _call_continued_by(part, calls)):
            calls.append(call := {"index": part.get("index"), "function": {"arguments": ""}})
        function, arguments = call["function"], (part.get("function") or {}).get("arguments")
        # Ids and names come whole, and some servers repeat them in every piece.
        call |= {key: part[key] for key in ("id", "extra_content") if part.get(key)}
        function["name"] = function.get("name") or (part.get("function") or {}).get("name")
        if arguments is not None:
            is_text = isinstance(arguments, str)
            function["arguments"] += arguments if is_text else json.dumps(arguments)
    return text


def _continues(block: Json, piece: Json) -> bool:
    """Reasoning streams in pieces, but its signature is for the whole block."""
    is_same = all(
        block.get(key) == piece.get(key) or None in (block.get(key), piece.get(key))
        for key in ("type", "index", "id")
    )
    return is_same and not piece.get("data") and not (block.get("signature") and piece.get("text"))


def _call_continued_by(part: Json, calls: list[Json]) -> Json | None:
    index = part.get("index")
    call = next((call for call in reversed(calls) if index in (None, call["index"])), None)
    if not call or (part.get("id") and call.get("id") not in (None, part["id"])):
        return None
    # With no index or id to go by, a name after finished arguments begins another call.
    is_named_anew = (part.get("function") or {}).get("name") and not part.get("id")
    if is_named_anew and isinstance(_arguments(call["function"]["arguments"], True)[0], dict):
        return None
    return call


def _as_text(content: Any) -> str:
    if isinstance(content, list):  # of parts, as in {"type": "text", "text": "..."}
        return "".join(part.get("text", "") for part in content)
    return str(content or "")


def reply_from_message(message: Message, cut_off: bool = False) -> Reply:
    calls, repairs, extras = [], [], []
    given = message.get("tool_calls") or []
    for call in given:
        function = call.get("function") or call
        args, mended = _arguments(function.get("arguments"), cut_off and call is given[-1])
        calls.append(Call(str(function.get("name") or ""), args, str(call.get("id") or "")))
        repairs += mended
        extras.append({key: call[key] for key in ("extra_content",) if key in call})
    if any(not call.id for call in calls) and "index" in given[0]:
        repairs.append("Gave an id to a tool call that came without one.")
    echo = {name: message[name] for name in _ECHOED_FIELDS if name in message}
    return Reply(
        text=message.get("content") or message.get("refusal") or "",
        calls=calls,
        reasoning=message.get("reasoning_content") or message.get("reasoning") or "",
        cut_off=cut_off,
        repairs=repairs,
        echo=echo | ({"tool_calls": extras} if any(extras) else {}),
        raw=json.dumps(message, ensure_ascii=False) if calls else "",
    )


def _arguments(given: Any, cut_off: bool) -> tuple[Json | str, list[str]]:
    """Arguments that cannot be read stay text, and the executor refuses text."""
    if isinstance(given, dict):
        return given, []
    text = str(given or "").strip()
    if text in ("", "null"):
        return ("" if cut_off else {}), []
    try:
        value, rest, repairs = parse_json(text, cut_off)
        if isinstance(value, str):  # encoded twice
            value, rest, _ = parse_json(value, cut_off)
            repairs = ["Read arguments that were encoded twice."]
    except Unreadable:
        return text, []
    return (value, repairs) if isinstance(value, dict) and not rest.strip() else (text, [])
