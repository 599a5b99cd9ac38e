"""Errors and checks that all the APIs share."""

import json
from collections.abc import Iterable
from typing import Any

from agentkit.core import Call, Json, Phrase


class ApiError(Exception):
    """An error that is sent to the program in the API's own form."""

    def __init__(self, message: str, status: int = 400, code: str = "", param: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param

    def body(self) -> Json:
        kind = "invalid_request_error" if self.status < 500 else "server_error"
        about = {"type": kind, "param": self.param or None, "code": self.code or None}
        return {"error": {"message": str(self), **about}}


def unsupported(what: str, param: str) -> ApiError:
    message = Phrase("agentkit watch does not support {what}.", what=what)
    return ApiError(message, 400, "unsupported_parameter", param)


def refuse_parameters(body: Json, names: Iterable[str]) -> None:
    for name in names:
        if body.get(name):
            raise unsupported(f"`{name}`", name)


def checked(value: Any, kind: Any, param: str) -> Any:
    if not isinstance(value, kind):
        raise ApiError(
            Phrase("`{param}` is missing, or of the wrong type.", param=param), param=param
        )
    return value


def objects_in(value: Any, param: str) -> list[Json]:
    return [checked(item, dict, param) for item in checked(value, list, param)]


def tool_spec(kind: Any, function: Any) -> Json:
    if kind != "function":
        raise unsupported(
            Phrase("tools of the type {kind}, only functions", kind=repr(kind)[:40]), "tools"
        )
    checked(checked(function, dict, "tools.function").get("name"), str, "tools.name")
    fields = {name: value for name, value in function.items() if value is not None}
    spec = {"description": "", "parameters": {"type": "object", "properties": {}}} | fields
    checked(spec["parameters"], dict, "tools.parameters")
    return spec


def arguments_of(call: Call) -> str:
    """Return a call's arguments as JSON. Broken JSON stays as the model wrote it."""
    return call.args if isinstance(call.args, str) else json.dumps(call.args, ensure_ascii=False)


def sse(data: Json, name: str = "") -> str:
    """Format one server-sent event."""
    heading = f"event: {name}\n" if name else ""
    return f"{heading}data: {json.dumps(data)}\n\n"
