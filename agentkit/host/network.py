"""Addresses, proxies and retry times, for agentkit's HTTP clients and servers."""

import ipaddress
import re
import socket
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from agentkit.host.environment import temporary_environment

if TYPE_CHECKING:
    import httpx2

VIRTUAL_ADAPTER = re.compile(
    r"(?i)docker|br-|veth|virbr|vmnet|vmware|virtualbox|u?tun|tap|wg|tailsc"
)
_PROXY_SCHEMES = {"http", "https"}
_SECONDS_PER_UNIT = {"ms": 0.001, "milli": 0.001, "s": 1, "秒": 1, "m": 60, "h": 3600}
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(ms|milli|[smh秒])")
_RETRY_ADVICE = re.compile(  # as in "retryDelay": "34s", and "try again in 1m2.5s"
    rf"(?:[Rr]etry|again|[Ww]ait|请)\D{{0,14}}((?:{_DURATION.pattern}){{1,3}})"
)


def client_for(url: str) -> "httpx2.Client":
    import httpx2

    # A proxy from the environment would also be given the requests for this computer.
    return httpx2.Client(trust_env=not is_this_computer(url), verify=_certificates())


def is_this_computer(url: str) -> bool:
    host = (urlsplit(url).hostname or "").removesuffix(".")
    return is_loopback(host) or host in ("0.0.0.0", "::")


def variables_that_bypass_the_proxy(*hosts: str) -> dict[str, str]:
    """Return variables that keep these hosts, and loopback, away from the user's proxy."""
    from urllib.request import getproxies

    proxies = getproxies()
    if not proxies.keys() - {"no"}:
        return {}
    # Once any *_proxy variable is set, Python stops reading the proxy settings of Windows and
    # macOS. So the system's proxy must be spelled out too, or it would be turned off.
    variables = {f"{scheme}_proxy": proxies[scheme] for scheme in proxies.keys() & _PROXY_SCHEMES}
    exceptions = [*proxies.get("no", "").split(","), "127.0.0.1", "localhost", *hosts]
    listed = "*" if "*" in exceptions else ",".join(dict.fromkeys(filter(None, exceptions)))
    return variables | {"no_proxy": listed, "NO_PROXY": listed}


def bypass_proxy(url: str) -> AbstractContextManager[None]:
    """Keep a library's requests to this computer away from the proxy, in a `with` block."""
    if not is_this_computer(url):
        return nullcontext()
    return temporary_environment(variables_that_bypass_the_proxy(urlsplit(url).hostname or ""))


def retry_after_seconds(headers: Mapping[str, str], body: str) -> float:
    """Return the seconds that a busy server asks us to wait, in a header or its body, or else 0."""
    from email.utils import parsedate_to_datetime

    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    with suppress(KeyError, ValueError):
        until = parsedate_to_datetime(headers["retry-after"]).timestamp()
        now = time.time()
        with suppress(KeyError, ValueError):  # prefer the server's clock, since ours may be wrong
            now = parsedate_to_datetime(headers["date"]).timestamp()
        return max(until - now, 0)
    advice = _RETRY_ADVICE.search(body[:10_000])
    duration = advice[1] if advice else headers.get("x-ratelimit-reset-requests", "")
    parts = _DURATION.findall(duration)
    return sum(float(number) * _SECONDS_PER_UNIT[unit] for number, unit in parts)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def host_name(host_header: str) -> str:
    """Return a Host header without its port, or an empty string if it is malformed."""
    with suppress(ValueError):
        return "" if "@" in host_header else urlsplit(f"//{host_header}").hostname or ""
    return ""


def is_from_another_site(origin_header: str | None, host_header: str) -> bool:
    return origin_header is not None and origin_header.lower().partition("://")[2] != host_header


def own_addresses() -> list[str]:
    """Return the addresses at which others may reach this computer, the likeliest first.

    They are read from its adapters, so nothing is sent, and no internet is needed.
    """
    import psutil

    states = psutil.net_if_stats()
    candidates = []
    for adapter, entries in psutil.net_if_addrs().items():
        if adapter in states and states[adapter].isup:
            for entry in entries:
                if entry.family == socket.AF_INET and not is_loopback(entry.address):
                    candidates.append((_rank(adapter, entry.address), entry.address))
    return [address for _, address in sorted(candidates)] or ["127.0.0.1"]


def _rank(adapter: str, address: str) -> tuple[bool, bool, bool]:
    """Return a sort key that puts a real adapter's private address, as on wifi, first."""
    parsed = ipaddress.ip_address(address)
    return bool(VIRTUAL_ADAPTER.match(adapter)), parsed.is_link_local, not parsed.is_private


@cache
def _certificates() -> Any:
    """Load the TLS certificates once, since that takes longer than a request to a local server."""
    import httpx2

    return httpx2.create_ssl_context()
