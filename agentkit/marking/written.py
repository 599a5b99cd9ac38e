"""The written questions of a lesson, and a student's answers to them."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from agentkit.marking.own_words import AnswerReader, lines_of
from agentkit.marking.prompts import number_in, points_in
from agentkit.marking.questions import Place, places_in
from agentkit.marking.submissions import Submission


class Question(BaseModel):
    name: str  # It has a space, so it cannot be the name of an exercise.
    text: str
    points: float


def questions_in(notebook: Any) -> list[Question]:
    """Return the written questions. They keep the teacher's numbers if each has its own."""
    places = places_in(notebook)
    numbers = [number_in(place.text) for place in places]
    if len(set(numbers) - {None}) < len(places):
        numbers = [str(number) for number in range(1, len(places) + 1)]
    return [
        Question(name=f"question {number}", text=place.text, points=_points_of(place))
        for number, place in zip(numbers, places, strict=True)
    ]


def answers_in(submission: Submission, lessons: Sequence[Any]) -> dict[str, str]:
    """Return the answer to each question. A note in square brackets says what is in doubt.

    `lessons` has the teacher's notebook, and then its translations.
    """
    names = [question.name for question in questions_in(lessons[0])]
    if not names or not submission.cells:
        return dict.fromkeys(names, "")
    lines = {line.strip() for cell in submission.cells for line in lines_of(cell.source)}
    versions = [AnswerReader(lesson) for lesson in lessons]
    reader = max(
        (version for version in versions if len(version.places) == len(names)),
        key=lambda version: len(lines & version.unread.keys()),
    )
    for number, cell in enumerate(submission.cells, 1):
        reader.read(number, cell)
    return {name: reader.answer(question) for question, name in enumerate(names)}


def _points_of(place: Place) -> float:
    stated = points_in(place.text) if place.points is None else place.points
    return 1 if stated is None else stated
