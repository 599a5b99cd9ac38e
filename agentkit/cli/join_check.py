"""Would a class's join address answer? Only this computer's own address is tried."""

import os
import socket
from contextlib import suppress
from http.client import HTTPConnection, HTTPException

SECONDS = 3


def join_problem(address: str, port: int) -> str:
    """Nothing, if a class is being served there or one could be."""
    try:
        listener = socket.create_server(("0.0.0.0", port))
    except OSError as error:
        if _is_serving_a_class(address, port):
            return ""
        return (
            f"port {port} is taken ({os.strerror(error.errno or 0)}). Choose another with --port."
        )
    try:
        with listener, socket.create_connection((address, port), SECONDS):
            return ""
    except OSError:
        return "it does not answer. Allow Python through the firewall, and turn any VPN off."


def _is_serving_a_class(address: str, port: int) -> bool:
    connection = HTTPConnection(address, port, timeout=SECONDS)
    with suppress(OSError, HTTPException):
        connection.request("GET", "/")
        return b"Class code" in connection.getresponse().read(10_000)
    return False
