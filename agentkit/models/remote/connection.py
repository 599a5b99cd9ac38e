"""One request to one endpoint, through the `openai` package, within a deadline."""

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

from agentkit.core import Json, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.core.threads import in_background
from agentkit.host.network import advised_wait, client_for
from agentkit.models.remote.failures import Refusal, address_advice, host_of
from agentkit.models.remote.response import BadResponse, read_response
from agentkit.settings import OPENAI_URL, Endpoint, same_host

if TYPE_CHECKING:
    import openai

CONNECT_SECONDS = 10


class Unreachable(ModelError):
    """No answer came. Another try may get one."""


def _disconnect(response: Any) -> None:
    """Closing it would not do, while another thread waits to read from it."""
    with suppress(OSError, KeyError, AttributeError):
        response.extensions["network_stream"].get_extra_info("socket").shutdown(socket.SHUT_RDWR)


def _headers_for(endpoint: Endpoint) -> Json:
    """The library sends some of the environment to any host. Here it goes to its own alone."""
    from openai import omit

    url, key, headers = endpoint.base_url, endpoint.api_key or "none", Json()
    if not same_host(url, OPENAI_URL):
        headers |= {"OpenAI-Organization": omit, "OpenAI-Project": omit}
    if not same_host(url, os.environ.get("OPENAI_BASE_URL") or OPENAI_URL):
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        needed = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        for name in (line.partition(":")[0].strip() for line in lines if ":" in line):
            headers[name] = needed.get(name.lower(), omit)
    return headers | ({"api-key": key} if "api-version=" in url else {})  # as Azure wants it


class Connection:
    def __init__(self, endpoint: Endpoint, keep_alive: bool = True) -> None:
        self.endpoint = endpoint
        self.host = host_of(endpoint)
        self._is_llama_cpp = False
        self._headers = {} if keep_alive else {"Connection": "close"}

    def complete(self, body: Json, on_token: OnToken, seconds: float) -> Reply:
        """Raises Refusal, ModelError, or TimeoutError when the seconds are up."""
        client, began = self._client, time.monotonic()
        deadline, is_wanted = began + seconds, True
        reading: list[Any] = []  # the response, while it is open

        def on_token_while_wanted(text: str) -> None:
            if not is_wanted or time.monotonic() > deadline:
                raise TimeoutError
            on_token(text)

        on_token("")  # with no text, it only gives the caller a chance to stop us
        # The library's own timeout is for each read, so a slow trickle would never trip it.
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
        """The models that the server lists, if it lists any."""
        import openai

        try:
            return [model.id for model in self._client.models.list(timeout=CONNECT_SECONDS).data]
        except (openai.OpenAIError, AttributeError, TypeError, ValueError):
            return []

    def ignores_tools(self) -> bool:
        """llama.cpp drops `tools` in silence if the model's template has no place for them."""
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

        # It goes as it is, with fields that only some providers know. "replace" is for half of a
        # surrogate pair, from a tool or a model.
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
            pause = advised_wait(error.response.headers, str(error.body))
            raise Refusal(error.status_code, error.body or "", pause) from None
        except BadResponse as bad:
            if bad.error:
                is_busy = isinstance(bad.error, dict) and str(bad.error.get("code")) == "429"
                pause = advised_wait({}, str(bad.error))
                raise Refusal(429 if is_busy else 200, bad.error, pause) from None
            mend = "resume to try again" if "a reply" in str(bad) else address_advice(self.endpoint)
            raise ModelError(f"{self.host} sent {bad}: {mend}.") from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            if isinstance(error, httpx2.ReadTimeout) or isinstance(
                error.__cause__, httpx2.ReadTimeout
            ):
                raise TimeoutError from None
            if isinstance(error, httpx2.HTTPError):
                raise ModelError(
                    f"The reply from {self.host} broke off: resume to try again."
                ) from None
            cause = "check OPENAI_BASE_URL, your network, and that the server is running"
            raise Unreachable(f"Could not connect to {self.host}: {cause}.") from None

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import httpx2
        import openai

        key = self.endpoint.api_key
        url, _, query = self.endpoint.base_url.partition(
            "?"
        )  # the library would add the path to it
        if not (key.isascii() and key.isprintable()) or " " in key:
            setting = self.endpoint.key_setting
            raise ModelError(
                f"{setting} holds a space or a character that no key has: paste it again."
            )
        try:
            # With no key of its own, the library would send OPENAI_API_KEY to this host.
            return openai.OpenAI(
                api_key=key or "none",
                base_url=url,
                default_query=dict(parse_qsl(query, keep_blank_values=True)),
                default_headers=_headers_for(self.endpoint),
                max_retries=0,
                http_client=client_for(url),
            )
        except (httpx2.InvalidURL, ValueError, ImportError):
            advice = "check OPENAI_BASE_URL, HTTPS_PROXY and ALL_PROXY"
            raise ModelError(
                f"The address of {self.host} or its proxy cannot be used: {advice}."
            ) from None
