"""Convert a request of the Responses API to a chat request, which every model here accepts."""

from typing import Any

from agentkit.core import Ask, Json, Message, Phrase, Reply, system, tool_result, user
from agentkit.watch.wire import chat
from agentkit.watch.wire.common import ApiError, checked, objects_in, refuse_parameters, unsupported

UNSUPPORTED = ("background", "conversation", "prompt", "top_logprobs")
_SAME_IN_CHAT = ("model", "temperature", "top_p", "parallel_tool_calls", "tool_choice")


class ResponseHistory:
    """The responses given so far, since a request may name them or their items by id."""

    def __init__(self) -> None:
        self.replies: dict[str, tuple[Reply, bool]] = {}  # and whether it had instructions
        self._items: dict[str, Json] = {}

    def add(self, response: Json, reply: Reply) -> None:
        self.replies[response["id"]] = (reply, bool(response["instructions"]))
        self._items |= {item["id"]: item for item in response["output"]}

    def resolved(self, item: Json) -> Json:
        """Return the item that a reference names. Any other item comes back as it is."""
        if item.get("type") != "item_reference" and item.keys() != {"id"}:
            return item
        if (id := checked(item.get("id"), str, "input.id")) not in self._items:
            raise ApiError(
                Phrase("There is no item {id} in this run.", id=repr(id)[:80]), 404, param="input"
            )
        return self._items[id]


def read(body: Json, history: ResponseHistory) -> Ask:
    refuse_parameters(body, UNSUPPORTED)
    instructions = checked(body.get("instructions") or "", str, "instructions")
    messages = [system(instructions)] if instructions else []
    messages += _previous_messages(body, history)
    value = body.get("input")
    for item in [user(value)] if isinstance(value, str) else objects_in(value, "input"):
        _add(history.resolved(item), messages)

    as_chat: Json = {name: body.get(name) for name in _SAME_IN_CHAT} | {"messages": messages}
    as_chat["max_completion_tokens"] = body.get("max_output_tokens")
    as_chat["reasoning_effort"] = checked(body.get("reasoning") or {}, dict, "reasoning").get(
        "effort"
    )
    as_chat["tools"] = [
        _nested(tool, "function") for tool in objects_in(body.get("tools") or [], "tools")
    ]
    if isinstance(choice := body.get("tool_choice"), dict):
        if choice.get("type") != "function":
            raise unsupported(Phrase("that kind of `tool_choice`"), "tool_choice")
        as_chat["tool_choice"] = _nested(choice, "function")
    form = checked(checked(body.get("text") or {}, dict, "text").get("format") or {}, dict, "text")
    if form.get("type") in ("json_schema", "json_object"):
        as_chat["response_format"] = _nested(form, "json_schema") if "schema" in form else form
    return chat.read(as_chat)


def _nested(flat: Json, name: str) -> Json:
    """Move the fields that Responses puts beside `type` under one key, as chat expects."""
    return {"type": flat.get("type"), name: {k: v for k, v in flat.items() if k != "type"}}


def _previous_messages(body: Json, history: ResponseHistory) -> list[Message]:
    if not (id := checked(body.get("previous_response_id") or "", str, "previous_response_id")):
        return []
    if id not in history.replies:
        problem = Phrase("There is no response {id} in this run.", id=repr(id)[:80])
        raise ApiError(problem, 400, "previous_response_not_found", "previous_response_id")
    reply, had_instructions = history.replies[id]
    messages = reply.request.messages
    if had_instructions:  # the API does not carry these over
        messages = messages[1:]
    return [*messages, chat.assistant_message(reply)]


def _add(item: Json, messages: list[Message]) -> None:
    match kind := item.get("type") or "message":
        case "message":
            messages.append({"role": item.get("role"), "content": _content(item.get("content"))})
        case "function_call":
            function = {"name": item.get("name"), "arguments": item.get("arguments")}
            call = {"id": item.get("call_id"), "type": "function", "function": function}
            is_same_turn = messages and messages[-1]["role"] == "assistant"
            turn: Message = (
                messages.pop() if is_same_turn else {"role": "assistant", "content": None}
            )
            messages.append(turn | {"tool_calls": [*turn.get("tool_calls", []), call]})
        case "function_call_output":
            messages.append(tool_result(item.get("call_id", ""), _content(item.get("output"))))
        case _:
            raise unsupported(Phrase("input of the type {kind}", kind=repr(kind)[:40]), "input")


def _content(value: Any) -> Any:
    if isinstance(value, str):
        return value
    parts = [_part(part) for part in objects_in(value, "input.content")]
    return parts[0]["text"] if [part["type"] for part in parts] == ["text"] else parts


def _part(part: Json) -> Json:
    if part.get("type") in ("input_text", "output_text"):
        return {"type": "text", "text": checked(part.get("text"), str, "input.content.text")}
    if part.get("type") == "input_image" and part.get("image_url"):
        return {"type": "image_url", "image_url": {"url": part["image_url"]}}
    raise unsupported(
        Phrase("content of the type {kind}", kind=repr(part.get("type"))[:40]), "input"
    )
