"""The page on a JupyterHub, where a browser can reach it only through jupyter-server-proxy."""

import os
import secrets
import socket
from dataclasses import dataclass, field


@dataclass(frozen=True)
class HubRoute:
    prefix: str  # of this user's server, such as /user/mia/
    port: int
    # Other users share this computer, so a request must show the ticket even on loopback.
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)

    @property
    def path(self) -> str:
        return f"{self.prefix.rstrip('/')}/proxy/{self.port}"

    @property
    def url(self) -> str:
        return f"{self.path}/?ticket={self.ticket}"


def route_on_this_hub() -> HubRoute | None:
    """Choose a port if this is a hub. Gradio must know its path, and so its port, to start."""
    prefix = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    if not prefix:
        return None
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return HubRoute(prefix, probe.getsockname()[1])
