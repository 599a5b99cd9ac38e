"""The local model: a GGUF file on a shared loopback server, kept in line by a grammar."""

import re
from dataclasses import replace
from functools import partial

from agentkit.core import Ask, Json, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.models.local.coaching import coached, coached_in_role, coached_to_sort
from agentkit.models.local.grammar import Way, choice_grammar, json_grammar, step_grammar
from agentkit.models.local.guards import added_up, guarded
from agentkit.models.local.kinds import USE, possible_kinds
from agentkit.models.local.server import serve
from agentkit.models.local.shorthand import from_shorthand
from agentkit.models.local.ways import FINISH
from agentkit.models.local.weights import DEFAULT_MODEL, Weights
from agentkit.models.prompted_tools import with_prompted_tools
from agentkit.models.remote.connection import Connection, Unreachable
from agentkit.models.remote.failures import Refusal
from agentkit.models.remote.request import request_body
from agentkit.settings import Settings

MAX_TOKENS = 400
# Break off a phrase that is going round and round. Copying a long number or name is shorter.
NO_RAMBLING: Json = {"dry_multiplier": 0.8, "dry_allowed_length": 24, "dry_penalty_last_n": 96}
NO_RAMBLING |= {"dry_sequence_breakers": ["\n"]}
# In triage it underrates risk, and takes any errand for banking. So close calls go the other way.
CAUTION: Json = {"logit_bias": [["high", 0.5], ["other", 0.75]]}
DEADLINE_SECONDS = 600.0  # a slow laptop, with other notebooks ahead in the queue
ENGLISH_ONLY = (
    "{label} knows English only, so expect poor answers in Chinese. Better choices are DeepSeek "
    "(set DEEPSEEK_API_KEY) or a Qwen model "
    "(set AGENTKIT_LOCAL_MODEL=Qwen/Qwen2.5-1.5B-Instruct-GGUF). "
    "这个本地模型只懂英文。中文任务请改用 DeepSeek 或 Qwen。"
)


class Local:
    """`name` is a GGUF's path or hub name. It is downloaded only if `download` is true."""

    live = True

    def __init__(self, name: str = "", download: bool = False, settings: Settings | None = None):
        settings = settings or Settings()
        self._home, self._may_download = settings.home, download
        self.name = name or settings.get("AGENTKIT_LOCAL_MODEL", DEFAULT_MODEL)
        self.weights = Weights(self.name, self._home)
        self.temperature = settings.number("AGENT_TEMPERATURE", 0, 2) or 0
        self._timeout = settings.number("AGENTKIT_TIMEOUT", 0.1, 3600) or DEADLINE_SECONDS
        self._connection: Connection | None = None
        self._has_warned = False

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        warning = self._language_warning(request)
        if not (self.weights.path or self._may_download or self.weights.download_size == "nothing"):
            advice = (
                f"The local model, {self.weights.label}, is not on this computer yet "
                f'({self.weights.download_size}). Choose the model "local" to download it, '
                'set an API key in .env, or choose "you" to write the reply yourself.'
            )
            raise ModelError(f"{advice} {warning}".strip(), "needs_download")
        reply = with_prompted_tools(partial(self._generate, on_token=on_token), request)
        self._has_warned |= bool(warning)
        return replace(reply, warning=warning)

    def _generate(self, request: Ask, on_token: OnToken) -> Reply:
        write_step = partial(self._write_step, request, on_token)
        if request.purpose == "wrap-up":  # of function calling, which it has done in shorthand
            return write_step(USE, [FINISH])
        if request.actions is None:
            grammar = json_grammar(request.schema) if request.schema else ""
            prompt = Ask(coached_in_role(request), stop=request.stop)
            rates_risk = "risk" in (request.schema or {}).get("properties", {})
            return self._write(prompt, grammar, on_token, **(CAUTION if rates_risk else {}))
        kinds = possible_kinds(request.messages, request.actions)
        if len(kinds) == 1:
            return guarded(write_step, request, kinds[0])
        prompt = Ask(coached_to_sort(request.messages, kinds))
        sorting = self._write(prompt, choice_grammar(kinds), lambda _: on_token(""))
        return added_up(sorting, guarded(write_step, request, sorting.text))

    def _write_step(self, request: Ask, on_token: OnToken, kind: str, ways: list[Way]) -> Reply:
        prompt = Ask(coached(request.messages, request.actions or [], kind))
        reply = self._write(prompt, step_grammar(ways), on_token)
        step = from_shorthand(reply.text, request.actions or [])
        return replace(reply, text=step.text, raw=reply.text) if step else reply

    def _write(self, prompt: Ask, grammar: str, on_token: OnToken, **more: object) -> Reply:
        options: Json = {"temperature": self.temperature, "max_tokens": MAX_TOKENS}
        # A model that thinks first would spend its few tokens on that.
        options["chat_template_kwargs"] = {"enable_thinking": False}
        options |= NO_RAMBLING | more
        if grammar:
            options["grammar"] = grammar
        body = request_body(prompt, "local", options, set())
        return replace(self._complete(body, on_token), model=self.weights.label, sent=body)

    def _complete(self, body: Json, on_token: OnToken) -> Reply:
        endpoint = serve(self.weights.path or self.weights.fetch(), self._home)
        if not self._connection or self._connection.endpoint != endpoint:
            # llama.cpp hangs up after a stream without saying so, and a quick next call is lost.
            self._connection = Connection(endpoint, keep_alive=False)
        try:
            return self._connection.complete(body, on_token, self._timeout)
        except TimeoutError:
            problem = (
                f"took more than {self._timeout:g} s: "
                "resume to try again, or raise AGENTKIT_TIMEOUT"
            )
        except Unreachable:
            problem = "has stopped, perhaps for lack of memory: resume to start it again"
        except Refusal as refusal:
            problem = f"refused the request ({refusal.complaint[:200]}): check AGENTKIT_LOCAL_MODEL"
            if refusal.says("context"):
                problem = (
                    "has too small a context window for this conversation: shorten the task, "
                    "lower max_steps, or set OPENAI_BASE_URL to a larger model"
                )
        raise ModelError(f"The local model {problem}.")

    def _language_warning(self, request: Ask) -> str:
        said = "".join(str(m.get("content")) for m in request.messages if m["role"] == "user")
        if (
            self._has_warned
            or not re.search("[\u4e00-\u9fff]", said)
            or not self.weights.english_only
        ):
            return ""
        return ENGLISH_ONLY.format(label=self.weights.label)
