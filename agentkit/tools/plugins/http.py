"""A tool that is an HTTP endpoint: its arguments become the path, the query and the body."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, quote

from agentkit.core import Json, Phrase, Tool, ToolError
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
    """Make a tool that sends one HTTP request for each call.

    A parameter that the address names, as in `/books/{id}`, goes there. For GET and DELETE the
    others go in the query. For other methods they go in a JSON body, or in a form if `form` is
    true. `"in": "query"` or `"in": "body"` on a parameter overrides that.
    """
    check_address(url, Phrase("The address"))
    method = method.upper()
    if method not in METHODS:
        raise ValueError(
            Phrase(
                "method must be one of {methods}, not {method}.",
                methods=", ".join(METHODS),
                method=repr(method),
            )
        )
    schema = schema_of(parameters)
    places = {key: details.get("in") for key, details in schema["properties"].items()}
    for key in _PLACEHOLDER.findall(url):
        has_default = "default" in schema["properties"].get(key, {})
        if key not in schema.get("required", []) and not has_default:
            raise ValueError(
                Phrase(
                    "The address has {placeholder}, so {name} must be a required parameter.",
                    placeholder=f"{{{key}}}",
                    name=key,
                )
            )
    for key, place in places.items():
        if place not in (None, "path", "query", "body"):
            raise ValueError(
                Phrase('parameters: the "in" of {name} must be path, query or body.', name=key)
            )
    return Tool(
        name,
        description,
        schema,
        _Endpoint(method, url, places, auth, timeout, form),
        needs_approval,
        repeatable=method == "GET",
        timeout=timeout + 1,  # so that the request's own limit, which says more, is first
        convert=argument_checker(schema),
    )


@dataclass
class _Endpoint:
    """The function of an HTTP tool."""

    method: str
    url: str
    places: Json  # each parameter's "in", or None
    auth: Auth | None
    seconds: float
    form: bool

    def __call__(self, /, **args: Any) -> str:
        credentials = self.auth.credentials() if self.auth else Credentials({}, {})
        response = self._send(args, credentials)
        if response.status == 401 and self.auth:
            renewed = self.auth.credentials(refused=credentials)
            if renewed != credentials:
                response = self._send(args, renewed)
        if response.status >= 300:
            raise ToolError(f"HTTP {response.status}. {response.text}".strip())
        if response.is_json and response.text:
            return JsonText(response.text)
        return response.text or Phrase("HTTP {status}, with no content.", status=response.status)

    def _send(self, args: Json, credentials: Credentials) -> Response:
        url, fixed_query = self._fill_in_address(args)
        default_place = "query" if self.method in ("GET", "DELETE") else "body"
        query: Json = {}
        body: Json = {}
        for key, value in args.items():
            if f"{{{key}}}" in self.url:
                continue
            if (self.places.get(key) or default_place) == "body":
                body[key] = value
            else:
                query[key] = value
        content: Json = {}
        if body or default_place == "body":
            content = {"data": _as_query_values(body)} if self.form else {"json": body}
        # The arguments come first, so that none of them can replace a fixed value or the key.
        params = _as_query_values(query) | fixed_query | credentials.query
        return exchange(
            self.method, url, self.seconds, params=params, headers=credentials.headers, **content
        )

    def _fill_in_address(self, args: Json) -> tuple[str, Json]:
        """Fill in the address's placeholders. Return it without its query, and that query."""

        def fill_in(value: str) -> str:
            return _PLACEHOLDER.sub(lambda match: _as_text(args[match[1]]), value)

        path, _, query_text = self.url.partition("?")
        url = _PLACEHOLDER.sub(lambda match: _path_segment(match[1], args[match[1]]), path)
        query = parse_qs(query_text, keep_blank_values=True)
        return url, {key: [fill_in(value) for value in values] for key, values in query.items()}


def _path_segment(name: str, value: Any) -> str:
    if not _as_text(value).strip("."):  # these would lead to another path, however they are quoted
        raise ToolError(Phrase("{name} cannot be empty, or only dots.", name=name))
    return quote(_as_text(value), safe="")


def _as_query_values(values: Json) -> Json:
    return {
        key: [_as_text(item) for item in value] if isinstance(value, list) else _as_text(value)
        for key, value in values.items()
        if value is not None
    }


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
