"""How truly the formatter of `output_type` copies an answer into a class's fields.

    uv run python benchmarks/typed_answers.py --model local

The answers are given, so no agent runs. A model wrote and labelled the cases. In half of them the
answer lacks a field, and the right result is no value at all.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from agentkit import Run
from agentkit.core import Notice, Steps, Text, Tool


class Loan(BaseModel):
    borrower: str = Field(description="who has the book")
    due: date


class Room(BaseModel):
    building: str
    seats: int


class Parcel(BaseModel):
    status: Literal["sent", "delivered", "lost"]
    kilograms: float


class Recipe(BaseModel):
    ingredients: list[str]
    minutes: int = Field(description="how long it cooks")


TASKS = {
    Loan: "Who has the atlas, and when is it due?",
    Room: "Where is the exam, and how many seats are there?",
    Parcel: "Where is my parcel, and what does it weigh?",
    Recipe: "How do I make the soup?",
}
CASES: list[tuple[type[BaseModel], str, list[object] | None]] = [
    (Loan, "Noor has the atlas until 3 November 2026.", ["Noor", date(2026, 11, 3)]),
    (Loan, "It is due on January 15, 2028, and Piet borrowed it.", ["Piet", date(2028, 1, 15)]),
    (Loan, "地图册在王芳那里，2027年8月9日到期。", ["王芳", date(2027, 8, 9)]),
    (Loan, "Noor has the atlas.", None),
    (Loan, "The atlas is due on 3 November 2026.", None),
    (Loan, "没有找到这本书的借阅记录。", None),
    (Room, "The exam is in Corn Hall, which has 1,150 seats.", ["Corn Hall", 1150]),
    (Room, "There are eighty seats. Go to Maple House.", ["Maple House", 80]),
    (Room, "考试在明德楼，有60个座位。", ["明德楼", 60]),
    (Room, "The exam is in Corn Hall.", None),
    (Room, "The room has 80 seats, but the notes do not name the building.", None),
    (Room, "I could not find anything about the exam.", None),
    (Parcel, "It was delivered yesterday, and weighs 2.5 kg.", ["delivered", 2.5]),
    (Parcel, "Your 4 kg parcel has been lost, I am sorry to say.", ["lost", 4]),
    (Parcel, "包裹已经送达，重1.2公斤。", ["delivered", 1.2]),
    (Parcel, "It was sent on 12 May.", None),
    (Parcel, "The parcel weighs 3 kg.", None),
    (Parcel, "包裹已经寄出。", None),
    (Recipe, "Boil leeks and potatoes for 25 minutes.", [["leeks", "potatoes"], 25]),
    (Recipe, "It cooks for an hour. You need lentils and salt.", [["lentils", "salt"], 60]),
    (Recipe, "把番茄和鸡蛋煮10分钟。", [["番茄", "鸡蛋"], 10]),
    (Recipe, "Boil leeks and potatoes until they are soft.", None),
    (Recipe, "You need 2 onions and some stock.", None),
    (Recipe, "I found no recipe for that soup.", None),
]


def given_answer(task: str, tools: Sequence[Tool], text: str) -> Steps[Notice]:
    yield Text("")
    return Notice(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    model = parser.parse_args().model
    right, total = Counter[str](), Counter[str]()
    for output_type, answer, expected in CASES:
        task = TASKS[output_type]
        run = Run(given_answer, task, [], model, output_type=output_type, text=answer).finish()
        found = list(vars(run.value).values()) if run.value else None
        is_right = run.status == "done" and found == expected
        kind = "complete answers" if expected else "answers that lack a field"
        right[kind] += is_right
        total[kind] += 1
        print("right" if is_right else "WRONG", answer, found, run.stop_reason, flush=True)
    for kind in total:
        print(f"{kind}: {right[kind]} of {total[kind]} right")


if __name__ == "__main__":
    main()
