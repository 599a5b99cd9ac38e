"""What every HTTP client and server here needs to know about addresses."""

import ipaddress
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

if TYPE_CHECKING:
    import httpx2


def client_for(url: str) -> "httpx2.Client":
    import httpx2

    host = urlsplit(url).hostname or ""
    # A proxy from the environment would capture even loopback.
    is_here = is_loopback(host) or host in ("0.0.0.0", "::")
    return httpx2.Client(trust_env=not is_here, verify=_certificates())


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


@cache
def _certificates() -> Any:
    """Loading them takes longer than a request to a local server, so clients share them."""
    import httpx2

    return httpx2.create_ssl_context()
