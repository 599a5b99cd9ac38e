"""The local model: a GGUF file on a shared loopback server. Messages reach it unchanged."""

import re
import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from agentkit.core import Ask, Json, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.core.threads import in_background
from agentkit.host.browser import IN_BROWSER
from agentkit.models.local.forced_call import as_forced_call, ask_for_arguments
from agentkit.models.local.grammar import step_grammar
from agentkit.models.local.own_prompts import own_part
from agentkit.models.local.prompt_cache import PromptCache
from agentkit.models.local.server import serve
from agentkit.models.local.server_files import ServerFiles
from agentkit.models.local.slot import Slot
from agentkit.models.local.template import template_for
from agentkit.models.local.turns import next_turn
from agentkit.models.local.weights import Weights, preferred_model
from agentkit.models.remote.connection import Connection, Unreachable
from agentkit.models.remote.failures import Refusal
from agentkit.models.remote.request import request_body, restore_tool_names
from agentkit.models.status import LOADING
from agentkit.parsing.json_schema import without_keywords
from agentkit.settings import Endpoint, Settings
from agentkit.storage.replies import digest

MAX_TOKENS = 600
CACHE_MB = 500  # enough for about ten prompts as long as ReAct's
DEADLINE_SECONDS = 600.0  # enough for a slow laptop with other notebooks ahead in the queue
ENGLISH_ONLY = Phrase(
    "{model} knows English only, so expect poor answers in Chinese. Better choices are SmolLM3 "
    "(set AGENTKIT_LOCAL_MODEL=HuggingFaceTB/SmolLM3-3B) or DeepSeek (set DEEPSEEK_API_KEY). "
    "这个本地模型只懂英文。中文任务请改用 SmolLM3 或 DeepSeek。"
)
NOT_DOWNLOADED = Phrase(
    'The local model, {model}, is not on this computer yet ({size}). Choose the model "local" to '
    'download it, set an API key in .env, or choose "you" to write the reply yourself. {warning}'
)
NOT_IN_A_BROWSER = Phrase("There is no local model on this site, because a browser cannot run one.")


class NotDownloaded(ModelError):
    """The model must be downloaded first, and nobody has agreed to that yet."""

    def __init__(self, message: Phrase) -> None:
        super().__init__(message, "needs_download")
        self.values = message.values  # views use `model`, `size` and `warning` in their own advice


