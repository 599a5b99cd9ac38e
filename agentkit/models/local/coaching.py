"""Worked examples. A small model follows what it is shown far better than what it is told."""

import re

from agentkit.core import Json, Message, assistant, user
from agentkit.models.local.grammar import ASKED, DONE, FIRST, LEARNED, NEXT
from agentkit.parsing import Step, Unreadable, parse_step

Example = list[str | Step]  # a task, then steps and what they observed, in turn


def _search(thought: str, query: str) -> Step:
    return Step(thought, "search", {"query": query, "num_results": 2})


def _calculate(thought: str, expression: str) -> Step:
    return Step(thought, "calculator", {"expression": expression})


def _finish(learned: str, answer: str) -> Step:
    return Step(f"{LEARNED} {learned}. {DONE}", answer=answer)


EXAMPLES: list[Example] = [
    [
        "Where was the author of The Salt Road born?",
        _search(
            f"{ASKED} the birthplace of the author. {FIRST} the author's name.", "The Salt Road"
        ),
        "[1] The Salt Road: The Salt Road is a novel of 1952 by Petra Lund.",
        _search(f"{LEARNED} the author is Petra Lund. {NEXT} her birthplace.", "Petra Lund"),
        "[1] Petra Lund: Petra Lund was a writer. She was born in Varberg in 1910.",
        _finish("Petra Lund was born in Varberg", "Varberg"),
    ],
    [
        "How much longer is the Arno Canal than the Vell Canal?",
        _search(
            f"{ASKED} the difference of two lengths. {FIRST} the Arno Canal's length.", "Arno Canal"
        ),
        "[1] Arno Canal: The Arno Canal opened in 1880 and is 312 km long.",
        _search(
            f"{LEARNED} the Arno Canal is 312 km long. {NEXT} the Vell Canal's length.",
            "Vell Canal",
        ),
        "[1] Vell Canal: The Vell Canal is 178 km long.",
        _calculate(f"{LEARNED} the Vell Canal is 178 km long. {NEXT} to subtract.", "312 - 178"),
        "134",
        _finish("the difference is 134 km", "134 km"),
    ],
    [
        "Who built the Elm Theatre?",
        _search(f"{ASKED} a builder. {FIRST} to look up the Elm Theatre.", "Elm Theatre"),
        "[1] Elm Theatre: The Elm Theatre has 400 seats. It was built by Tom Hale.",
        _finish("Tom Hale built the Elm Theatre", "Tom Hale"),
    ],
    [
        "A depot had 5210 crates. It sent out 14 trucks with 125 crates on each. "
        "How many crates are left?",
        _calculate(
            f"{ASKED} the crates left, out of 5210, after 14 trucks of 125 were sent. "
            f"{FIRST} to subtract 14 times 125 from 5210.",
            "5210 - 14 * 125",
        ),
        "3460",
        _finish("3460 crates are left", "3460 crates"),
    ],
]
NO_TOOL: Example = [
    "Say good morning in French.",
    Step(f"{ASKED} a French greeting, which is bonjour. {DONE}", answer="Bonjour."),
]


def coached(messages: list[Message], tools: list[Json]) -> list[Message]:
    """Put the examples that these tools could really follow after the system prompt."""
    examples = [e for e in EXAMPLES if _can_follow(e, tools)]
    turns = [turn for example in examples or [NO_TOOL] * (not tools) for turn in _turns(example)]
    start = 1 if messages and messages[0]["role"] == "system" else 0
    return messages[:start] + _with_reminders(turns + [_in_format(m) for m in messages[start:]])


def _can_follow(example: Example, tools: list[Json]) -> bool:
    parameters = {tool["name"]: tool["parameters"].get("properties", {}) for tool in tools}
    calls = [step for step in example if isinstance(step, Step) and step.tool]
    return all(call.args.keys() <= parameters.get(call.tool, {}).keys() for call in calls)


def _turns(example: Example) -> list[Message]:
    task, *rest = example
    turns = [assistant(x.text) if isinstance(x, Step) else user(f"Observation: {x}") for x in rest]
    return [user(str(task)), *turns]


def _in_format(message: Message) -> Message:
    """An earlier answer in plain words would teach the model to drop the format."""
    if message["role"] != "assistant":
        return message
    try:
        parse_step(message["content"])
    except Unreadable:
        return assistant(Step(f"{ASKED} a reply. {DONE}", answer=message["content"]).text)
    return message


def is_observation(message: Message) -> bool:
    return message["role"] == "user" and str(message["content"]).startswith("Observation:")


def _with_reminders(messages: list[Message]) -> list[Message]:
    """After an observation a small model has forgotten the task, so each one repeats its end."""
    turns, question = [], ""
    for message in messages:
        if is_observation(message):
            message = user(f"{message['content']}\nTask: {question}")
        elif message["role"] == "user":
            question = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n", message["content"].strip())[-1]
        turns.append(message)
    return turns
