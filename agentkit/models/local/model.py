"""The local model: a GGUF file on a shared loopback server. Messages reach it unchanged."""

import re
from dataclasses import replace

from agentkit.core import Ask, Json, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.models.local.forced_call import as_forced_call, ask_for_arguments
from agentkit.models.local.grammar import step_grammar
from agentkit.models.local.server import serve
from agentkit.models.local.template import template_for
from agentkit.models.local.weights import Weights, preferred_model
from agentkit.models.remote.connection import Connection, Unreachable
from agentkit.models.remote.failures import Refusal
from agentkit.models.remote.request import request_body, restore_tool_names
from agentkit.settings import Settings
from agentkit.storage.replies import digest

MAX_TOKENS = 600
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
        self._connection: Connection | None = None
        self._has_warned = False

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        warning = self._language_warning(request)
        if self.weights.needs_download and not self._may_download:
            model, size = self.weights.label, self.weights.download_size
            raise NotDownloaded(Phrase(NOT_DOWNLOADED, model=model, size=size, warning=warning))
        body = self.body_for(request)
        reply = restore_tool_names(self._complete(body, on_token), request)
        reply = as_forced_call(reply, request)
        if warning:
            self._has_warned = True
        return replace(reply, model=self.weights.label, sent=body, warning=warning)

    @property
    def template_digest(self) -> str:
        """A hash of the chat template. Recordings carry it, since the template affects replies."""
        return digest(template_for(self.weights.path)) if self.weights.path else ""

    def body_for(self, request: Ask) -> Json:
        """Build the request's body. The server itself holds calls and JSON to their schemas."""
        options: Json = {"temperature": self.temperature, "max_tokens": MAX_TOKENS}
        # A model that thinks first would spend its few tokens on that.
        options["chat_template_kwargs"] = {"enable_thinking": False}
        if "max_completion_tokens" in (request.options or {}):
            del options["max_tokens"]
        if request.sample is not None:
            options["seed"] = request.sample
        if request.tools:
            options["parallel_tool_calls"] = True
        elif request.actions is not None and not request.schema:
            options["grammar"] = step_grammar(request.actions)
        return request_body(ask_for_arguments(request), "local", options, set())

    def _complete(self, body: Json, on_token: OnToken) -> Reply:
        endpoint = serve(self.weights.path or self.weights.fetch(), self._home)
        if not self._connection or self._connection.endpoint != endpoint:
            # llama.cpp closes the connection after a stream, so reusing it can lose the next call.
            self._connection = Connection(endpoint, keep_alive=False)
        try:
            return self._connection.complete(body, on_token, self._timeout)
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
