"""One HTTP exchange: bounded in time and size, and kept to the host that it began with."""

import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from agentkit.core import ToolError
from agentkit.core.errors import OutcomeUnknown
from agentkit.host.network import client_for

MAX_BYTES = 1_000_000
MAX_REDIRECTS = 5


class Response(NamedTuple):
    status: int
    text: str
    is_json: bool


def check_address(url: str, field: str) -> None:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or "{" in parts.netloc or "\\" in url:
        raise ValueError(f"{field} must begin with http:// or https:// and a fixed host.")
    if "@" in parts.netloc:
        raise ValueError(f"{field} must not hold a password. Name a secret under auth.")


def exchange(method: str, url: str, seconds: float, **content: Any) -> Response:
    """Raises ToolError. Its message has the host and never the address, which may hold a key."""
    import httpx2

    host, deadline = urlsplit(url).netloc, time.monotonic() + seconds
    try:
        with client_for(url) as client:
            request = client.build_request(method, url, timeout=seconds, **content)
            for _ in range(MAX_REDIRECTS + 1):
                response = client.send(request, stream=True)
                if not response.next_request:
                    is_json = "json" in response.headers.get("content-type", "")
                    return Response(
                        response.status_code, _read_body(response, host, deadline), is_json
                    )
                response.close()
                if not _is_same_server(request.url, response.next_request.url):
                    raise ToolError(f"{host} redirected to another host, which is not followed.")
                if response.status_code == 301 and response.next_request.method != request.method:
                    raise ToolError(f"{host} says that this path has moved, so nothing was done.")
                request = response.next_request
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        raise ToolError(f"Could not connect to {host}.") from None
    except (httpx2.TimeoutException, TimeoutError):
        raise OutcomeUnknown(f"{host} took more than {seconds:g} s.") from None
    except (httpx2.InvalidURL, httpx2.LocalProtocolError, UnicodeError):
        raise ToolError("An argument or a secret cannot be sent: check its characters.") from None
    except httpx2.HTTPError:
        raise OutcomeUnknown(f"The reply from {host} broke off.") from None
    raise ToolError(f"{host} redirected more than {MAX_REDIRECTS} times.")


def _is_same_server(old: Any, new: Any) -> bool:
    is_upgrade = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.host == new.host and (is_upgrade or (old.scheme, old.port) == (new.scheme, new.port))


def _read_body(response: Any, host: str, deadline: float) -> str:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise OutcomeUnknown(f"{host} sent more than the limit of {MAX_BYTES:,} bytes.")
        if time.monotonic() > deadline:  # the library's limit is for each read
            raise TimeoutError
    return body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")
