"""Turn the raw tokens of a reply into the words of a Thought or an answer, as they arrive."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from agentkit.core import Ask, Reply
from agentkit.core.model import OnToken
from agentkit.host.keys import hide_keys
from agentkit.models.status import RETRYING, Reasoning
from agentkit.models.wrapper import ModelWrapper
from agentkit.parsing.partial import words_in
from agentkit.parsing.reasoning import split_reasoning

# An unfinished word is held back, because it may be the start of a label, of markup or of a key.
_UNFINISHED_WORD = re.compile(r"(?<![!-~])[!-~]+\Z")
MAX_GROWTH = 0.005  # a reply is read again when it has grown by this share, so a long one is cheap


@dataclass(frozen=True)
class Words:
    """The next few words that a model has written."""

    text: str
    kind: str  # "thought", "answer", or "data" for the fields of a reply that has a schema
    so_far: str  # all the words of this kind in this reply, which end with `text`
    purpose: str = ""  # of the request, such as "planner"
    scope: str = "main"

    @property
    def is_start(self) -> bool:
        """True for the first words of a Thought, of an answer or of data."""
        return self.text == self.so_far

    def __str__(self) -> str:
        return self.text


class WordsToken(str):
    """An empty token that carries words. The runner adds its scope, as it does for any token."""

    words: Words

    def __new__(cls, words: Words) -> Self:
        token = super().__new__(cls, "")
        token.words = words
        return token


@dataclass(eq=False)
class StreamingModel(ModelWrapper):
    """A model that reports words besides its tokens, if anybody wants them."""

    is_wanted: Callable[[], bool]

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        if not self.is_wanted():
            return self.inner(request, on_token)
        stream = _Stream(request, on_token)
        reply = self.inner(request, stream.add)
        if reply:  # a model that does not stream gives all of its words here
            stream.report(reply.reasoning, reply.text, is_complete=True)
        return reply


class _Stream:
    """One reply on its way."""

    def __init__(self, request: Ask, on_token: OnToken) -> None:
        self._request = request
        self._on_token = on_token
        self._start_again()

    def _start_again(self) -> None:
        self._reasoning = self._text = ""
        self._length_read = 0
        self._reported: dict[str, str] = {}  # the words so far of each kind

    def add(self, token: str) -> None:
        self._on_token(token)
        if token is RETRYING:
            self._start_again()
        if not token:  # this may come from another thread, which only waits for the reply
            return
        if isinstance(token, Reasoning):
            self._reasoning += token
        else:
            self._text += token
        length = len(self._reasoning) + len(self._text)
        if length > self._length_read * (1 + MAX_GROWTH):
            self._length_read = length
            in_tags, text = split_reasoning(self._text)
            self.report(f"{self._reasoning}\n{in_tags}", text, is_complete=False)

    def report(self, reasoning: str, text: str, is_complete: bool) -> None:
        """Pass on the words that have not been reported yet."""
        found = words_in(text, self._request, is_complete)
        thought = f"{reasoning.strip()}\n{found.pop('thought', '').lstrip()}"
        passages = list(hide_keys({"thought": thought, **found}).items())
        for number, (kind, words) in enumerate(passages, 1):
            is_finished = is_complete or any(later for _, later in passages[number:])
            if not is_finished:
                words = _UNFINISHED_WORD.sub("", words.rstrip("\n"))
            self._report_new(kind, words.strip())

    def _report_new(self, kind: str, so_far: str) -> None:
        before = self._reported.get(kind, "")
        if not before.startswith(so_far):
            self._reported[kind] = so_far
            words = Words(so_far.removeprefix(before), kind, so_far, self._request.purpose)
            self._on_token(WordsToken(words))
