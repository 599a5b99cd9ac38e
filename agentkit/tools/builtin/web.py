"""Search Google through SerpApi, and boil the reply down to a few lines."""

import logging
import re
import time
from typing import Any

from agentkit.core.errors import ToolError
from agentkit.core.tool import Json
from agentkit.host.keys import hide_keys
from agentkit.host.network import advised_wait

TIMEOUT_SECONDS = 20.0  # the library's default is 60,000 seconds
MAX_LINE_CHARACTERS, MAX_BOX_LINES, MAX_DEPTH = 600, 6, 5
MAX_WAIT_SECONDS = 8.0  # for a limit to pass, within the time that a tool is given

# An answer box has a different shape for weather, shares, sums, definitions and so on.
# So its fields are all shown, except those that only help to draw a web page.
DISPLAY_FIELD = re.compile(
    r"link|url|image|thumbnail|icon|token|highlighted|^(type|kgmid|\w+_type)$"
)
UNRELATED_FIELDS = ("people_also_search_for", "related_searches", "profiles", "source")
QUOTA_USED_UP = r"^(?!.*hour).*(run out|searches left|exhausted|used up)"  # both limits give a 429
ANSWER_FIELDS = ("answer", "result")


def search_the_web(api_key: str, query: str, count: int, location: str) -> str:
    reply = _ask_serpapi(api_key, query, location)
    lines = [
        f"{label}: {facts}"
        for label, field in [("Answer", "answer_box"), ("About", "knowledge_graph")]
        for box in _objects(reply.get(field))[:1]
        if (facts := _describe_box(box))
    ]
    # Google no longer takes a number of results, so the list is cut here.
    for number, page in enumerate(_objects(reply.get("organic_results"))[:count], 1):
        text = ": ".join(
            filter(None, [_one_line(page.get("title")), _one_line(page.get("snippet"))])
        )
        link = _one_line(page.get("link"))
        lines.append(f"[{number}] {text} ({link})" if link else f"[{number}] {text}")
    found = "\n".join(lines) or "No results. Try other keywords."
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
        # Its message holds the address, key and all, so only its kind is passed on.
        raise ToolError(
            f"SerpApi gave no answer ({type(error).__name__}). Try again, or check the network."
        ) from None
    wait = advised_wait(response.headers, response.text) if response.status_code == 429 else 0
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
        return "SerpApi refused the key, so search cannot work. Check SERPAPI_API_KEY."
    if status == 429 and re.search(QUOTA_USED_UP, str(reply), re.IGNORECASE):
        return "The account of SERPAPI_API_KEY has used up its searches. Do without search."
    if status == 429:
        return (
            "SerpApi's limit on searches an hour was reached for SERPAPI_API_KEY. "
            "It will pass: try again later, or do without search."
        )
    if not isinstance(reply, dict):
        return f"SerpApi's reply could not be read (HTTP {status}). Try again."
    error = _one_line(reply.get("error"))
    # Finding nothing also sets `error`, though the search succeeded.
    succeeded = any(m.get("status") == "Success" for m in _objects(reply.get("search_metadata")))
    if status == 200 and (succeeded or not error):
        return ""
    advice = "Leave out the location." if "location" in error.lower() else "Try again."
    return f"SerpApi could not search: {error.rstrip('.') or f'HTTP {status}'}. {advice}"


def _hide_key_in_log(record: logging.LogRecord) -> bool:
    """urllib3 logs each address that it fetches, and SerpApi takes the key in the address."""
    if "api_key=" in (message := record.getMessage()):
        record.msg, record.args = re.sub(r"api_key=[^&\s]*", "api_key=[key hidden]", message), ()
    return True


def _objects(value: Any) -> list[Json]:
    """A field may hold one object, a list of them, or nothing."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def _describe_box(box: Json) -> str:
    """One line for the plain fields, and one for each that holds more, such as a forecast."""
    fields = {name: value for name, value in box.items() if not DISPLAY_FIELD.search(name)}
    nested = [name for name in fields if _objects(fields[name]) and name not in UNRELATED_FIELDS]
    # The answer goes first, where the limit on a line's length cannot cut it off.
    plain = sorted(
        (n for n in fields if not _objects(fields[n])), key=lambda n: n not in ANSWER_FIELDS
    )
    lines = [{name: fields[name] for name in plain}, *({name: fields[name]} for name in nested)]
    return "\n".join(filter(None, map(_one_line, lines[:MAX_BOX_LINES])))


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
    texts = {
        name: _flatten(v, depth + 1) for name, v in value.items() if not DISPLAY_FIELD.search(name)
    }
    facts = (f"{name.replace('_', ' ')}: {text}" for name, text in texts.items() if text)
    return (", " if depth else "; ").join(facts)
