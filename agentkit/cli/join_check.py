"""Check that a class's join address would answer. Only this computer's own address is tried."""

import os
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException

from agentkit.core import Phrase

TIMEOUT_SECONDS = 3
CODE_FIELD = b'name="code"'  # in the HTML of a class's join form


def join_problem(address: str, port: int) -> Phrase | None:
    """Return what would keep students out, or None if a class is served there or could be."""
    try:
        listener = socket.create_server(("0.0.0.0", port))
    except OSError as error:
        if _is_serving_a_class(address, port):
            return None
        return Phrase(
            "Port {port} is taken ({cause}). Choose another with --port.",
            port=port,
            cause=os.strerror(error.errno or 0),
        )
    try:
        with listener, socket.create_connection((address, port), TIMEOUT_SECONDS):
            return None
    except OSError:
        return Phrase(
            "It does not answer. Allow Python through the firewall, and turn any VPN off."
        )


def _is_serving_a_class(address: str, port: int) -> bool:
    connection = HTTPConnection(address, port, timeout=TIMEOUT_SECONDS)
    with closing(connection), suppress(OSError, HTTPException):
        connection.request("GET", "/")
        return CODE_FIELD in connection.getresponse().read(10_000)
    return False
