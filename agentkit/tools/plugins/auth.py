"""Ways to sign in. Each names its secret by an environment variable, so no file holds it."""

import json
import re
import time
from base64 import b64encode
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple, Protocol
from urllib.parse import quote_plus

from agentkit.core import ToolError
from agentkit.host.keys import remember_key
from agentkit.settings import OWN_KEYS, Settings
from agentkit.tools.plugins.exchange import Response, check_address, exchange

TOKEN_SECONDS = 15.0
EXPIRY_MARGIN_SECONDS = 10
ADVICE_FOR_ERROR_CODES = {
    "invalid_scope": "check the plugin's scope",
    "unauthorized_client": "allow this client the client-credentials grant",
    "unsupported_grant_type": "this server takes no client credentials",
    "access_denied": "ask the server's owner to allow this client",
}


class Credentials(NamedTuple):
    headers: dict[str, str]
    query: dict[str, str]


class Auth(Protocol):
    def credentials(self, refused: Credentials | None = None) -> Credentials:
        """What to send. `refused` is what the server has just answered with a 401."""


@dataclass
class ApiKey:
    env: str
    header: str = "X-API-Key"
    query: str = ""  # send it as this query parameter instead

    def __post_init__(self) -> None:
        _check_variable_name(self.env)

    def credentials(self, refused: Credentials | None = None) -> Credentials:
        key = _read_secret(self.env)
        return (
            Credentials({}, {self.query: key})
            if self.query
            else Credentials({self.header: key}, {})
        )


@dataclass
class Bearer:
    env: str

    def __post_init__(self) -> None:
        _check_variable_name(self.env)

    def credentials(self, refused: Credentials | None = None) -> Credentials:
        return _bearer(_read_secret(self.env))


@dataclass
class OAuth:
    """Client credentials. A new token is fetched when the old one expires or is refused."""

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
        id, secret = (
            _read_secret(self.client_id_env, hidden=False),
            _read_secret(self.client_secret_env),
        )
        form = {"grant_type": "client_credentials"} | ({"scope": self.scope} if self.scope else {})
        remember_key(basic := b64encode(f"{quote_plus(id)}:{quote_plus(secret)}".encode()).decode())
        headers = {"Authorization": f"Basic {basic}"}
        response = exchange("POST", self.token_url, TOKEN_SECONDS, data=form, headers=headers)
        # Some servers want them in the form.
        if response.status in (400, 401, 422) and not _other_reason(response):
            form |= {"client_id": id, "client_secret": secret}
            response = exchange("POST", self.token_url, TOKEN_SECONDS, data=form)
        try:
            grant = json.loads(response.text)
            token, lifetime = str(grant["access_token"]), float(grant.get("expires_in") or 3600)
        except (ValueError, KeyError, TypeError):
            usual = f"check {self.client_id_env}, {self.client_secret_env} and token_url"
            raise ToolError(
                f"The sign-in server gave no token (HTTP {response.status}): "
                f"{_other_reason(response) or usual}."
            ) from None
        remember_key(token)
        self._expires = time.monotonic() + lifetime - min(EXPIRY_MARGIN_SECONDS, lifetime / 10)
        return _bearer(token)


def _other_reason(response: Response) -> str:
    """Why no token came, where that is not a wrong id or secret."""
    if response.status == 429 or response.status >= 500:
        return "it is busy or down, so try again later"
    return next(
        (
            f"{code}, so {why}"
            for code, why in ADVICE_FOR_ERROR_CODES.items()
            if code in response.text
        ),
        "",
    )


def _bearer(token: str) -> Credentials:
    return Credentials({"Authorization": f"Bearer {token}"}, {})


def _check_variable_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):  # not repeated: it may be the secret
        raise ValueError("auth takes the name of an environment variable, not the secret itself.")
    if name.upper() in OWN_KEYS:
        raise ValueError(
            f"{name} is meant for another host. Give the plugin a variable of its own."
        )


def _read_secret(name: str, hidden: bool = True) -> str:
    if not (value := Settings().other(name)):
        raise ToolError(f"{name} is not set. Put it in the environment or in .env.")
    if hidden:
        remember_key(value)
    return value