class Local:
    """A model on this computer.

    `name` is a GGUF file's path or a name on the hub. It is downloaded only if `download` is true.
    """

    live = True

    def __init__(self, name: str = "", download: bool = False, settings: Settings | None = None):
        settings = settings or Settings()
        self._home = settings.home
        self._may_download = download
        self.name = name or settings.get("AGENTKIT_LOCAL_MODEL") or preferred_model(self._home)
        self.weights = Weights(self.name, self._home)
        self.temperature = settings.number("AGENT_TEMPERATURE", 0, 2) or 0
        self._timeout = settings.number("AGENTKIT_TIMEOUT", 0.1, 3600) or DEADLINE_SECONDS
        cache_mb = settings.number("AGENTKIT_LOCAL_CACHE_MB", 0, 1_000_000)
        self._cache_bytes = int((CACHE_MB if cache_mb is None else cache_mb) * 1e6)
        self._connection: Connection | None = None
        self._has_warned = False

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        if IN_BROWSER:
            raise ModelError(NOT_IN_A_BROWSER, "no_recording")
        warning = self._language_warning(request)
        if self.weights.needs_download and not self._may_download:
            model, size = self.weights.label, self.weights.download_size
            raise NotDownloaded(Phrase(NOT_DOWNLOADED, model=model, size=size, warning=warning))
        body = self.body_for(request)
        reply = restore_tool_names(self._complete(request, body, on_token), request)
        reply = as_forced_call(reply, request)
        if warning:
            self._has_warned = True
        return replace(reply, model=self.weights.label, sent=body, warning=warning)

    def prepare(self, request: Ask, is_wanted: Callable[[], bool] = lambda: True) -> bool:
        """Load the model, and save the state of our own part of a request that is likely to come.

        This never downloads, and it gives way to any real request. Return False if it failed.
        """
        path = self.weights.path
        if not path:
            return True
        try:
            endpoint, files = self._serve(path, lambda _: None)
        except ModelError:
            return False
        own = self._own_body(request)
        return not own or self._cache(endpoint, files).prepare(own, is_wanted)

    @property
    def template_digest(self) -> str:
        """A hash of the chat template. Recordings carry it, since the template affects replies."""
        return digest(template_for(self.weights.path)) if self.weights.path else ""

    def body_for(self, request: Ask) -> Json:
        """Build the request's body. The server itself holds calls and JSON to their schemas."""
        options: Json = {"temperature": self.temperature, "max_tokens": MAX_TOKENS}
        # A model that thinks first would spend its few tokens on that.
        options["chat_template_kwargs"] = {"enable_thinking": False}
        options["return_progress"] = True
        if "max_completion_tokens" in (request.options or {}):
            del options["max_tokens"]
        if request.sample is not None:
            options["seed"] = request.sample
        if request.tools:
            options["parallel_tool_calls"] = True
        elif request.actions is not None and not request.schema:
            options["grammar"] = step_grammar(request.actions)
        # Forced into the format of a date, a model that begins "26 March" writes the year 2603.
        request = replace(request, schema=without_keywords(request.schema, {"format"}))
        return request_body(ask_for_arguments(request), "local", options, set())

    def _complete(self, request: Ask, body: Json, on_token: OnToken) -> Reply:
        endpoint, files = self._serve(self.weights.path or self.weights.fetch(), on_token)
        if not self._connection or self._connection.endpoint != endpoint:
            # llama.cpp closes the connection after a stream, so reusing it can lose the next call.
            self._connection = Connection(endpoint, keep_alive=False)
        began = time.monotonic()

        def on_token_in_time(token: str) -> None:
            if time.monotonic() > began + self._timeout:
                raise TimeoutError
            on_token(token)

        try:
            with next_turn(files, on_token_in_time) as has_turn:
                if has_turn:
                    self._cache(endpoint, files).load(self._own_body(request), on_token_in_time)
                reply = self._connection.complete(body, on_token_in_time, self._timeout)
            return replace(reply, seconds=round(time.monotonic() - began, 3))
        except TimeoutError:
            message = Phrase(
                "The local model took more than {seconds} s: "
                "resume to try again, or raise AGENTKIT_TIMEOUT.",
                seconds=f"{self._timeout:g}",
            )
        except Unreachable:
            message = Phrase(
                "The local model has stopped, perhaps for lack of memory: resume to start it again."
            )
        except Refusal as refusal:
            message = _explain(refusal)
        raise ModelError(message)

    def _serve(self, path: Path, on_token: OnToken) -> tuple[Endpoint, ServerFiles]:
        """Return the model's server. While it starts, report that, and allow an interruption."""
        serving = in_background(lambda: serve(path, self._home))
        while not wait([serving], 0.2).done:
            on_token(LOADING)
            import_module("openai")  # this takes most of a second, so do it while the model loads
        return serving.result(), ServerFiles.for_model(path.resolve(), self._home.resolve())

    def _cache(self, endpoint: Endpoint, files: ServerFiles) -> PromptCache:
        return PromptCache(files, Slot(endpoint, self._timeout), self._cache_bytes)

    def _own_body(self, request: Ask) -> Json | None:
        """Build the body for the part of a request whose state may be kept, if there is one."""
        own = own_part(ask_for_arguments(request)) if self._cache_bytes else None
        return self.body_for(own) if own else None

    def _language_warning(self, request: Ask) -> str:
        """Return a warning the first time that an English-only model is asked in Chinese."""
        if self._has_warned:
            return ""
        turns = [str(turn.get("content")) for turn in request.messages if turn["role"] == "user"]
        if re.search("[\u4e00-\u9fff]", "".join(turns)) and self.weights.english_only:
            return Phrase(ENGLISH_ONLY, model=self.weights.label)
        return ""


def _explain(refusal: Refusal) -> Phrase:
    if refusal.mentions("context"):
        return Phrase(
            "The local model has too small a context window for this conversation: shorten the "
            "task, lower max_steps, or set OPENAI_BASE_URL to a larger model."
        )
    return Phrase(
        "The local model refused the request ({cause}): check AGENTKIT_LOCAL_MODEL.",
        cause=refusal.complaint[:200],
    )
