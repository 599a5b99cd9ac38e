"""The teacher's model, for a notebook that a class serves. Its key stays on the server."""

import json
import os
import secrets
import time
from functools import cache
from urllib.parse import urlsplit

from agentkit.core import Ask, Json, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.host.browser import IN_BROWSER
from agentkit.models.browser.class_calls import API_PATH, SITE_PATH, unpack, unpack_reply
from agentkit.models.browser.sending import send
from agentkit.models.status import Status
from agentkit.settings import Settings

DEADLINE_SECONDS = 600.0  # the queue may be long
REQUEST_SECONDS = 10.0
MAX_TRIES = 3
PAUSE_SECONDS = 0.5
UNREACHABLE = Phrase(
    "Your teacher's computer does not answer. Check that you are on the class's network, and "
    "try again."
)

# The id of each call whose outcome has not arrived, by its request's fingerprint. If the student
# tries again after a lost connection, that call goes on, and no second one is counted.
_open_calls: dict[str, str] = {}


class ClassModel:
    """A model that passes each request to the class's queue, as the student who has joined."""

    live = True

    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.number("AGENTKIT_TIMEOUT", 0.1, 3600) or DEADLINE_SECONDS

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        call_id = _open_calls.setdefault(request.fingerprint, secrets.token_hex(16))
        outcome = self._wait_for(f"{_api_url()}/calls/{call_id}", request, on_token)
        if not outcome.get("can_go_on"):
            del _open_calls[request.fingerprint]
        if "error" in outcome:
            raise ModelError(unpack(outcome["error"])["message"])
        return unpack_reply(outcome["reply"])

    def _wait_for(self, url: str, request: Ask, on_token: OnToken) -> Json:
        deadline = time.monotonic() + self._timeout
        answer: Json = {"is_unknown": True}
        while time.monotonic() < deadline:
            if "status" in answer:
                on_token(Status(unpack(answer["status"])["message"]))
            if answer.get("is_unknown"):  # the call is new, or the class has restarted since
                answer = _exchange("PUT", url, request.content())
            else:
                answer = _exchange("GET", url)
            if "reply" in answer or "error" in answer:
                return answer
        raise ModelError(
            Phrase(
                "The class's model has not replied in {seconds} s. You can try again.",
                seconds=f"{self._timeout:g}",
            )
        )


def is_in_class() -> bool:
    """Say whether this is a notebook in a browser, on a site that a class serves."""
    if not IN_BROWSER or urlsplit(_site_url()).path != SITE_PATH:
        return False
    try:
        return _answers_as_a_class()
    except OSError:  # it may well be a class, and a call to it will say what is wrong
        return True


@cache
def _answers_as_a_class() -> bool:
    """Ask the site once, because an ordinary host may use the same path."""
    return b'"is_class"' in send("GET", _api_url(), {}, b"", REQUEST_SECONDS).body


def _exchange(method: str, url: str, content: Json | None = None) -> Json:
    body = json.dumps(content).encode() if content else b""
    headers = {"content-type": "application/json"}
    for _ in range(MAX_TRIES):
        try:
            response = send(method, url, headers, body, REQUEST_SECONDS)
            return dict(json.loads(response.body))
        except (OSError, ValueError):
            time.sleep(PAUSE_SECONDS)
    raise ModelError(UNREACHABLE)


def _site_url() -> str:
    return os.environ.get("AGENTKIT_SITE_URL", "")


def _api_url() -> str:
    return _site_url() + API_PATH
