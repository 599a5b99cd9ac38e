"""Each way in which an endpoint fails, as one sentence: the cause, and the setting to change."""

import json
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from agentkit.core import ModelError
from agentkit.host.keys import hide_keys
from agentkit.settings import Endpoint

_NO_CREDIT = (
    r"insufficient.(quota|balance|credit)|exceeded your current quota|arrearage|credit balance|余额"
)
# Some providers call a limit that passes a "quota", or say "too many tokens" of a minute's worth.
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
    """The server answered, with an error."""

    status: int
    error: Any  # its own account: text or JSON
    retry_after: float = 0.0

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.complaint, re.IGNORECASE))

    @property
    def complaint(self) -> str:
        return (
            self.error
            if isinstance(self.error, str)
            else json.dumps(self.error, ensure_ascii=False)
        )

    @property
    def is_temporary(self) -> bool:
        """Is it worth trying again?"""
        if self.is_rate_limit:  # a day's limit comes with a short wait too, which does not help
            return not self.mentions(_DAILY_LIMIT)
        is_lasting = self.mentions(_NO_CREDIT) or self.mentions(_OVERFLOW)
        return (self.status in (408, 409, 429) or self.status >= 500) and not is_lasting

    @property
    def is_rate_limit(self) -> bool:
        """On how much may be asked in a while, as against an empty account."""
        if self.status == 429 and self.retry_after and not self.mentions("insufficient|余额"):
            return True
        return self.status in (403, 429) and self.mentions(f"{_TEMPORARY_LIMIT}|{_DAILY_LIMIT}")

    @property
    def is_per_minute(self) -> bool:
        return self.is_rate_limit and self.mentions(_SHORT_LIMIT)

    @property
    def is_about_a_field(self) -> bool:
        is_otherwise = self.mentions(_OVERFLOW) or self.mentions(_QUOTES_THE_MODEL)
        return self.status in (400, 404, 422, 500) and not is_otherwise


def explain_refusal(refusal: Refusal, endpoint: Endpoint, model: str) -> ModelError:
    status, host, key = refusal.status, host_of(endpoint), endpoint.key_setting
    if refusal.is_rate_limit and not refusal.is_temporary:
        cause, mend = (
            f"The daily limit at {host} is used up",
            "resume later, or change OPENAI_MODEL",
        )
    elif refusal.is_rate_limit or (status == 429 and refusal.is_temporary):
        wait = (
            "a minute" if refusal.retry_after <= 60 else f"{refusal.retry_after / 60:.0f} minutes"
        )
        cause = f"The rate limit at {host} was reached"
        mend = f"wait {wait} and resume, or change OPENAI_MODEL"
    elif status == 402 or refusal.mentions(_NO_CREDIT):
        cause, mend = f"The account at {host} has no credit left", f"top it up or change {key}"
    elif status == 401 or refusal.mentions(_WRONG_KEY):
        if not endpoint.api_key:
            return ModelError(
                f"{host} wants an API key (HTTP {status}): set {key} in the same place as "
                "OPENAI_BASE_URL, since a key is not sent to an address that was set elsewhere."
            )
        # Their own words are left out, since they quote part of the key.
        return ModelError(f"{host} did not accept the API key (HTTP {status}): check {key}.")
    elif status == 413 or refusal.mentions(_OVERFLOW):
        cause = f"The conversation is too long for the context window of {model}"
        mend = "shorten the task, lower max_steps, or set OPENAI_MODEL to a model with a larger one"
    elif refusal.mentions(_NO_MODEL):
        cause, mend = f"{host} has no model named {model!r} for this key", "check OPENAI_MODEL"
    elif status == 403:
        cause, mend = f"{host} denied access", f"check {key} and OPENAI_BASE_URL"
    elif status in (404, 405) or 300 <= status < 400:
        cause, mend = f"{host} has no chat API at that address", address_advice(endpoint)
    elif status >= 500 or status == 200:
        cause, mend = (
            f"The server at {host} failed",
            "resume to try again, or change OPENAI_BASE_URL",
        )
    else:
        cause, mend = f"{host} refused the request", "check OPENAI_MODEL and OPENAI_BASE_URL"
    details = ", ".join(
        filter(None, [f"HTTP {status}" * (status != 200), _quote_server(refusal.error)])
    )
    return ModelError(f"{cause} ({details}): {mend}.")


def address_advice(endpoint: Endpoint) -> str:
    if "/v1" in urlsplit(endpoint.base_url).path:
        return "check OPENAI_BASE_URL, and any proxy or wifi login page on the way"
    return "check OPENAI_BASE_URL, which usually ends in /v1"


def host_of(endpoint: Endpoint) -> str:
    return urlsplit(endpoint.base_url).netloc.rpartition("@")[2]


def _quote_server(error: Any) -> str:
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
