"""Send one request to an endpoint through the `openai` package, within a deadline."""

import json
import os
import socket
import time
from concurrent.futures import wait
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

from agentkit.core import Json, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.core.threads import in_background
from agentkit.host.browser import IN_BROWSER
from agentkit.host.network import client_for, retry_after_seconds
from agentkit.models.browser.failures import explain_no_response
from agentkit.models.remote.failures import Refusal, address_advice, host_of
from agentkit.models.remote.response import BadResponse, BrokenReply, ErrorInBody, read_response
from agentkit.settings import OPENAI_URL, Endpoint, same_host

if TYPE_CHECKING:
    import httpx2
    import openai

CONNECT_SECONDS = 10


class Unreachable(ModelError):
    """The server could not be reached. Another try may succeed."""


def _disconnect(response: Any) -> None:
    """Shut the socket down. Closing the response would not wake the thread that is reading it."""
    with suppress(OSError, KeyError, AttributeError):
        response.extensions["network_stream"].get_extra_info("socket").shutdown(socket.SHUT_RDWR)


def _headers_for(endpoint: Endpoint) -> Json:
    """Keep the library from sending the environment's headers to hosts that they are not for."""
    from openai import omit

    url = endpoint.base_url
    key = endpoint.api_key or "none"
    headers: Json = {}
    if not same_host(url, OPENAI_URL):
        headers |= {"OpenAI-Organization": omit, "OpenAI-Project": omit}
    if not same_host(url, os.environ.get("OPENAI_BASE_URL") or OPENAI_URL):
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        needed = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        for name in (line.partition(":")[0].strip() for line in lines if ":" in line):
            headers[name] = needed.get(name.lower(), omit)
    if "api-version=" in url:  # Azure wants the key in a header of its own
        headers["api-key"] = key
    return headers


def _http_client(url: str) -> "httpx2.Client":
    if not IN_BROWSER:
        return client_for(url)
    import httpx2

    from agentkit.models.browser.transport import BrowserTransport

    return httpx2.Client(transport=BrowserTransport())


class Connection:
    def __init__(self, endpoint: Endpoint, keep_alive: bool = True) -> None:
        self.endpoint = endpoint
        self.host = host_of(endpoint)
        self._is_llama_cpp = False
        self._headers = {} if keep_alive else {"Connection": "close"}

    def complete(self, body: Json, on_token: OnToken, seconds: float) -> Reply:
        """Return the reply. Raise Refusal, ModelError, or TimeoutError when the seconds are up."""
        client = self._client
        began = time.monotonic()
        is_wanted = True
        reading: list[Any] = []  # holds the response while it is open

        def on_token_while_wanted(text: str) -> None:
            if not is_wanted or time.monotonic() > began + seconds:
                raise TimeoutError
            on_token(text)

        on_token("")  # an empty token only gives the caller a chance to interrupt
        # The library's own timeout is for each read, so a slow trickle would never reach it. This
        # thread therefore watches the clock. Without threads, each piece that arrives checks it.
        attempt = in_background(
            lambda: self._post(client, body, on_token_while_wanted, seconds, reading)
        )
        try:
            while not wait([attempt], min(0.2, seconds)).done:
                on_token_while_wanted("")
        finally:
            is_wanted = False
            for response in reading.copy():
                _disconnect(response)
        return replace(attempt.result(), seconds=round(time.monotonic() - began, 3))

    def model_names(self) -> list[str]:
        """Return the models that the server lists, if it lists any."""
        import openai

        try:
            return [model.id for model in self._client.models.list(timeout=CONNECT_SECONDS).data]
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):
            return []

    def ignores_tools(self) -> bool:
        """Say whether the server silently drops `tools`.

        llama.cpp does so when the model's chat template has no place for them.
        """
        import openai

        if not self._is_llama_cpp:
            return False
        url = f"{self.endpoint.base_url.partition('?')[0].removesuffix('/v1')}/props"
        try:
            about: Any = self._client.get(url, cast_to=object, options={"timeout": CONNECT_SECONDS})
            return about["chat_template_caps"]["supports_tools"] is False
        except (openai.OpenAIError, KeyError, TypeError):
            return False

    def _post(
        self,
        client: "openai.OpenAI",
        body: Json,
        on_token: OnToken,
        seconds: float,
        reading: list[Any],
    ) -> Reply:
        import httpx2
        import openai

        # The body is sent as it is, because it has fields that only some providers know. "replace"
        # is for half of a surrogate pair, which a tool or a model may have produced.
        content = json.dumps(body, ensure_ascii=False).encode("utf-8", "replace")
        timeout = httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        options: Any = {"timeout": timeout, "security": {"bearer_auth": True}}
        options["headers"] = self._headers
        post = partial(client.post, content=content, options=options, stream=True)
        try:
            with closing(post("/chat/completions", cast_to=httpx2.Response)) as response:
                self._is_llama_cpp = response.headers.get("server") == "llama.cpp"
                reading.append(response)
                try:
                    on_token("")
                    return read_response(response, on_token)
                finally:
                    reading.clear()
        except openai.APIStatusError as error:
            pause = retry_after_seconds(error.response.headers, str(error.body))
            raise Refusal(error.status_code, error.body or "", pause) from None
        except ErrorInBody as failure:
            error_code = failure.error.get("code") if isinstance(failure.error, dict) else None
            status = 429 if str(error_code) == "429" else 200
            raise Refusal(
                status, failure.error, retry_after_seconds({}, str(failure.error))
            ) from None
        except BadResponse as problem:
            raise self._explain_bad_response(problem) from None
        except httpx2.ReadTimeout:
            raise TimeoutError from None
        except httpx2.HTTPError:
            raise ModelError(
                Phrase("The reply from {host} broke off: resume to try again.", host=self.host)
            ) from None
        except openai.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ReadTimeout):
                raise TimeoutError from None
            if IN_BROWSER:  # the usual cause there is CORS, which another try cannot change
                raise ModelError(explain_no_response(self.endpoint.base_url, self.host)) from None
            raise Unreachable(
                Phrase(
                    "Could not connect to {host}: "
                    "check OPENAI_BASE_URL, your network, and that the server is running.",
                    host=self.host,
                )
            ) from None

    def _explain_bad_response(self, problem: BadResponse) -> ModelError:
        if isinstance(problem, BrokenReply):
            advice = Phrase("resume to try again")
        else:
            advice = address_advice(self.endpoint)
        return ModelError(
            Phrase("{host} sent {what}: {advice}.", host=self.host, what=problem, advice=advice)
        )

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import httpx2
        import openai

        key = self.endpoint.api_key
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise ModelError(
                Phrase(
                    "{setting} holds a space or a character that no key has: paste it again.",
                    setting=self.endpoint.key_setting,
                )
            )
        # The query is passed separately, because the library would append the path after it.
        url, _, query = self.endpoint.base_url.partition("?")
        try:
            # With no key of its own, the library would send OPENAI_API_KEY to this host.
            return openai.OpenAI(
                api_key=key or "none",
                base_url=url,
                default_query=dict(parse_qsl(query, keep_blank_values=True)),
                default_headers=_headers_for(self.endpoint),
                max_retries=0,
                http_client=_http_client(url),
            )
        except (httpx2.InvalidURL, ValueError, ImportError):
            raise ModelError(
                Phrase(
                    "The address of {host} or its proxy cannot be used: "
                    "check OPENAI_BASE_URL, HTTPS_PROXY and ALL_PROXY.",
                    host=self.host,
                )
            ) from None
