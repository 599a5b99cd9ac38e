"""The remote model: tries three times, and adapts its requests to what the server refuses."""

import re
import time
from collections import defaultdict
from dataclasses import replace
from functools import cached_property, partial

from agentkit.core import Ask, Json, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.host.keys import remember_key
from agentkit.models.prompted_tools import with_prompted_tools
from agentkit.models.remote.connection import Connection, Unreachable
from agentkit.models.remote.failures import Refusal, explain_refusal
from agentkit.models.remote.quirks import find_quirk
from agentkit.models.remote.request import request_body, restore_tool_names
from agentkit.parsing.calls import calls_in_text, resembles_a_call
from agentkit.settings import OPENAI_MODEL, Endpoint, Settings, SettingsError

MAX_TRIES = 3
FIRST_PAUSE_SECONDS = 0.5
DEADLINE_SECONDS = 120.0
COMMON_CONTEXT_SIZES = (2048, 4096, 8192, 16384, 32768)

# What each server and model has refused, remembered for as long as the program runs.
_quirks: defaultdict[tuple[str, str], set[str]] = defaultdict(set)


class Remote:
    """An OpenAI-compatible endpoint: the one in the settings, or the one given here.

    A `base_url` given here gets only the `api_key` given here, never one from the settings.
    `options` are further fields for each request, such as `max_tokens`.
    """

    live = True

    def __init__(
        self,
        model: str = "",
        base_url: str = "",
        api_key: str = "",
        *,
        timeout: float | None = None,
        settings: Settings | None = None,
        **options: object,
    ) -> None:
        settings = settings or Settings()
        endpoint = Endpoint(base_url, "") if base_url else settings.endpoint
        if endpoint is None:
            raise SettingsError(
                "No endpoint is set: set OPENAI_API_KEY, DEEPSEEK_API_KEY or OPENAI_BASE_URL."
            )
        remember_key(api_key)
        self.endpoint = replace(
            endpoint,
            base_url=re.sub(r"(/chat/completions)?/*(?=\?|$)", "", endpoint.base_url, count=1),
            model=model or endpoint.model,
            api_key=api_key or endpoint.api_key,
        )
        self.timeout = timeout or settings.number("AGENTKIT_TIMEOUT", 0.1, 3600) or DEADLINE_SECONDS
        temperature = settings.number("AGENT_TEMPERATURE", 0, 2)
        self.options: Json = ({} if temperature is None else {"temperature": temperature}) | options
        self.prompt_tools = settings.choice("AGENTKIT_TOOL_CALLS", ("native", "prompt")) == "prompt"
        self._connection = Connection(self.endpoint)

    @cached_property
    def model(self) -> str:
        """Its name. A server with only one model need not be told which."""
        if self.endpoint.model:
            return self.endpoint.model
        names = self._connection.model_names()
        if len(names) > 1:
            host, some = self._connection.host, ", ".join(names[:5])
            raise ModelError(f"{host} has several models: set OPENAI_MODEL to one, such as {some}.")
        return names[0] if names else OPENAI_MODEL

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        began = time.monotonic()
        quirks, guessed = _quirks[self.endpoint.base_url, self.model], set[str]()
        repairs: list[str] = []
        failures = 0
        while True:
            seconds_left = self.timeout - (time.monotonic() - began)
            known = quirks | guessed  # other branches may learn more meanwhile
            try:
                ask = partial(self._ask_once, on_token=on_token, quirks=known, seconds=seconds_left)
                is_prompted = self.prompt_tools or "tools" in known
                reply = with_prompted_tools(ask, request) if is_prompted else ask(request)
                quirks |= guessed  # only now is it known that they helped
                return replace(reply, repairs=repairs + reply.repairs)
            except TimeoutError:
                raise ModelError(
                    f"{self._connection.host} timed out, with no reply in {self.timeout:g} s: "
                    "resume to try again, raise AGENTKIT_TIMEOUT, or check OPENAI_BASE_URL."
                ) from None
            except Unreachable as error:
                failure: ModelError = error
                pause = FIRST_PAUSE_SECONDS * 2**failures
            except Refusal as refusal:
                body = request_body(request, self.model, self.options, known)
                if refusal.is_about_a_field and (quirk := find_quirk(refusal, body, known)):
                    guessed.add(quirk.name)
                    repairs.append(f"The server refused the request, so agentkit {quirk.remedy}.")
                    continue
                failure = explain_refusal(refusal, self.endpoint, self.model)
                pause = FIRST_PAUSE_SECONDS * 2**failures
                pause = max(pause, refusal.retry_after or pause * 40 * refusal.is_per_minute)
                if not refusal.is_temporary:
                    raise failure from None
            failures += 1
            if failures == MAX_TRIES or time.monotonic() - began + pause >= self.timeout:
                raise ModelError(str(failure)) from None
            _pause(pause, on_token)

    def _ask_once(self, request: Ask, on_token: OnToken, quirks: set[str], seconds: float) -> Reply:
        body = request_body(request, self.model, self.options, quirks)
        try:
            reply = self._connection.complete(body, on_token, seconds)
        except Refusal as refusal:
            # Groq checks a call itself, and returns a wrong one as an error. The model can mend it.
            if not (isinstance(refusal.error, dict) and refusal.error.get("failed_generation")):
                raise
            reply = _refused_reply(refusal.error, request)
        if request.tools and not reply.calls and self._connection.ignores_tools():
            raise Refusal(400, "This model does not support tools.")
        model = reply.model or self.model
        warning = f"{reply.warning} {_truncation_warning(request, reply)}".strip()
        return replace(restore_tool_names(reply, request), model=model, warning=warning, sent=body)


def _refused_reply(error: Json, request: Ask) -> Reply:
    """Take the model's words from the server's error. A failed call must not become the answer."""
    written = str(error["failed_generation"])
    repair = "The server refused the model's reply, which was taken from its error message."
    reply = Reply(written, source="live", repairs=[repair])
    is_known_form = resembles_a_call(written, request.tools)
    if request.tools and error.get("code") == "tool_use_failed" and not is_known_form:
        calls, _ = calls_in_text(written, request.tools)
        return replace(reply, text="", calls=calls, raw=written)
    return reply


def _pause(seconds: float, on_token: OnToken) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        on_token("")  # the caller's chance to stop us
        time.sleep(min(left, 0.2))


def _truncation_warning(request: Ask, reply: Reply) -> str:
    """Ollama drops the start of a long prompt without a word. Only its count gives that away."""
    text = "".join(str(message.get("content")) for message in request.messages)
    characters, chinese = len(text), len(re.findall("[\u3000-\u9fff\uac00-\ud7af]", text))
    likely = (characters - chinese) / 4 + chinese * 0.7  # tokens; two thirds of it is the fewest
    fills_a_window = any(0 <= window - reply.prompt_tokens <= 8 for window in COMMON_CONTEXT_SIZES)
    if not 1000 < reply.prompt_tokens < likely * (1 if fills_a_window else 2 / 3):
        return ""
    return (
        f"The server counted only {reply.prompt_tokens} tokens in {characters} characters, so it "
        "may have cut the prompt: raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH)."
    )
