"""Explain an endpoint's error in one sentence that names the cause and the setting to change.

Providers share no error codes, so their errors have to be told apart by their wording.
"""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from agentkit.core import Phrase
from agentkit.host.keys import hide_keys
from agentkit.settings import Endpoint

_NO_CREDIT = (
    r"insufficient.(quota|balance|credit)|exceeded your current quota|arrearage|credit balance|余额"
)
# Some providers call a temporary limit a "quota", or say "too many tokens" of a limit per minute.
_SHORT_LIMIT = r"per.?(min|sec)|\b[RT]P[MS]\b|每分钟"
_TEMPORARY_LIMIT = rf"{_SHORT_LIMIT}|rate.?limit|throttl|token-limit|resource.exhausted|please wait"
_DAILY_LIMIT = r"per.?day|daily|\b[RT]PD\b|每日|今日"
_QUOTES_THE_MODEL = (
    r"(fail\w*|error|unable|not) (to )?pars|failed_generation|model.s? (output|produced)"
)
_OVERFLOW = (
    r"context.(length|size|window)|too many tokens|(prompt|input) is too long|input length"
    r"|reduce the length|input token count"
)
_WRONG_KEY = r"(invalid|incorrect).{0,8}api.key|api.key.{0,8}(invalid|not valid)"
_NO_MODEL = (
    r"model.not.found|model.{0,80}(not exist|not found|no longer|decommissioned)"
    r"|(unknown|invalid|valid) model|supported (api )?model names"
)


@dataclass
class Refusal(Exception):
    """The server answered with an error."""

    status: int
    error: Any  # the server's own description, as text or JSON
    retry_after: float = 0.0

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.complaint, re.IGNORECASE))

    @property
    def complaint(self) -> str:
        if isinstance(self.error, str):
            return self.error
        return json.dumps(self.error, ensure_ascii=False)

    @property
    def is_temporary(self) -> bool:
        """Whether another try may succeed."""
        if self.is_rate_limit:  # a daily limit may advise a short wait too, but that cannot help
            return not self.mentions(_DAILY_LIMIT)
        is_lasting = self.mentions(_NO_CREDIT) or self.mentions(_OVERFLOW)
        return (self.status in (408, 409, 429) or self.status >= 500) and not is_lasting

    @property
    def is_rate_limit(self) -> bool:
        """Whether too much was asked in some period, as opposed to the account being empty."""
        if self.status == 429 and self.retry_after and not self.mentions("insufficient|余额"):
            return True
        return self.status in (403, 429) and self.mentions(f"{_TEMPORARY_LIMIT}|{_DAILY_LIMIT}")

    @property
    def is_out_of_credit(self) -> bool:
        return self.status == 402 or self.mentions(_NO_CREDIT)

    @property
    def is_per_minute(self) -> bool:
        return self.is_rate_limit and self.mentions(_SHORT_LIMIT)

    @property
    def is_about_a_field(self) -> bool:
        """Whether the server may be refusing one field of the request."""
        has_other_cause = self.mentions(_OVERFLOW) or self.mentions(_QUOTES_THE_MODEL)
        return self.status in (400, 404, 422, 500) and not has_other_cause


def explain_refusal(refusal: Refusal, endpoint: Endpoint, model: str) -> Phrase:
    """Say why the server refused, what it said, and what to do about it."""
    if _is_about_the_key(refusal):
        return _explain_key(refusal, endpoint)
    cause, advice = _cause_and_advice(refusal, endpoint, model)
    quote = _quote_server(refusal.error)
    if not quote:
        template = Phrase("{cause} (HTTP {status}): {advice}.")
    elif refusal.status == 200:  # the error came inside a reply, so the status says nothing
        template = Phrase("{cause} (it said {quote}): {advice}.")
    else:
        template = Phrase("{cause} (HTTP {status}, {quote}): {advice}.")
    return Phrase(template, cause=cause, status=refusal.status, quote=quote, advice=advice)


