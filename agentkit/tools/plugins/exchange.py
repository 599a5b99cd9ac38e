"""Send one HTTP request and read its response, within limits of time and size, on one host."""

import time
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from agentkit.core import Phrase, ToolError
from agentkit.core.errors import OutcomeUnknown
from agentkit.host.network import client_for

MAX_BYTES = 1_000_000
MAX_REDIRECTS = 5


class Response(NamedTuple):
    status: int
    text: str
    is_json: bool


def check_address(url: str, field: str) -> None:
    """Raise ValueError unless this is a web address with a fixed host. The error names `field`."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or "{" in parts.netloc or "\\" in url:
        raise ValueError(
            Phrase("{field} must begin with http:// or https:// and a fixed host.", field=field)
        )
    if "@" in parts.netloc:
        raise ValueError(
            Phrase("{field} must not hold a password. Name a secret under auth.", field=field)
        )


def exchange(method: str, url: str, seconds: float, **content: Any) -> Response:
    """Send a request and return the response, or raise ToolError.

    An error names only the host, because the rest of the address may hold a key.
    """
    import httpx2

    host = urlsplit(url).netloc
    deadline = time.monotonic() + seconds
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
                _check_redirect(request, response, host)
                request = response.next_request
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        raise ToolError(Phrase("Could not connect to {host}.", host=host)) from None
    except (httpx2.TimeoutException, TimeoutError):
        raise OutcomeUnknown(
            Phrase("{host} took more than {seconds} s.", host=host, seconds=f"{seconds:g}")
        ) from None
    except (httpx2.InvalidURL, httpx2.LocalProtocolError, UnicodeError):
        raise ToolError(
            Phrase("An argument or a secret cannot be sent: check its characters.")
        ) from None
    except httpx2.HTTPError:
        raise OutcomeUnknown(Phrase("The reply from {host} broke off.", host=host)) from None
    raise ToolError(
        Phrase("{host} redirected more than {limit} times.", host=host, limit=MAX_REDIRECTS)
    )


def _check_redirect(request: Any, response: Any, host: str) -> None:
    if not _is_same_server(request.url, response.next_request.url):
        raise ToolError(
            Phrase("{host} redirected to another host, which is not followed.", host=host)
        )
    # Following a 301 turns a POST into a GET, which would look like a success.
    if response.status_code == 301 and response.next_request.method != request.method:
        raise ToolError(
            Phrase("{host} says that this path has moved, so nothing was done.", host=host)
        )


def _is_same_server(old: Any, new: Any) -> bool:
    is_upgrade = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.host == new.host and (is_upgrade or (old.scheme, old.port) == (new.scheme, new.port))


def _read_body(response: Any, host: str, deadline: float) -> str:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise OutcomeUnknown(
                Phrase(
                    "{host} sent more than the limit of {limit} bytes.",
                    host=host,
                    limit=f"{MAX_BYTES:,}",
                )
            )
        if time.monotonic() > deadline:  # the library limits each read, but not the total
            raise TimeoutError
    return body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")
