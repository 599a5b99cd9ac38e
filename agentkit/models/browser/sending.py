"""Send an HTTP request from a web worker, and wait for the whole response.

This uses a blocking XMLHttpRequest. Python can wait for `fetch` only in some browsers, and never
while it handles the press of a button.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes
    was_redirected: bool


def send(
    method: str, url: str, headers: Mapping[str, str], body: bytes, seconds: float
) -> Response:
    """Return the response, or raise TimeoutError or ConnectionError.

    The browser adds its cookies only to a request for the site's own origin.
    """
    js, ffi = import_module("js"), import_module("pyodide.ffi")
    request = js.XMLHttpRequest.new()
    try:
        request.open(method, url, False)
        request.responseType = "arraybuffer"
        request.timeout = max(1, round(seconds * 1000))  # 0 would mean no limit
        for name, value in headers.items():
            request.setRequestHeader(name, value)
        request.send(ffi.to_js(body) if body else None)
    except ffi.JsException as error:
        raise (TimeoutError if error.name == "TimeoutError" else ConnectionError) from None
    lines = (line.partition(": ") for line in request.getAllResponseHeaders().splitlines())
    return Response(
        request.status,
        {name.lower(): value for name, _, value in lines},
        request.response.to_bytes() if request.response else b"",
        was_redirected=request.responseURL != js.URL.new(url).href,
    )
