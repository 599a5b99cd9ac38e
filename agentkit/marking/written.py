"""Collect a student's written answers: the words in their notebook that the lesson did not have."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from agentkit.host.language import gettext
from agentkit.marking.prompts import is_blank, number_in, points_in, without_prompt
from agentkit.marking.questions import Place, places_in
from agentkit.marking.submissions import Cell, Submission, cells_of

# A shorter line, such as "- Yes", does not show which of the lesson's cells it comes from.
MIN_DISTINCT_CHARACTERS = 15
_PICTURE = re.compile(r"!\[[^\[\]\n]{0,200}\]\([^()\n]*\)|<img\b[^<>]*>", re.IGNORECASE)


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
    lines = {line.strip() for cell in submission.cells for line in cell.source.splitlines()}
    versions = [_Reader(lesson) for lesson in lessons]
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


@dataclass(frozen=True)
class _Line:
    """A line of the lesson's prose."""

    cell: int
    question: int | None  # the number of the question that it belongs to
    is_first: bool  # of its cell


class _Reader:
    """Reads a student's cells from the top, and gives their own words to the question above."""

    def __init__(self, lesson: Any) -> None:
        cells = cells_of(lesson)
        self.places = places_in(lesson)
        self.unread: dict[str, list[_Line]] = defaultdict(list)
        self.code: set[str] = set()
        for number, cell in enumerate(cells):
            lines = [(row, line.strip()) for row, line in enumerate(cell.source.splitlines())]
            for index, (row, line) in enumerate(each for each in lines if each[1]):
                if cell.type == "code":
                    self.code.add(line)
                else:
                    question = self.question_at(number, row)
                    self.unread[line].append(_Line(number, question, is_first=index == 0))
        self.lines_of_questions = [
            line for line, uses in self.unread.items() if any(u.question is not None for u in uses)
        ]
        ids = Counter(cells[place.end[0]].id for place in self.places)
        self.question_with_id = {
            cell_id: question
            for question, place in enumerate(self.places)
            if (cell_id := cells[place.end[0]].id) and ids[cell_id] == 1
        }

        self.question: int | None = None  # the one that is being answered
        self.lesson_cell: int | None = None  # the one that the student's cell has come from
        self.is_below_code = False
        self.cell_of_prompt: dict[int | None, int] = {}
        self.questions_found: set[int] = set()
        # The student's lines, by question and by cell. Those under no question are under None.
        self.words: dict[int | None, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))

    def question_at(self, cell: int, row: int) -> int | None:
        for question, place in enumerate(self.places):
            is_rest_of_cell = cell == place.end[0] and not any(
                place.end <= later.start <= (cell, row) for later in self.places[question + 1 :]
            )
            if place.start <= (cell, row) < place.end or (is_rest_of_cell and row >= place.end[1]):
                return question
        return None

    def read(self, number: int, cell: Cell) -> None:
        self.lesson_cell = None
        known_by_id = self.question_with_id.get(cell.id)
        if known_by_id is not None:
            self.begin(known_by_id)
        lines = cell.source.splitlines()
        if cell.type == "code":
            lines = self.words_in_code(lines)
        is_first = True
        for line in lines:
            own = self.without_the_lessons_words(line, is_first)
            if (rest := without_prompt(own)) is not None:
                if known_by_id is None:
                    self.follow_prompt(number, own)
                own = self.without_the_teachers_hint(rest)
            if own.strip() or not line.strip():
                self.words[self.question][number].append(own)
            is_first = is_first and not line.strip()

    def begin(self, question: int | None) -> None:
        self.question, self.is_below_code = question, False
        if question is not None:
            self.questions_found.add(question)

    def words_in_code(self, lines: list[str]) -> list[str]:
        """Return the lines of a code cell that may be an answer, without their "#"."""
        written = [line.strip() for line in lines if line.strip()]
        if any(line.startswith(("def ", "check(")) for line in written):
            self.is_below_code = True
            return []
        own = [line for line in lines if line.strip() not in self.code]
        self.is_below_code |= len(own) < len(lines)
        if self.question is None or self.is_below_code:
            own = [line for line in own if line.lstrip().startswith("#")]
        return [re.sub(r"^\s*#+ ?", "", line) for line in own]

    def without_the_lessons_words(self, line: str, is_first: bool) -> str:
        """Remove the lesson's words from the start of a line, and note where in it we are."""
        text = line.strip()
        if not text or without_prompt(text) == "":
            return line
        # A student may go on writing on the last line of the question.
        starts = [start for start in self.lines_of_questions if text.startswith(start)]
        for start in [text, *sorted(starts, key=len, reverse=True)]:
            if without_prompt(start) == "":
                continue
            for known in self.unread.get(start, []):
                is_distinct = len(start) >= MIN_DISTINCT_CHARACTERS and (
                    is_first or self.lesson_cell is not None or known.question is not None
                )
                if is_distinct or known.cell == self.lesson_cell or (is_first and known.is_first):
                    self.unread[start].remove(known)  # If it comes again, the student wrote it.
                    self.lesson_cell = known.cell
                    self.begin(known.question)
                    return text[len(start) :].strip()
        return line

    def without_the_teachers_hint(self, text: str) -> str:
        """Remove what the teacher wrote on the line of a prompt, as in "Your answer: be brief"."""
        for place in self.places:
            for hint in filter(None, map(without_prompt, place.prompts)):
                text = text.removeprefix(hint).strip()
        return text

    def follow_prompt(self, number: int, line: str) -> None:
        """Decide which question a prompt belongs to, in a cell that has lost its id."""
        points = points_in(line)
        fitting = [
            question
            for question, place in enumerate(self.places)
            if points in map(points_in, place.prompts)
        ]
        if points is not None and len(fitting) == 1:
            self.begin(fitting[0])
        elif len(fitting) > 1 and self.cell_of_prompt.get(self.question, number) != number:
            # This question has had its prompt, so this one was moved, or its question was deleted.
            self.begin(None)
        if self.question is not None:
            self.cell_of_prompt.setdefault(self.question, number)

    def answer(self, question: int) -> str:
        own, elsewhere = self.texts(question), self.texts(None)
        parts = list(own.values())
        if own and elsewhere:
            cells = ", ".join(map(str, elsewhere))
            parts.append(gettext("[The student also wrote in these cells: {cells}.]", cells=cells))
        elif not own:
            if question not in self.questions_found:  # Its answer may have joined the one above.
                above = [each for each in self.questions_found if each < question]
                elsewhere |= dict(list(self.texts(max(above)).items())[1:]) if above else {}
            for cell, text in sorted(elsewhere.items()):
                note = gettext("[Cell {cell} is not under this question, but says:]", cell=cell)
                parts.append(f"{note}\n{text}")
        return "\n\n".join(parts)

    def texts(self, question: int | None) -> dict[int, str]:
        """Return what the student wrote under a question, by the number of the cell."""
        picture = gettext("[There is a picture here. Open the notebook to see it.]")
        texts = {cell: "\n".join(lines) for cell, lines in self.words[question].items()}
        return {
            cell: _PICTURE.sub(lambda _: picture, text).strip()
            for cell, text in texts.items()
            if not is_blank(text)
        }
