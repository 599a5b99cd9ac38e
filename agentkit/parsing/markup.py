"""Tool calls in the special markup of a model family, which the model's server failed to parse.

We read the most common forms. We only recognise the others, so that they are never mistaken for
an answer.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from agentkit.core import Call, Json
from agentkit.parsing.actions import find_tool
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.json_schema import allows_type, properties_of
from agentkit.parsing.lenient_json import parse_json

MAX_CALLS = 100
# Some families put a prefix in their tags, as in <｜DSML｜invoke> and <minimax:invoke>.
_TAG_PREFIX = r"(?:[｜|]{1,2} ?\w{1,12} ?[｜|]{1,2} ?|\w{1,12}:)?"
_NAME = r"""(?:=| +name ?= ?)["']?(?P<name>[\w.\-]{1,128})["']?[^<>]{0,80}>"""
_BARE_NAME = r"(?:functions\.)?(?P<name>[\w.\-]{1,128})"

_FUNCTION = re.compile(rf"<{_TAG_PREFIX}(?:function|invoke){_NAME}")
_FUNCTION_END = re.compile(rf"</{_TAG_PREFIX}(?:function|invoke)>")
_PARAMETER = re.compile(rf"<{_TAG_PREFIX}param(?:eter)?{_NAME}")
_PARAMETER_END = re.compile(rf"</{_TAG_PREFIX}param(?:eter)?>")
# In these forms, the tool's name is in markup and its arguments follow as JSON.
_BEFORE_JSON = [
    re.compile(form + r"\s{0,9}(?:```json\s{0,9})?(?=\{)")
    for form in (
        rf"<\|tool_call_begin\|> ?{_BARE_NAME}(?::\d+)? ?<\|tool_call_argument_begin\|>",  # Kimi
        rf"<｜tool▁call▁begin｜>function<｜tool▁sep｜>{_BARE_NAME}",  # DeepSeek V3
        rf"<｜tool▁call▁begin｜>{_BARE_NAME}<｜tool▁sep｜>",  # DeepSeek V3.1
        rf"to={_BARE_NAME}(?: ?<\|\w+\|>| ?json| ?commentary){{1,6}}(?<=<\|message\|>)",  # gpt-oss
    )
]
# Llama's form, which arrives damaged in Groq's errors: tide{"port": "Oban"}</function>
_DAMAGED_LLAMA = re.compile(
    rf"(?:<function[=/ (]?|(?<![^\s>])){_BARE_NAME}[\"']? ?[>=(\[,]? ?(?=\{{)"
)
_SPECIAL_TOKENS = re.compile(
    rf"<\|start\|>assistant|<\|channel\|>\w*|</?{_TAG_PREFIX}\w*calls?>|<[｜|][^<>]{{1,40}}>"
)

_INLINE_CODE = re.compile(r"(?<!`)`[^`\n]{1,200}`(?!`)")
# This markup never appears in a real answer.
_SURE_SIGNS = re.compile(
    rf"<{_TAG_PREFIX}invoke\b|<{_TAG_PREFIX}(?:tool|function)_(?:calls?|use|code)\b|<arg_key>|✿FUNCTION✿"
    r"|<\|(?:tool.?call|start_action|action_start|function)|<start_function_call>|to=functions\."
    r"|</function>|<function[=/(]|```tool_(?:code|call)|\[TOOL_REQUEST\]|\bfunctools\[",
    re.IGNORECASE,
)
# This markup is a sign of a call only when NAME is one of the offered tools.
_SIGNS_WITH_A_NAME = (
    r"</NAME>|<NAME\b[^<>]{0,500}/>|<[\w:]{1,30} [^<>]{0,80}name ?= ?[\"']NAME[\"']"
    r"|<(?:\w{1,20}_)?(?:name|tool|function)>\s{0,9}NAME\s{0,9}<|(?:>>>|call:) ?NAME\s{0,9}[{(]"
    r"|(?:<[｜|][^<>]{1,40}>|\[[A-Z_]{4,30}\])[^<>]{0,60}\bNAME\b"
    r"|\[(?i:calling|call|tool|function)[\w :]{0,20}\bNAME\b|\b(?:functions|default_api)\.NAME[(:]"
    r"|^ {0,9}NAME ?\{ ?[\"'}]"
    r"|^\W{0,12}\"(?:tool_name|function|recipient_name)\": ?\"(?:functions\.)?NAME\""
)


def has_call_markup(text: str, tools: Sequence[Json]) -> bool:
    """Say whether a text has the markup of a tool call, in a form that we can read or not."""
    text = _INLINE_CODE.sub("", text)  # markup in `backticks` is only being talked about
    if _SURE_SIGNS.search(text):
        return True
    if not tools:
        return False
    names = [tool["name"] for tool in tools]
    names += [name.replace(".", "__") for name in names]  # as they are sent to a provider
    any_name = f"(?:{'|'.join(map(re.escape, names))})"
    return bool(re.search(_SIGNS_WITH_A_NAME.replace("NAME", any_name), text, re.MULTILINE))


def calls_in_markup(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    """Return the calls in a text, and the words before them."""
    # If the model wrote a tool's result itself, everything from there on is made up.
    text = re.split(r"<(?:tool_response|function_results?)>", text)[0]
    forms = [_FUNCTION, *_BEFORE_JSON]
    if re.search("</?function", text):
        forms.append(_DAMAGED_LLAMA)
    for form in forms:
        heads = list(islice(form.finditer(text), MAX_CALLS + 1))
        if len(heads) > MAX_CALLS:  # reminding the model is better than running only some
            break
        if form is _DAMAGED_LLAMA:  # this form is so loose that it must name a real tool
            heads = [head for head in heads if find_tool(head["name"], tools)]
        heads = [head for head in heads if not text.endswith("`", 0, head.start())]
        if heads:
            calls = [_read_call(name, body, tools) for name, body in _named_sections(text, heads)]
            return calls, _SPECIAL_TOKENS.sub("", text[: heads[0].start()])
    return [], text


def _named_sections(text: str, tags: list[re.Match[str]]) -> Iterator[tuple[str, str]]:
    """Yield the name in each tag, with the text between that tag and the next."""
    for number, tag in enumerate(tags, 1):
        end = tags[number].start() if number < len(tags) else len(text)
        yield tag["name"], text[tag.end() : end]


def _read_call(name: str, body: str, tools: Sequence[Json]) -> Call:
    """Make a call. Doubtful arguments stay text, so that the call is refused and never runs."""
    tool = find_tool(name, tools)
    body = body.strip()
    args = _json_arguments(body) if body.startswith("{") else _tagged_arguments(body, tool)
    return Call(tool["name"] if tool else name, body if args is None else args)


def _json_arguments(body: str) -> Json | None:
    with suppress(Unreadable):
        value, rest, _ = parse_json(body)
        if "{" not in rest:  # otherwise a further call, in some other form, would be lost
            return dict(value)
    return None


def _tagged_arguments(body: str, tool: Json | None) -> Json | None:
    """Read arguments such as <parameter=port>Oban</parameter>. Return None if in any doubt."""
    end = _FUNCTION_END.search(body)
    if not end:
        return None
    inside = body[: end.start()]
    tags = list(_PARAMETER.finditer(inside))
    before_the_tags = inside[: tags[0].start()] if tags else inside
    if before_the_tags.strip():
        return None
    args: Json = {}
    for name, section in _named_sections(inside, tags):
        value = _parameter_value(section)
        if value is None or name in args:
            return None
        args[name] = _convert_to_declared_type(value, tool, name)
    return args


def _parameter_value(section: str) -> str | None:
    """Return the value after a parameter's tag, unless another argument may be hidden there."""
    value, *after_closing_tag = _PARAMETER_END.split(section)
    if after_closing_tag:
        is_doubtful = "".join(after_closing_tag).strip() != ""
    else:  # a value without a closing tag ends at the next tag, which must not be a damaged one
        is_doubtful = re.search(r"</?\W{0,9}param", value) is not None
    return None if is_doubtful else value.strip()


def _convert_to_declared_type(value: str, tool: Json | None, name: str) -> Any:
    """Turn text into a number or a list if the tool's schema asks for one. Markup has only text."""
    schema = properties_of(tool["parameters"]).get(name) if tool else None
    if schema and not allows_type(schema, "string"):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_constant=str)
    return value
