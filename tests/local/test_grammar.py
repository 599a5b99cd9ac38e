"""The tiny model writes at random, so whatever is well formed here is the grammar's doing."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import httpx2
import pytest
from pydantic import BaseModel

from agentkit.core import Tool, user
from agentkit.models.local.grammar import Way, json_grammar, step_grammar
from agentkit.models.local.server import serve, stop
from agentkit.models.local.shorthand import from_shorthand
from agentkit.models.local.ways import GIVE_UP
from agentkit.tools import calculator, tool
from tests.local.tiny_model import TOKENS

Write = Callable[[str, int], str]
SEEDS = range(12)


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
def write(tiny_gguf: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Write]:
    home = tmp_path_factory.mktemp("home")
    endpoint = serve(tiny_gguf, home)
    # Favour what ends a string or a sentence, and keep to ASCII, so that replies are short.
    bias = [[TOKENS.index(mark), 3] for mark in '".']
    bias += [[n, -100] for n, token in enumerate(TOKENS) if token > "~" and token not in "ĠĊ"]
    headers = {"Authorization": f"Bearer {endpoint.api_key}"}

    def sample(grammar: str, seed: int) -> str:
        body = {"messages": [user("Go.")], "grammar": grammar, "seed": seed, "logit_bias": bias}
        response = http.post("chat/completions", json=body | {"temperature": 1.5})
        return str(response.raise_for_status().json()["choices"][0]["message"]["content"])

    with httpx2.Client(
        base_url=endpoint.base_url, headers=headers, trust_env=False, timeout=120
    ) as http:
        yield sample
    stop(home)


@pytest.mark.parametrize("offered", [calculator, no_arguments, scalars, all_optional, nested])
def test_every_call_fits_its_tool(write: Write, offered: Tool) -> None:
    grammar = step_grammar([Way("I must use…", [offered.spec])])
    for seed in SEEDS:
        call = from_shorthand(write(grammar, seed), [offered.spec])
        assert call.tool == offered.name
        offered.convert(call.args)  # raises if they do not fit


def test_a_step_that_ends_in_an_equals_sign_is_a_whole_sum(write: Write) -> None:
    texts = [write(step_grammar([Way("*", [calculator.spec])]), seed) for seed in SEEDS]
    sums = [text for text in texts if text.endswith("=")]
    assert sums
    for text in sums:
        assert not from_shorthand(text).args["expression"].replace(".", "").isdecimal()


def test_giving_up_cannot_be_worded_as_success(write: Write) -> None:
    step = from_shorthand(write(step_grammar([GIVE_UP]), 0))
    assert step.answer.startswith("I could not")


def test_json_keeps_to_the_bounds_of_a_list(write: Write) -> None:
    schema = {"type": "array", "items": {"enum": ["a", 2]}, "minItems": 1, "maxItems": 3}
    for seed in SEEDS:
        items = json.loads(write(json_grammar(schema), seed))
        assert 1 <= len(items) <= 3
        assert set(items) <= {"a", 2}
