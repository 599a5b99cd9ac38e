"""Who may call a service: anyone on this computer, or anyone with the token."""

from hmac import compare_digest

from agentkit.host.keys import SHORTEST_KEY
from agentkit.host.network import is_loopback
from agentkit.settings import Settings, SettingsError


def token_for(host: str) -> str:
    """The token that callers must send, if any."""
    token = Settings().get("AGENTKIT_TOKEN")
    if not token and not is_loopback(host):
        raise SettingsError(f"Other computers can reach {host}, so set AGENTKIT_TOKEN first.")
    if token and (len(token) < SHORTEST_KEY or not token.isascii()):
        raise SettingsError(f"AGENTKIT_TOKEN must be {SHORTEST_KEY} or more ASCII characters.")
    return token


def is_authorised(header: str, token: str) -> bool:
    scheme, _, given = header.partition(" ")
    return not token or (
        scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode())
    )