def _is_about_the_key(refusal: Refusal) -> bool:
    if refusal.is_rate_limit or refusal.is_out_of_credit:
        return False
    return refusal.status == 401 or refusal.mentions(_WRONG_KEY)


def _explain_key(refusal: Refusal, endpoint: Endpoint) -> Phrase:
    """Explain a missing or wrong key without the server's words, which quote part of the key."""
    values = {"host": host_of(endpoint), "status": refusal.status, "key": endpoint.key_setting}
    if endpoint.api_key:
        return Phrase("{host} did not accept the API key (HTTP {status}): check {key}.", **values)
    return Phrase(
        "{host} wants an API key (HTTP {status}): set {key} in the same place as "
        "OPENAI_BASE_URL, since a key is not sent to an address that was set elsewhere.",
        **values,
    )


def _cause_and_advice(refusal: Refusal, endpoint: Endpoint, model: str) -> tuple[Phrase, Phrase]:
    status = refusal.status
    host = host_of(endpoint)
    if refusal.is_rate_limit and not refusal.is_temporary:
        cause = Phrase("The daily limit at {host} is used up", host=host)
        advice = Phrase("resume later, or change OPENAI_MODEL")
    elif refusal.is_rate_limit or (status == 429 and refusal.is_temporary):
        wait = Phrase("a minute")
        if refusal.retry_after > 60:
            wait = Phrase("{count} minutes", count=round(refusal.retry_after / 60))
        cause = Phrase("The rate limit at {host} was reached", host=host)
        advice = Phrase("wait {time} and resume, or change OPENAI_MODEL", time=wait)
    elif refusal.is_out_of_credit:
        cause = Phrase("The account at {host} has no credit left", host=host)
        advice = Phrase("top it up or change {key}", key=endpoint.key_setting)
    elif status == 413 or refusal.mentions(_OVERFLOW):
        cause = Phrase(
            "The conversation is too long for the context window of {model}", model=model
        )
        advice = Phrase(
            "shorten the task, lower max_steps, or set OPENAI_MODEL to a model with a larger one"
        )
    elif refusal.mentions(_NO_MODEL):
        cause = Phrase(
            "{host} has no model named {model} for this key", host=host, model=repr(model)
        )
        advice = Phrase("check OPENAI_MODEL")
    elif status == 403:
        cause = Phrase("{host} denied access", host=host)
        advice = Phrase("check {key} and OPENAI_BASE_URL", key=endpoint.key_setting)
    elif status in (404, 405) or 300 <= status < 400:
        cause = Phrase("{host} has no chat API at that address", host=host)
        advice = address_advice(endpoint)
    elif status >= 500 or status == 200:
        cause = Phrase("The server at {host} failed", host=host)
        advice = Phrase("resume to try again, or change OPENAI_BASE_URL")
    else:
        cause = Phrase("{host} refused the request", host=host)
        advice = Phrase("check OPENAI_MODEL and OPENAI_BASE_URL")
    return cause, advice


def address_advice(endpoint: Endpoint) -> Phrase:
    if "/v1" in urlsplit(endpoint.base_url).path:
        return Phrase("check OPENAI_BASE_URL, and any proxy or wifi login page on the way")
    return Phrase("check OPENAI_BASE_URL, which usually ends in /v1")


def host_of(endpoint: Endpoint) -> str:
    return urlsplit(endpoint.base_url).netloc.rpartition("@")[2]


def _quote_server(error: Any) -> str:
    """Find the message inside a server's error, and return its start in quotation marks."""
    while isinstance(error, dict | list) and error:
        if isinstance(error, list):
            error = error[0]
        else:
            metadata = error.get("metadata")  # where OpenRouter puts the real cause
            places = [metadata.get("raw") if isinstance(metadata, dict) else None]
            places += [error.get(key) for key in ("error", "message", "detail", "msg")]
            error = next(filter(None, places), "")
    text = " ".join(hide_keys(str(error or "")).split()).rstrip(".")
    return f'"{text[:240]}"' if text and not text.startswith("<") else ""
