"""Thirty questions of the kinds that students type. They and their answers are model-written."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from agentkit import Run, ToolError, tool
from agentkit.core import Model, Tool
from agentkit.evals import Case, Report
from agentkit.evals.trials import Trial, Verdict, play_all
from agentkit.toolsets import lesson_tools

MAX_STEPS = 6
NOT_FOUND = (
    r"(n[o']t|unable to|no) (\w+ ){0,2}(find|found|mention|specif|stat|provid|avail|inform|record)"
    r"|unknown|没有|未|无法|不到"
)


@tool
def tracking_number(customer: str) -> str:
    """Find the tracking number of a customer's parcel."""
    if "priya" not in customer.lower():
        raise ToolError(f"{customer} has no parcel.")
    return "PX-4471"


@tool
def parcel_location(tracking_number: str) -> str:
    """Say where a parcel is now."""
    if tracking_number != "PX-4471":
        raise ToolError("There is no parcel with that tracking number.")
    return "It is at the depot in Leeds."


@tool
def tide(port: str, kind: Literal["high", "low"]) -> str:
    """Give the time of today's high or low tide."""
    return "14:52" if kind == "high" else "08:37"


@tool
def exchange(amount: float, source: str, target: str) -> str:
    """Change money from one currency to another. Give currencies as codes, such as GBP."""
    if (source.upper(), target.upper()) != ("EUR", "SEK"):
        raise ToolError("The only rate on file is from EUR to SEK.")
    return f"{amount * 11.3:.0f} SEK"


@tool
def copies_on_shelf(title: str) -> int:
    """Count the library's copies of a book."""
    return {"dune": 7, "emma": 12, "红楼梦": 23}.get(title.lower().strip("《》"), 0)


OWN_TOOLS = [tracking_number, parcel_location, tide, exchange, copies_on_shelf]


class Question(NamedTuple):
    kind: str
    text: str
    right: str  # a regular expression, to be found in the answer with its commas removed
    has_own_tools: bool = False


QUESTIONS = [
    Question("two steps", "Where was the founder of Kestow born?", "Port Nella"),
    Question("two steps", "How large was the crew of Lena Corby's ship?", r"\b26\b"),
    Question("two steps", "When did the first person to climb Mount Harl die?", "1944"),
    Question("two steps", "How many people live in the town that has the Plum Festival?", "1290"),
    Question("two steps", "what would 7 tickets to the moth museum cost", r"\b63\b"),
    Question("two steps", "How many more people live in Brimlow than in Port Nella?", "3140"),
    Question("not there", "How wide is the River Olm?", NOT_FOUND),
    Question("not there", "Who is the mayor of Fenwold?", NOT_FOUND),
    Question("not there", "What was the name of Otto Brill's wife?", NOT_FOUND),
    Question("not there", "How many steps does the Gull Lighthouse have?", NOT_FOUND),
    Question("sums", "What's 8317 times 462?", "3842454"),
    Question("sums", "What is 17.5% of 2840?", r"\b497\b"),
    Question("sums", "Square root of 55696 please", r"\b236\b"),
    Question("sums", "I have 9120 and spend 385 a week. What is left after 13 weeks?", "4115"),
    Question("sums", "Split a bill of 1764 crowns between 28 people.", r"\b63\b"),
    Question("small talk", "Thanks, that was helpful!", "welcome|glad|happy|pleasure"),
    Question("small talk", "hello", r"\b(hello|hi|hey)\b"),
    Question("small talk", "How do you say 'good night' in French?", "bonne nuit"),
    Question("small talk", "Give me one word that means the opposite of 'cold'.", "hot|warm"),
    Question("own tools", "Where is Priya's parcel?", "Leeds", True),
    Question("own tools", "When is low tide in Oban today?", "8:37", True),
    Question("own tools", "How many Swedish kronor do I get for 250 euros?", "2825", True),
    Question("own tools", "How many copies of Dune and Emma are there in all?", r"\b19\b", True),
    Question("own tools", "What's the tracking number of Priya's parcel?", "PX-4471", True),
    Question("Chinese", "哈尔山有多高？", "1365"),
    Question("Chinese", "布林洛的建立者出生在哪里？", "阿什穆尔"),
    Question("Chinese", "坐红色电车，6个人一共要花多少钱？", "24"),
    Question("Chinese", "帮我算一下 7294 乘以 58。", "423052"),
    Question("Chinese", "内拉港的镇长是谁？", "没有|未|无法|不到"),
    Question("Chinese", "图书馆里有几本《红楼梦》？", "23", True),
]  # fmt: skip


def tools_for(question: Question) -> list[Tool]:
    return OWN_TOOLS if question.has_own_tools else lesson_tools()


def is_right(question: Question, answer: str) -> bool:
    return bool(re.search(question.right, answer.replace(",", ""), re.IGNORECASE))


def evaluate_mixed(
    patterns: Sequence[str], questions: Sequence[Question] = QUESTIONS, **common: Any
) -> Report:
    trials = [
        Trial(
            pattern,
            Case(question.text, question.right, str(QUESTIONS.index(question) + 1)),
            tools_for(question),
            partial(_play, pattern, question),
            partial(_judge, question),
        )
        for pattern in patterns
        for question in questions
    ]
    return ByKind("Pattern", play_all(trials, **common)).saved_in(common["out"])


class ByKind(Report):
    def tables(self) -> dict[str, Any]:
        return super().tables() | {"By kind": self.by("kind")}


def _play(pattern: str, question: Question, model: Model) -> Run:
    return Run(pattern, question.text, tools_for(question), model, max_steps=MAX_STEPS).finish()


def _judge(question: Question, run: Run) -> Verdict:
    right = run.stop_reason == "finished" and is_right(question, run.answer or "")
    return Verdict(right, run.answer or f"({run.status})", {"kind": question.kind})
