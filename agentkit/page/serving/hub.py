"""The page on a JupyterHub, where the browser reaches it only by way of jupyter-server-proxy."""

import os
import secrets
import socket
from dataclasses import dataclass, field


@dataclass(frozen=True)
class HubRoute:
    prefix: str  # of this user's server, such as /user/mia/
    port: int
    # Other users may be on the same computer, so being on loopback proves nothing there.
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)

    @property
    def path(self) -> str:
        return f"{self.prefix.rstrip('/')}/proxy/{self.port}"

    @property
    def url(self) -> str:
        return f"{self.path}/?ticket={self.ticket}"


def route_on_this_hub() -> HubRoute | None:
    """Gradio must be told its path before it starts, so the port is chosen here."""
    if not (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        return None
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return HubRoute(prefix, probe.getsockname()[1])
