"""The written questions of a lesson, and a student's answers to them."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from pydantic import BaseModel

from agentkit.marking.hand_ins.submissions import Submission
from agentkit.marking.written.handed_out import MIN_LIKENESS, closest_version, versions_handed_out
from agentkit.marking.written.own_words import AnswerReader
from agentkit.marking.written.prompts import number_in, points_in
from agentkit.marking.written.questions import Place, doubtful_cells, places_in

__all__ = ["Question", "answers_in", "doubtful_cells", "questions_in", "versions_handed_out"]


class Question(BaseModel):
    name: str  # It has a space, so it cannot be the name of an exercise.
    text: str
    points: float


def questions_in(notebook: Any) -> list[Question]:
    """Return the written questions. They keep the teacher's numbers if each has its own."""
    places = places_in(notebook)
    numbers = _teachers_numbers(places)
    if len(set(numbers) - {""}) < len(places):
        numbers = [str(number) for number in range(1, len(places) + 1)]
    return [
        Question(
            name=f"question {number}",
            text=f"{place.text}\n\n{place.part}" if place.part else place.text,
            points=_points_of(place, places),
        )
        for number, place in zip(numbers, places, strict=True)
    ]


def answers_in(
    submission: Submission, lessons: Sequence[Any], handed_out: Sequence[Any] = ()
) -> dict[str, str]:
    """Return the answer to each question. A note in square brackets says what is in doubt.

    `lessons` has the teacher's notebook, and then its translations.
    `handed_out` comes from `versions_handed_out`.
    """
    questions = questions_in(lessons[0])
    if not questions or not submission.cells:
        return {question.name: "" for question in questions}
    version = closest_version(submission, lessons, handed_out)
    reader = AnswerReader(version)
    reader.read_all(submission.cells)
    today = questions_in(closest_version(submission, lessons, ()))  # in the student's language
    numbers = _match(today, questions_in(version))
    return {question.name: reader.answer(numbers[now]) for now, question in enumerate(questions)}


def _match(today: list[Question], asked: list[Question]) -> dict[int, int]:
    """Find each question among those that were handed out. Some may have been moved or removed."""

    def distance(pair: tuple[int, int]) -> tuple[float, int]:
        now, then = pair
        likeness = SequenceMatcher(None, today[now].text, asked[then].text).ratio()
        is_rewritten = likeness < MIN_LIKENESS and len(today) == len(asked)
        return 0 if is_rewritten else -likeness, abs(now - then)

    if today == asked:
        return {number: number for number in range(len(today))}
    numbers: dict[int, int] = {}
    for now, then in sorted(product(range(len(today)), range(len(asked))), key=distance):
        if now not in numbers and then not in numbers.values():
            numbers[now] = then
    return numbers


def _teachers_numbers(places: list[Place]) -> list[str]:
    """Return each question's number, such as "5" or "5a", or "" where it has none."""
    numbers, number = [], ""
    for place in places:
        number = number_in(place.text) or (number if place.part else "")
        part = re.sub(r"^(question|part|q)|[^a-z\d(（]", "", place.part.lower())
        if part[:1].isdigit():  # "Your answer to question 5" has the whole number.
            numbers.append(re.sub("[(（]", "", part))
        else:
            numbers.append(number and number + re.sub(r"^\W(?=\d)", ".", part).lstrip("(（"))
    return numbers


def _points_of(place: Place, places: list[Place]) -> float:
    if place.points is not None:
        return place.points
    if not place.part:
        stated = points_in(place.text)
        return 1 if stated is None else stated
    # A part has the points on its own line, or else an equal share of the question's.
    own = points_in(place.text.partition(place.part)[2].partition("\n")[0])
    total, parts = points_in(place.text), sum(other.text == place.text for other in places)
    return own or (total / parts if total else 1)
