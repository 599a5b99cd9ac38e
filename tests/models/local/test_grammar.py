"""The tiny model writes at random, so whatever is well formed here is the grammar's doing."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from pathlib import Path
from typing import Literal

import httpx2
import pytest
from pydantic import BaseModel

from agentkit.core import Tool, user
from agentkit.models.local.grammar import step_grammar
from agentkit.models.local.server import serve
from agentkit.parsing import Step, parse_step
from agentkit.tools import calculator, tool
from tests.models.local.tiny_model import TOKENS

Write = Callable[[str, int], str]
EMPTY_ANSWER = r'"answer":"(\s|\\[nrtf])*"'


class Item(BaseModel):
    name: str
    count: int = 1


@tool
def no_arguments() -> None:
    """Takes nothing."""


@tool
def scalars(order: int, amount: float, urgent: bool, note: str) -> None:
    """Takes one of each."""


@tool
def all_optional(limit: int = 1, after: int | None = None, word: str = "") -> None:
    """Needs nothing."""


@tool(name="shop.basket")
def nested(size: Literal["S", 'say "L"', "大"], items: list[Item]) -> None:
    """Takes a choice and a list of objects."""


@pytest.fixture(scope="module")
def write(tiny_gguf: Path, shared_home: Path) -> Iterator[Write]:
    endpoint = serve(tiny_gguf, shared_home)
    # Favour what ends a string or a sentence, and keep to ASCII, so that replies are short.
    bias = [[TOKENS.index(mark), 3] for mark in '"Ċ,}]']
    bias += [[n, -100] for n, token in enumerate(TOKENS) if token > "~" and token not in "ĠĊ"]
    headers = {"Authorization": f"Bearer {endpoint.api_key}"}

    def sample(grammar: str, seed: int) -> str:
        body = {"messages": [user("Go.")], "grammar": grammar, "seed": seed, "logit_bias": bias}
        response = http.post(
            "chat/completions",
            json=body
            | {"temperature": 1.5, "top_k": 0, "top_p": 1, "min_p": 0, "max_tokens": 1000},
        )
        choice = response.raise_for_status().json()["choices"][0]
        return choice["message"]["content"] if choice["finish_reason"] == "stop" else ""

    with httpx2.Client(
        base_url=endpoint.base_url, headers=headers, trust_env=False, timeout=120
    ) as http:
        yield sample


@tool
def unusual(tags: set[int], day: date, extra: dict[str, int]) -> None:
    """Takes what a grammar cannot wholly express."""


def steps_with(write: Write, tools: list[Tool], count: int = 24) -> list[Step]:
    """Sample steps, leaving out those that reached the token limit or have an empty answer."""
    texts = [
        write(step_grammar([offered.spec for offered in tools]), seed) for seed in range(count)
    ]
    steps = [parse_step(text) for text in texts if text and not re.search(EMPTY_ANSWER, text)]
    assert len(steps) > count / 2
    return steps


@pytest.mark.parametrize("offered", [calculator, no_arguments, scalars, all_optional, nested])
def test_every_call_fits_its_tool_and_the_model_may_always_finish(write: Write, offered: Tool):
    steps = steps_with(write, [offered])
    assert {step.tool for step in steps} == {offered.name, ""}
    for step in steps:
        assert step.repairs == []
        if not step.is_finish:
            offered.convert(step.args)  # raises if they do not fit


def test_the_model_chooses_among_all_the_tools_and_words_its_own_thought(write: Write) -> None:
    steps = steps_with(write, [calculator, unusual], 40)
    assert {step.tool for step in steps} == {"calculator", "unusual", ""}
    assert len({step.thought[:1] for step in steps}) > 10


def test_with_no_tools_it_can_only_finish(write: Write) -> None:
    assert all(step.is_finish for step in steps_with(write, []))
