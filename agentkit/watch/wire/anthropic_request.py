"""Read a request of Anthropic's Messages API as a chat request, and say what that changes."""

from collections.abc import Iterator
from typing import Any

from agentkit.core import Ask, Json, Message, Phrase, assistant
from agentkit.core.messages import text_in
from agentkit.watch.conversations import looks_like_an_error
from agentkit.watch.wire import chat
from agentkit.watch.wire.anthropic_in import as_chat_messages
from agentkit.watch.wire.common import ApiError, checked, objects_in, refuse_parameters, unsupported

_SAME_IN_CHAT = ("model", "max_tokens", "temperature", "top_p", "top_k")
_CONVERTED = ("messages", "system", "tools", "tool_choice", "stop_sequences", "stream", "thinking")
_OUTPUT = ("output_config", "output_format")  # the second is the older name of the format
# These decide a reply's price, speed and place, but not its content.
_WITHOUT_EFFECT = ("cache_control", "metadata", "service_tier", "speed", "inference_geo")
_KNOWN = (*_SAME_IN_CHAT, *_CONVERTED, *_OUTPUT, *_WITHOUT_EFFECT, "thread")


class Threads:
    """The conversations that we hold for a client, which then sends only each new turn.

    The SDKs' tool runners work in this way.
    """

    def __init__(self) -> None:
        self._by_last_id: dict[str, Json] = {}

    def add(self, response: Json, body: Json) -> None:
        if body.get("thread"):
            messages = [*body["messages"], assistant(response["content"])]
            held = {"system": body.get("system"), "tools": body.get("tools"), "messages": messages}
            self._by_last_id[response["id"]] = held

    def completed(self, body: Json) -> Json:
        """Return the request with the earlier turns of its thread, if it continues one."""
        thread = _field(body, "thread")
        if thread.get("type") != "continue":
            return body
        id = _field(thread, "previous_message_id", str)
        if not (held := self._by_last_id.get(id)):
            raise ApiError(Phrase("There is no response {id} in this run.", id=repr(id)[:80]), 404)
        return body | held | {"messages": held["messages"] + _field(body, "messages", list)}


def read(body: Json) -> Ask:
    refuse_parameters(body, [name for name in body if name not in _KNOWN])
    if body.get("max_tokens") == 0:
        raise unsupported(Phrase("warming a cache with `max_tokens=0`"), "max_tokens")
    messages = as_chat_messages(body.get("messages"), body.get("system"))
    tools = [_tool(tool) for tool in _tools_in(body)]
    as_chat: Json = {name: body.get(name) for name in _SAME_IN_CHAT}
    as_chat |= {"messages": [_for_a_chat_model(message) for message in messages], "tools": tools}
    as_chat["stop"] = [
        checked(stop, str, "stop_sequences") for stop in _field(body, "stop_sequences", list)
    ]
    if tools:  # without tools, a server refuses a choice among them
        as_chat |= _tool_choice(_field(body, "tool_choice"), tools)
    output = _field(body, "output_config")
    refuse_parameters(output, [name for name in output if name not in ("format", "effort")])
    if form := _field(output, "format") or _field(body, "output_format"):
        schema = {"name": "reply", "schema": checked(form.get("schema"), dict, "format.schema")}
        as_chat["response_format"] = {"type": "json_schema", "json_schema": schema}
    return chat.read(as_chat)


def remarks_on(body: Json, request: Ask) -> Iterator[Phrase]:
    """Yield each way in which the model that replies cannot do quite what was asked."""
    if wants_thinking(body):
        yield Phrase(
            "The program asked for `thinking`, which agentkit cannot turn on. If the model reasons "
            "by itself, the program gets that in a thinking block whose signature is a placeholder."
        )
    if _field(body, "output_config").get("effort"):
        yield _not_passed_on("effort")
    if any(tool.get("strict") for tool in _tools_in(body)):
        yield _not_passed_on("strict")
    if request.stop:
        yield Phrase(
            "A chat model does not say whether it ended at a stop sequence. So the program may be "
            "told `end_turn` where Anthropic would say `stop_sequence`."
        )
    if prefill_of(request):
        yield Phrase(
            "The request ends with the start of the reply (a prefill). The local model continues "
            "it, but some providers write a new reply instead."
        )


def wants_thinking(body: Json) -> bool:
    return _field(body, "thinking").get("type") not in (None, "disabled")


def prefill_of(request: Ask) -> str:
    last = request.messages[-1]
    return text_in(last) if last["role"] == "assistant" else ""


def _not_passed_on(name: str) -> Phrase:
    return Phrase(
        "`{name}` was not passed on, because it means something else to other models.", name=name
    )


def _field(parent: Json, name: str, kind: type = dict) -> Any:
    """Return a field that may be left out. Its default is an empty value of its type."""
    return checked(parent.get(name) or kind(), kind, name)


def _for_a_chat_model(message: Message) -> Message:
    for part in message["content"] if isinstance(message["content"], list) else []:
        if part["type"] not in ("text", "image_url"):
            what = Phrase("content of the type {kind}", kind=repr(part["type"])[:40])
            raise unsupported(what, "messages")
    # A chat has no flag for an error, so the text must tell the model.
    if message.pop("is_error", False) and not looks_like_an_error(text_in(message)):
        content = message["content"]
        is_text = isinstance(content, str)
        heading = {"type": "text", "text": "Error:"}
        message["content"] = f"Error: {content}" if is_text else [heading, *content]
    return message


def _tools_in(body: Json) -> list[Json]:
    return objects_in(body.get("tools") or [], "tools")


def _tool(tool: Json) -> Json:
    refuse_parameters(tool, ["defer_loading"])
    if tool.get("type") not in (None, "custom"):
        return tool  # one of Anthropic's own tools, which `chat.read` refuses by its type
    parameters = checked(tool.get("input_schema"), dict, "tools.input_schema")
    if examples := tool.get("input_examples"):
        parameters = parameters | {"examples": examples}
    function = {"name": tool.get("name"), "description": tool.get("description")}
    return {"type": "function", "function": function | {"parameters": parameters}}


def _tool_choice(choice: Json, tools: list[Json]) -> Json:
    options: Json = {}
    if choice.get("disable_parallel_tool_use"):
        options["parallel_tool_calls"] = False
    names = [tool["function"].get("name") for tool in tools if tool["type"] == "function"]
    match choice.get("type"):
        case None | "auto":
            pass
        case "none":
            options["tool_choice"] = "none"
        case "any" if len(names) != 1:
            options["tool_choice"] = "required"
        case "any":  # the local model can be forced to call a tool only by its name
            options["tool_choice"] = {"type": "function", "function": {"name": names[0]}}
        case "tool" if choice.get("name") in names:
            options["tool_choice"] = {"type": "function", "function": {"name": choice["name"]}}
        case _:
            raise ApiError(Phrase("`tool_choice` must be auto, any, none or one of the tools."))
    return options
