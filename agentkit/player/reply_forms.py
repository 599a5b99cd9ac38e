"""The form that a reply must have, for a user who plays the model."""

import json
from collections.abc import Iterator

from agentkit.core import Ask, Json
from agentkit.core.messages import text_in
from agentkit.host.language import gettext
from agentkit.parsing import Step
from agentkit.parsing.json_schema import as_object, properties_of
from agentkit.patterns.about import about_of
from agentkit.run import Run
from agentkit.views.bylines import byline
from agentkit.views.markup import folded, muted, verbatim

BLANK = "..."
MAX_DEPTH = 6  # a schema may refer to itself


def skeleton(run: Run) -> str:
    """Return a reply with blanks to fill in, or "" if plain words or a tool's boxes will do."""
    request = waiting_request(run)
    if not request or request.tool_names:
        return ""
    if request.schema:
        value = _blank_value(request.schema, request.schema, depth=0)
        return json.dumps(value, ensure_ascii=False)
    return about_of(run.recipe.pattern).reply_forms.get(request.purpose, "")


def subject(run: Run) -> str:
    """Say which prompt the reply is for, as HTML, unless that is simply the latest card."""
    prompts = run.prompts
    if not prompts or not prompts[0].request or prompts[0] is run.events[-1]:
        return ""
    prompt, message = prompts[0], prompts[0].request.messages[-1]
    title = gettext("You are replying to event {seq}", seq=prompt.seq)
    return f"<b>{title}</b> {muted(byline(prompt))}{_scrolling(verbatim(text_in(message)))}"


def explanation(run: Run) -> str:
    """Describe the form of the reply, and give the model's instructions, as HTML."""
    request = waiting_request(run)
    return _form(run, request) + _instructions(request) if request else ""


def _instructions(request: Ask) -> str:
    texts = [text_in(message) for message in request.messages if message["role"] == "system"]
    if not texts:
        return ""
    title, html = gettext("The model's instructions"), _scrolling("".join(map(verbatim, texts)))
    # A list of tools says enough by itself. Any other reply cannot be written without these.
    return folded(title, html) if request.tool_names else f"<div>{muted(title)}</div>{html}"


def _scrolling(html: str) -> str:
    return f'<div tabindex="0" style="max-height:7.5em;overflow:auto">{html}</div>'


def _form(run: Run, request: Ask) -> str:
    if request.tool_names:
        form = _call_or_answer(request)
    elif request.schema:
        fields = _field_lines("", request.schema, request.schema, depth=0)
        form = "\n".join([skeleton(run), *fields])
    else:
        form = skeleton(run)
    if not form:
        return muted(gettext("Reply in plain words, unless the instructions ask for another form."))
    return muted(gettext("The form of a reply")) + verbatim(form, code=True)


def waiting_request(run: Run) -> Ask | None:
    """Return the request that the user is to answer, which is the first one that waits."""
    prompts = run.prompts
    return prompts[0].request if prompts else None


def _call_or_answer(request: Ask) -> str:
    tool = (request.actions or request.tools)[0]
    args = dict.fromkeys(tool["parameters"].get("required", []), BLANK)
    call = Step(BLANK, tool["name"], args).text
    answer = Step(BLANK, answer=BLANK).text if request.actions else gettext("your answer, in words")
    return f"{call}\n{gettext('or')}\n{answer}"


def _blank_value(schema: object, root: Json, depth: int) -> object:
    """Make a JSON value with the schema's shape. A list gets one item, to show its form."""
    part = _resolved(schema, root)
    if "const" in part:
        return part["const"]
    if depth > MAX_DEPTH or "enum" in part:
        return BLANK
    match _type_of(part):
        case "object":
            properties = properties_of(part).items()
            return {name: _blank_value(each, root, depth + 1) for name, each in properties}
        case "array":
            return [_blank_value(part.get("items"), root, depth + 1)]
        case "integer" | "number":
            return part.get("default", part.get("minimum", 0))
        case "boolean":
            return False
    return BLANK


def _field_lines(name: str, schema: object, root: Json, depth: int) -> Iterator[str]:
    """Yield a line for each field about which the schema says more than the skeleton shows."""
    part = _resolved(schema, root)
    facts = []
    if "enum" in part:
        facts.append(" | ".join(json.dumps(each, ensure_ascii=False) for each in part["enum"]))
    elif _type_of(part) == "boolean":
        facts.append("true | false")
    elif _type_of(part) == "array":
        facts.append(gettext("a list; repeat its item as needed"))
    if part.get("description"):
        facts.append(str(part["description"]))
    if facts:
        yield ": ".join(filter(None, [name, "; ".join(facts)]))
    if depth < MAX_DEPTH:
        if "items" in part:
            yield from _field_lines(f"{name}[]", part["items"], root, depth + 1)
        for field, each in properties_of(part).items():
            yield from _field_lines(field, each, root, depth + 1)


def _resolved(schema: object, root: Json) -> Json:
    """Take the first of several alternatives, and follow a reference such as "#/$defs/Step"."""
    part = as_object(schema)
    part = as_object(next(iter(part.get("anyOf") or part.get("oneOf") or []), part))
    reference = str(part.get("$ref", ""))
    if reference.startswith("#"):
        part = root
        for key in reference.split("/")[1:]:
            part = as_object(part.get(key))
    return part


def _type_of(schema: Json) -> object:
    declared = schema.get("type", "object" if "properties" in schema else "")
    return next(iter(declared), "") if isinstance(declared, list) else declared
