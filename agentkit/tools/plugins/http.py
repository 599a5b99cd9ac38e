"""A tool that is an HTTP endpoint: its arguments become the path, the query and the body."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, quote

from agentkit.core import Json, Tool, ToolError
from agentkit.tools.plugins.auth import Auth, Credentials
from agentkit.tools.plugins.exchange import Response, check_address, exchange
from agentkit.tools.results import JsonText
from agentkit.tools.schemas import argument_checker, schema_of

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


def http_tool(
    name: str,
    url: str,
    parameters: Json | None = None,
    description: str = "",
    method: str = "GET",
    auth: Auth | None = None,
    needs_approval: bool = False,
    timeout: float = 20.0,
    form: bool = False,
) -> Tool:
    """A parameter that the address names, as in `/books/{id}`, goes there.

    The others go in the query of a GET or DELETE, and else in a JSON body, or with `form` in a
    form. `"in": "query"` or `"in": "body"` on a parameter overrides that.
    """
    check_address(url, "The address")
    if (method := method.upper()) not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}.")
    schema = schema_of(parameters)
    places = {key: details.get("in") for key, details in schema["properties"].items()}
    for key in _PLACEHOLDER.findall(url):
        if key not in schema.get("required", []) and "default" not in schema["properties"].get(
            key, {}
        ):
            raise ValueError(f"The address has {{{key}}}, so {key} must be a required parameter.")
    if wrong := [
        key for key, place in places.items() if place not in (None, "path", "query", "body")
    ]:
        raise ValueError(f'parameters: the "in" of {wrong[0]} must be path, query or body.')
    return Tool(
        name,
        description,
        schema,
        _Endpoint(method, url, places, auth, timeout, form),
        needs_approval,
        repeatable=method == "GET",
        timeout=timeout + 1,  # the endpoint's own message comes first
        convert=argument_checker(schema),
    )


@dataclass
class _Endpoint:
    method: str
    url: str
    places: Json
    auth: Auth | None
    seconds: float
    form: bool

    def __call__(self, /, **args: Any) -> str:
        credentials = self.auth.credentials() if self.auth else Credentials({}, {})
        response = self._send(args, credentials)
        if response.status == 401 and self.auth:
            renewed = self.auth.credentials(refused=credentials)
            response = response if renewed == credentials else self._send(args, renewed)
        if response.status >= 300:
            raise ToolError(f"HTTP {response.status}. {response.text}".strip())
        if response.is_json and response.text:
            return JsonText(response.text)
        return response.text or f"HTTP {response.status}, with no content."

    def _send(self, args: Json, credentials: Credentials) -> Response:
        path, _, fixed_query = self.url.partition("?")
        url = _PLACEHOLDER.sub(lambda found: _path_segment(found[1], args[found[1]]), path)
        fixed: Json = {
            key: [
                _PLACEHOLDER.sub(lambda found: _as_text(args[found[1]]), value) for value in values
            ]
            for key, values in parse_qs(fixed_query, keep_blank_values=True).items()
        }
        usual = "query" if self.method in ("GET", "DELETE") else "body"
        rest = {key: value for key, value in args.items() if f"{{{key}}}" not in self.url}
        body = {key: v for key, v in rest.items() if (self.places.get(key) or usual) == "body"}
        # The arguments come first, so that none can replace a fixed value or the key.
        query = _as_query_values({key: v for key, v in rest.items() if key not in body}) | fixed
        content = {"data": _as_query_values(body)} if self.form else {"json": body}
        return exchange(
            self.method,
            url,
            self.seconds,
            params=query | credentials.query,
            headers=credentials.headers,
            **(content if body or usual == "body" else {}),
        )


def _path_segment(name: str, value: Any) -> str:
    if not _as_text(value).strip("."):  # these would lead to another path, however they are quoted
        raise ToolError(f"{name} cannot be empty, or only dots.")
    return quote(_as_text(value), safe="")


def _as_query_values(values: Json) -> Json:
    return {
        key: [_as_text(item) for item in value] if isinstance(value, list) else _as_text(value)
        for key, value in values.items()
        if value is not None
    }


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
