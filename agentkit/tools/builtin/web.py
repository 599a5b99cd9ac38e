"""Search Google through SerpApi, and boil the reply down to a few lines."""

import logging
import re
from typing import Any

from agentkit.core.errors import ToolError
from agentkit.core.tool import Json
from agentkit.keys import hide_keys

TIMEOUT_SECONDS = 20.0  # the library's default is 60,000 seconds
MAX_LINE_CHARACTERS = 600

# An answer box has a different shape for weather, shares, sums, definitions and so on.
# So its fields are all shown, except those that only help to draw a web page.
DECORATION = re.compile(r"link|url|image|thumbnail|icon|token|highlighted|^(type|kgmid|\w+_type)$")


def search_the_web(api_key: str, query: str, count: int, location: str) -> str:
    reply = _ask_serpapi(api_key, query, location)
    lines = [
        f"{label}: {facts}"
        for label, field in [("Answer", "answer_box"), ("About", "knowledge_graph")]
        for box in _objects(reply.get(field))[:1]
        if (facts := _facts(box))
    ]
    # Google no longer takes a number of results, so the list is cut here.
    for number, page in enumerate(_objects(reply.get("organic_results"))[:count], 1):
        text = ": ".join(filter(None, [_text(page.get("title")), _text(page.get("snippet"))]))
        link = _text(page.get("link"))
        lines.append(f"[{number}] {text} ({link})" if link else f"[{number}] {text}")
    found = "\n".join(lines) or "No results. Try other keywords."
    return hide_keys(f"From the web:\n{found}")


def _ask_serpapi(api_key: str, query: str, location: str) -> Json:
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
    try:
        reply = response.json()
    except ValueError:
        reply = None
    if problem := _problem(response.status_code, reply):
        raise ToolError(hide_keys(problem))
    return dict(reply)


def _problem(status: int, reply: Any) -> str:
    """Say what went wrong, if anything did. The library raises nothing for a refusal."""
    if status == 401:
        return "SerpApi refused the key, so search cannot work. Check SERPAPI_API_KEY."
    if status == 429:
        return "The account of SERPAPI_API_KEY has used up its searches. Do without search."
    if not isinstance(reply, dict):
        return f"SerpApi's reply could not be read (HTTP {status}). Try again."
    error = _text(reply.get("error"))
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


def _facts(box: Json) -> str:
    texts = {name: _text(value) for name, value in box.items() if not DECORATION.search(name)}
    # The answer goes first, where the limit on a line's length cannot cut it off.
    names = sorted(texts, key=lambda name: name not in ("answer", "result"))
    return _text([f"{name.replace('_', ' ')}: {texts[name]}" for name in names if texts[name]])


def _text(value: Any) -> str:
    """Show a string, a number or a list of those on one line. Anything deeper is left out."""
    items = value if isinstance(value, list) else [value]
    joined = "; ".join(str(item) for item in items if isinstance(item, str | int | float))
    line = " ".join(joined.split())
    return line if len(line) <= MAX_LINE_CHARACTERS else line[:MAX_LINE_CHARACTERS] + "..."
