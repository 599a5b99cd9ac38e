"""Calls in a model family's own markup, which its server should have parsed and did not.

The commonest forms are read. Any other is recognised, so that it cannot pass for an answer.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from agentkit.core import Call, Json
from agentkit.parsing.actions import find_tool
from agentkit.parsing.json_schema import allows_text, properties_of
from agentkit.parsing.lenient_json import Unreadable, parse_json

MAX_CALLS = 100
_TAG_PREFIX = (
    r"(?:[｜|]{1,2} ?\w{1,12} ?[｜|]{1,2} ?|\w{1,12}:)?"  # as in <｜DSML｜invoke> and <x:invoke>
)
_NAME = r"""(?:=| +name ?= ?)["']?(?P<name>[\w.\-]{1,128})["']?[^<>]{0,80}>"""
_BARE_NAME = r"(?:functions\.)?(?P<name>[\w.\-]{1,128})"

_FUNCTION = re.compile(rf"<{_TAG_PREFIX}(?:function|invoke){_NAME}")
_FUNCTION_END = re.compile(rf"</{_TAG_PREFIX}(?:function|invoke)>")
_PARAMETER = re.compile(rf"<{_TAG_PREFIX}param(?:eter)?{_NAME}")
_PARAMETER_END = re.compile(rf"</{_TAG_PREFIX}param(?:eter)?>")
# A name in markup, and then its arguments as JSON.
_BEFORE_JSON = [
    re.compile(form + r"\s{0,9}(?:```json\s{0,9})?(?=\{)")
    for form in (
        rf"<\|tool_call_begin\|> ?{_BARE_NAME}(?::\d+)? ?<\|tool_call_argument_begin\|>",  # Kimi
        rf"<｜tool▁call▁begin｜>function<｜tool▁sep｜>{_BARE_NAME}",  # DeepSeek V3
        rf"<｜tool▁call▁begin｜>{_BARE_NAME}<｜tool▁sep｜>",  # DeepSeek V3.1
        rf"to={_BARE_NAME}(?: ?<\|\w+\|>| ?json| ?commentary){{1,6}}(?<=<\|message\|>)",  # gpt-oss
    )
]
# Llama's form, in the damaged ways in which Groq quotes it: tide{"port": "Oban"}</function>
_DAMAGED_LLAMA = re.compile(
    rf"(?:<function[=/ (]?|(?<![^\s>])){_BARE_NAME}[\"']? ?[>=(\[,]? ?(?=\{{)"
)
_SPECIAL_TOKENS = re.compile(
    rf"<\|start\|>assistant|<\|channel\|>\w*|</?{_TAG_PREFIX}\w*calls?>|<[｜|][^<>]{{1,40}}>"
)

# These never stand in an answer.
_SURE_SIGNS = re.compile(
    rf"<{_TAG_PREFIX}invoke\b|<{_TAG_PREFIX}(?:tool|function)_(?:calls?|use|code)\b|<arg_key>|✿FUNCTION✿"
    r"|<\|(?:tool.?call|start_action|action_start|function)|<start_function_call>|to=functions\."
    r"|</function>|<function[=/(]|```tool_(?:code|call)|\[TOOL_REQUEST\]|\bfunctools\[",
    re.IGNORECASE,
)
# These do only when NAME is a tool on offer.
_SIGNS_WITH_A_NAME = (
    r"</NAME>|<NAME\b[^<>]{0,500}/>|<[\w:]{1,30} [^<>]{0,80}name ?= ?[\"']NAME[\"']"
    r"|<(?:\w{1,20}_)?(?:name|tool|function)>\s{0,9}NAME\s{0,9}<|(?:>>>|call:) ?NAME\s{0,9}[{(]"
    r"|(?:<[｜|][^<>]{1,40}>|\[[A-Z_]{4,30}\])[^<>]{0,60}\bNAME\b"
    r"|\[(?i:calling|call|tool|function)[\w :]{0,20}\bNAME\b|\b(?:functions|default_api)\.NAME[(:]"
    r"|^ {0,9}NAME ?\{ ?[\"'}]"
    r"|^\W{0,12}\"(?:tool_name|function|recipient_name)\": ?\"(?:functions\.)?NAME\""
)


def has_call_markup(text: str, tools: Sequence[Json]) -> bool:
    text = re.sub(r"(?<!`)`[^`\n]{1,200}`(?!`)", "", text)  # there it is only being talked about
    spellings = (name for tool in tools for name in (tool["name"], tool["name"].replace(".", "__")))
    names = "|".join(map(re.escape, spellings))
    named = names and re.search(_SIGNS_WITH_A_NAME.replace("NAME", f"(?:{names})"), text, re.M)
    return bool(named or _SURE_SIGNS.search(text))


def calls_in_markup(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    """Return the calls, and what stands before them. Doubtful arguments stay text, so never run."""
    text = re.split(r"<(?:tool_response|function_results?)>", text)[0]  # the rest is made up
    damaged = [_DAMAGED_LLAMA] if re.search("</?function", text) else []
    for form in (_FUNCTION, *_BEFORE_JSON, *damaged):
        heads = list(islice(form.finditer(text), MAX_CALLS + 1))
        if len(heads) > MAX_CALLS:  # the model is reminded, which is better than running some
            break
        if form is _DAMAGED_LLAMA:
            heads = [head for head in heads if find_tool(head["name"], tools)]
        heads = [head for head in heads if text[head.start() - 1 : head.start()] != "`"]
        calls = []
        for head, end in zip(heads, [*(h.start() for h in heads[1:]), None], strict=False):
            tool, body = find_tool(head["name"], tools), text[head.end() : end].strip()
            args = _json_arguments(body) if body.startswith("{") else _tagged_arguments(body, tool)
            calls.append(
                Call(tool["name"] if tool else head["name"], body if args is None else args)
            )
        if calls:
            return calls, _SPECIAL_TOKENS.sub("", text[: heads[0].start()])
    return [], text


def _json_arguments(body: str) -> Json | None:
    with suppress(Unreadable):
        value, rest, _ = parse_json(body)
        if "{" not in rest:  # or a further call, in some other form, would be lost
            return dict(value)
    return None


def _tagged_arguments(body: str, tool: Json | None) -> Json | None:
    """As in <parameter=port>Oban</parameter>. A value with no closing tag ends at the next tag."""
    inside, *after_the_end = _FUNCTION_END.split(body, maxsplit=1)
    tags = list(_PARAMETER.finditer(inside))
    if not after_the_end or inside[: tags[0].start() if tags else None].strip():
        return None
    args: Json = {}
    for tag, following in pairwise([*tags, None]):
        assert tag
        value, *rest = _PARAMETER_END.split(inside[tag.end() : following and following.start()])
        is_doubtful = "".join(rest).strip() if rest else re.search(r"</?\W{0,9}param", value)
        if is_doubtful or tag["name"] in args:
            return None
        args[tag["name"]] = _convert_to_declared_type(value.strip(), tool, tag["name"])
    return args


def _convert_to_declared_type(value: str, tool: Json | None, name: str) -> Any:
    """Markup has only text, so the schema says what is a number or a list."""
    schema = properties_of(tool["parameters"]).get(name) if tool else None
    if schema and not allows_text(schema):
        with suppress(ValueError, RecursionError):
            return json.loads(value, parse_constant=str)
    return value
