"""Word problems with large random numbers, so that no model can have memorised the answers."""

import json
from pathlib import Path
from random import Random

from agentkit.core import Json
from agentkit.evals.cases import Case

TEMPLATES = Path(__file__).with_name("word_problems.jsonl")


def word_problems(count: int = 50, seed: int = 0) -> list[Case]:
    """Generate problems. The same seed gives the same numbers. The wording repeats after 50."""
    templates = [json.loads(line) for line in TEMPLATES.read_text("utf-8").splitlines()]
    rng = Random(seed)
    return [_generate(templates[n % len(templates)], rng, str(n + 1)) for n in range(count)]


def _generate(template: Json, rng: Random, id: str) -> Case:
    from simpleeval import simple_eval

    numbers: dict[str, int] = {}
    for name, rule in template["numbers"].items():
        if isinstance(rule, str):  # a formula that uses the earlier numbers
            numbers[name] = int(simple_eval(rule, names=numbers))
        else:
            low, high = rule
            numbers[name] = rng.randint(low, high)
    answer = round(simple_eval(template["answer"], names=numbers))
    return Case(template["text"].format(**numbers), str(answer), id)
