"""The kinds of task. The model first says which it has, and is then shown examples of that kind.

Shown them all at once, it follows none, and it writes more slowly.
"""

from collections.abc import Sequence

from agentkit.core import Json, Message
from agentkit.models.local.shorthand import has_calculator
from agentkit.models.local.transcript import work_done

# Each is named by the words that the model says for it.
LOOK_UP, CALCULATE, USE, NO_TOOL = (
    "I must look up",
    "I must calculate",
    "I must use",
    "This needs no tool",
)

SORTED_TASKS = [
    ("Good morning!", NO_TOOL),
    ("Who wrote Salt Road?", LOOK_UP),
    ("A van holds 48 boxes. How many do 17 vans hold?", CALCULATE),
    ("Cancel booking 52.", USE),
    ("What do 4 nights at the Linden Inn cost?", LOOK_UP),
    ("Write a slogan for a bakery.", NO_TOOL),
    ("What is the square root of 1369?", CALCULATE),
    ("What day is it in Lima?", USE),
    ("Which band, formed in 1984, had 3 hits in 1990?", LOOK_UP),
    ("Translate 'thank you' into Spanish.", NO_TOOL),
    ("Leo had $530. He gave Maya $75 in Paris. How much has he now?", CALCULATE),
    ("How much longer is the Arno Canal than the Vell Canal?", LOOK_UP),
    ("What did I just tell you?", NO_TOOL),
    ("How do I change my booking?", USE),
    ("What is my room number?", USE),
    ("Are Tom Hale and Eva Roos both poets?", LOOK_UP),
    ("Sam has 9 fewer pens than Joy. Joy has 21. How many has Sam?", CALCULATE),
]


def kind_of_tool(tool: Json) -> str:
    is_search = tool["name"] == "search" and "query" in tool["parameters"].get("properties", {})
    return LOOK_UP if is_search else CALCULATE if has_calculator([tool]) else USE


def tools_of_kind(kind: str, tools: Sequence[Json]) -> list[Json]:
    return [tool for tool in tools if kind_of_tool(tool) == kind]


def possible_kinds(messages: list[Message], tools: Sequence[Json]) -> list[str]:
    """Once work has begun there is only one: that of the first tool used."""
    if work := work_done(messages):
        return [
            next((kind_of_tool(tool) for tool in tools if tool["name"] == work[0][0].tool), USE)
        ]
    return [*dict.fromkeys(map(kind_of_tool, tools)), NO_TOOL]
