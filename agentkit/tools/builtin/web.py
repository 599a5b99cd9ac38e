"""Web search, which asks Google through SerpApi and shortens the reply to a few lines."""

import logging
import re
import time
from typing import Any

from agentkit.core import Json, Phrase, ToolError
from agentkit.host.keys import hide_keys
from agentkit.host.network import retry_after_seconds
from agentkit.parsing.citations import NO_RESULTS

TIMEOUT_SECONDS = 20.0  # the library's default is 60,000 seconds
MAX_LINE_CHARACTERS = 600
MAX_BOX_LINES = 6
MAX_DEPTH = 5
MAX_WAIT_SECONDS = 8.0  # for a rate limit to pass; it must fit within the tool's timeout

# An answer box has a different shape for weather, shares, arithmetic and so on.
# So we show all of its fields, except those that only help to draw a web page.
DISPLAY_FIELD = re.compile(
    r"link|url|image|thumbnail|icon|token|highlighted|^(type|kgmid|\w+_type)$"
)
UNRELATED_FIELDS = ("people_also_search_for", "related_searches", "profiles", "source")
# The hourly limit and the plan's quota both give HTTP 429, so only the words tell them apart.
QUOTA_USED_UP = r"^(?!.*hour).*(run out|searches left|exhausted|used up)"
ANSWER_FIELDS = ("answer", "result")


def search_the_web(api_key: str, query: str, count: int, location: str) -> str:
    reply = _ask_serpapi(api_key, query, location)
    lines = []
    for label, field in [("Answer", "answer_box"), ("About", "knowledge_graph")]:
        boxes = _objects(reply.get(field))
        if boxes and (facts := _describe_box(boxes[0])):
            lines.append(f"{label}: {facts}")
    # Google no longer takes a number of results, so the list is cut here.
    for number, page in enumerate(_objects(reply.get("organic_results"))[:count], 1):
        title, snippet, link = (_one_line(page.get(key)) for key in ("title", "snippet", "link"))
        text = ": ".join(filter(None, [title, snippet]))
        lines.append(f"[{number}] {text} ({link})" if link else f"[{number}] {text}")
    found = "\n".join(lines) or f"{NO_RESULTS} Try other keywords."
    return hide_keys(f"From the web:\n{found}")


def _ask_serpapi(api_key: str, query: str, location: str, may_wait: bool = True) -> Json:
    from serpapi import GoogleSearch

    for logger in ("urllib3.connectionpool", "urllib3.connection"):
        logging.getLogger(logger).addFilter(_hide_key_in_log)
    client = GoogleSearch(
        {"q": query, "location": location or None, "api_key": api_key, "output": "json"}
    )
    client.timeout = TIMEOUT_SECONDS
    try:
        response = client.get_response()
    except (OSError, ValueError) as error:
        # The error's message has the address with the key in it, so we pass on only its type.
        raise ToolError(
            Phrase(
                "SerpApi gave no answer ({cause}). Try again, or check the network.",
                cause=type(error).__name__,
            )
        ) from None
    wait = (
        retry_after_seconds(response.headers, response.text) if response.status_code == 429 else 0
    )
    if may_wait and 0 < wait <= MAX_WAIT_SECONDS:
        time.sleep(wait)
        return _ask_serpapi(api_key, query, location, may_wait=False)
    try:
        reply = response.json()
    except ValueError:
        reply = None
    if problem := _error_message(response.status_code, reply):
        raise ToolError(hide_keys(problem))
    return dict(reply)


def _error_message(status: int, reply: Any) -> str:
    """Say what went wrong, if anything did. The library raises nothing for a refusal."""
    if status == 401:
        return Phrase("SerpApi refused the key, so search cannot work. Check SERPAPI_API_KEY.")
    if status == 429 and re.search(QUOTA_USED_UP, str(reply), re.IGNORECASE):
        return Phrase("The account of SERPAPI_API_KEY has used up its searches. Do without search.")
    if status == 429:
        return Phrase(
            "SerpApi's limit on searches an hour was reached for SERPAPI_API_KEY. "
            "It will pass: try again later, or do without search."
        )
    if not isinstance(reply, dict):
        return Phrase(
            "SerpApi's reply could not be read (HTTP {status}). Try again.", status=status
        )
    error = _one_line(reply.get("error"))
    # Finding nothing also sets `error`, though the search succeeded.
    metadata = _objects(reply.get("search_metadata"))
    succeeded = any(entry.get("status") == "Success" for entry in metadata)
    if status == 200 and (succeeded or not error):
        return ""
    cause = error.rstrip(".") or f"HTTP {status}"
    if "location" in error.lower():
        return Phrase("SerpApi could not search: {cause}. Leave out the location.", cause=cause)
    return Phrase("SerpApi could not search: {cause}. Try again.", cause=cause)


def _hide_key_in_log(record: logging.LogRecord) -> bool:
    """Hide the key in urllib3's log of addresses, since SerpApi takes the key in the address."""
    message = record.getMessage()
    if "api_key=" in message:
        record.msg = re.sub(r"api_key=[^&\s]*", "api_key=[key hidden]", message)
        record.args = ()
    return True


def _objects(value: Any) -> list[Json]:
    """Return the objects in a field, which may hold one object, a list of them, or nothing."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def _describe_box(box: Json) -> str:
    """Write one line for the plain fields, and one for each nested field, such as a forecast."""
    fields = _content_fields(box)
    nested = [name for name in fields if _objects(fields[name])]
    plain = [name for name in fields if name not in nested]
    # The answer goes first, where the limit on a line's length cannot cut it off.
    plain.sort(key=lambda name: name not in ANSWER_FIELDS)
    lines = [{name: fields[name] for name in plain}]
    lines += [{name: fields[name]} for name in nested if name not in UNRELATED_FIELDS]
    return "\n".join(filter(None, map(_one_line, lines[:MAX_BOX_LINES])))


def _content_fields(value: Json) -> Json:
    return {name: item for name, item in value.items() if not DISPLAY_FIELD.search(name)}


def _one_line(value: Any) -> str:
    line = " ".join(_flatten(value).split())
    return line if len(line) <= MAX_LINE_CHARACTERS else line[:MAX_LINE_CHARACTERS] + "..."


def _flatten(value: Any, depth: int = 0) -> str:
    if not isinstance(value, dict | list):
        return "" if value is None else str(value)
    if depth > MAX_DEPTH:
        return ""
    if isinstance(value, list):
        return "; ".join(filter(None, (_flatten(item, depth + 1) for item in value)))
    texts = {name: _flatten(item, depth + 1) for name, item in _content_fields(value).items()}
    facts = (f"{name.replace('_', ' ')}: {text}" for name, text in texts.items() if text)
    separator = "; " if depth == 0 else ", "
    return separator.join(facts)
