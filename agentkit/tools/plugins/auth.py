"""The ways to sign in. Each reads its secret from an environment variable, so no file holds it."""

import json
import re
import time
from base64 import b64encode
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple, Protocol
from urllib.parse import quote_plus

from agentkit.core import Phrase, ToolError
from agentkit.host.keys import remember_key
from agentkit.settings import KEY_SETTINGS, Settings
from agentkit.tools.plugins.exchange import Response, check_address, exchange

TOKEN_TIMEOUT_SECONDS = 15.0
EXPIRY_MARGIN_SECONDS = 10
ADVICE_FOR_ERROR_CODES = {
    "invalid_scope": Phrase("check the plugin's scope"),
    "unauthorized_client": Phrase("allow this client the client-credentials grant"),
    "unsupported_grant_type": Phrase("this server takes no client credentials"),
    "access_denied": Phrase("ask the server's owner to allow this client"),
}


class Credentials(NamedTuple):
    headers: dict[str, str]
    query: dict[str, str]


class Auth(Protocol):
    def credentials(self, refused: Credentials | None = None) -> Credentials:
        """Return what to send. `refused` is what was last sent, if the server answered 401."""


@dataclass
class ApiKey:
    """Sends a key in a header, or in the query."""

    env: str
    header: str = "X-API-Key"
    query: str = ""  # send it as this query parameter instead

    def __post_init__(self) -> None:
        _check_variable_name(self.env)

    def credentials(self, refused: Credentials | None = None) -> Credentials:
        key = _read_secret(self.env)
        if self.query:
            return Credentials(headers={}, query={self.query: key})
        return Credentials(headers={self.header: key}, query={})


@dataclass
class Bearer:
    """Sends a fixed token in the Authorization header."""

    env: str

    def __post_init__(self) -> None:
        _check_variable_name(self.env)

    def credentials(self, refused: Credentials | None = None) -> Credentials:
        return _bearer(_read_secret(self.env))


@dataclass
class OAuth:
    """OAuth with client credentials. It gets a new token when the old one expires or is refused."""

    token_url: str
    client_id_env: str
    client_secret_env: str
    scope: str = ""
    _token: Credentials | None = field(default=None, init=False, repr=False)
    _expires: float = field(default=0.0, init=False, repr=False)
    _lock: Lock = field(default_factory=Lock, init=False, repr=False)

    def __post_init__(self) -> None:
        check_address(self.token_url, "token_url")
        _check_variable_name(self.client_id_env)
        _check_variable_name(self.client_secret_env)

    def credentials(self, refused: Credentials | None = None) -> Credentials:
        with self._lock:  # parallel calls share one token
            if not self._token or self._token == refused or time.monotonic() > self._expires:
                self._token = self._new_token()
            return self._token

    def _new_token(self) -> Credentials:
        response = self._request_token()
        try:
            grant = json.loads(response.text)
            token = str(grant["access_token"])
            lifetime = float(grant.get("expires_in") or 3600)
        except (ValueError, KeyError, TypeError):
            advice = _other_reason(response) or Phrase(
                "check {id_variable}, {secret_variable} and token_url",
                id_variable=self.client_id_env,
                secret_variable=self.client_secret_env,
            )
            raise ToolError(
                Phrase(
                    "The sign-in server gave no token (HTTP {status}): {advice}.",
                    status=response.status,
                    advice=advice,
                )
            ) from None
        remember_key(token)
        self._expires = time.monotonic() + lifetime - min(EXPIRY_MARGIN_SECONDS, lifetime / 10)
        return _bearer(token)

    def _request_token(self) -> Response:
        client_id = _read_secret(self.client_id_env, hidden=False)
        secret = _read_secret(self.client_secret_env)
        form = {"grant_type": "client_credentials"}
        if self.scope:
            form["scope"] = self.scope
        basic = b64encode(f"{quote_plus(client_id)}:{quote_plus(secret)}".encode()).decode()
        remember_key(basic)
        headers = {"Authorization": f"Basic {basic}"}
        response = exchange(
            "POST", self.token_url, TOKEN_TIMEOUT_SECONDS, data=form, headers=headers
        )
        if response.status in (400, 401, 422) and not _other_reason(response):
            # Some servers want the id and the secret in the form, and not in the header.
            form |= {"client_id": client_id, "client_secret": secret}
            response = exchange("POST", self.token_url, TOKEN_TIMEOUT_SECONDS, data=form)
        return response


def _other_reason(response: Response) -> str:
    """Say why no token came, if the reason is something other than a wrong id or secret."""
    if response.status == 429 or response.status >= 500:
        return Phrase("it is busy or down, so try again later")
    for code, advice in ADVICE_FOR_ERROR_CODES.items():
        if code in response.text:
            return Phrase("{code}, so {advice}", code=code, advice=advice)
    return ""


def _bearer(token: str) -> Credentials:
    return Credentials({"Authorization": f"Bearer {token}"}, {})


def _check_variable_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        # The message does not repeat the name, because it may be the secret.
        raise ValueError(
            Phrase("auth takes the name of an environment variable, not the secret itself.")
        )
    if name.upper() in KEY_SETTINGS:
        raise ValueError(
            Phrase(
                "{name} is meant for another host. Give the plugin a variable of its own.",
                name=name,
            )
        )


def _read_secret(name: str, hidden: bool = True) -> str:
    value = Settings().other(name)
    if not value:
        raise ToolError(
            Phrase("{name} is not set. Put it in the environment or in .env.", name=name)
        )
    if hidden:
        remember_key(value)
    return value
