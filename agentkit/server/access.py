"""The rule for who may call a service: anyone on this computer, or anyone who has the token."""

from hmac import compare_digest

from agentkit.core import Phrase
from agentkit.host.keys import MIN_KEY_LENGTH
from agentkit.host.network import is_loopback
from agentkit.settings import Settings, SettingsError


def token_for(host: str) -> str:
    """Return the token that callers of a server on this host must send, or "" if they need none."""
    token = Settings().get("AGENTKIT_TOKEN")
    if not token and not is_loopback(host):
        raise SettingsError(
            Phrase("Other computers can reach {host}, so set AGENTKIT_TOKEN first.", host=host)
        )
    if token and (len(token) < MIN_KEY_LENGTH or not token.isascii()):
        raise SettingsError(
            Phrase("AGENTKIT_TOKEN must be {count} or more ASCII characters.", count=MIN_KEY_LENGTH)
        )
    return token


def is_authorised(header: str, token: str) -> bool:
    """Say whether this Authorization header holds the token. With no token, every caller passes."""
    if not token:
        return True
    scheme, _, sent = header.partition(" ")
    return scheme.lower() == "bearer" and compare_digest(sent.strip().encode(), token.encode())
