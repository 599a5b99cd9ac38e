"""Find the words in a student's notebook that the lesson did not have, and what they answer.

Cells are recognised by their text, since Colab and other editors drop their ids and metadata.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from agentkit.host.language import gettext
from agentkit.marking.hand_ins.submissions import Cell, cells_of
from agentkit.marking.written.prompts import is_blank, label_of, points_in, without_prompt
from agentkit.marking.written.questions import holds_a_solution, places_in

MAX_CELL_CHARACTERS = 50_000
MAX_NOTEBOOK_CHARACTERS = 500_000
# A shorter line, such as "- Yes", does not show which of the lesson's cells it comes from.
MIN_DISTINCT_CHARACTERS = 15
_PICTURE = re.compile(r"!\[[^\[\]\n]{0,200}\]\([^()\n]*\)|<img\b[^<>]*>", re.IGNORECASE)


def lines_of(source: str) -> list[str]:
    """Return a cell's lines. Some editors turn spaces into non-breaking ones."""
    return source.replace("\xa0", " ").splitlines()


@dataclass(frozen=True)
class _Line:
    """A line of the lesson's prose."""

    cell: int
    question: int | None  # the number of the question that it belongs to
    is_first: bool  # of its cell


class AnswerReader:
    """Reads a student's cells from the top, and gives their own words to the question above."""

    def __init__(self, lesson: Any) -> None:
        cells = cells_of(lesson)
        self.places = places_in(lesson)
        self.unread: dict[str, list[_Line]] = defaultdict(list)
        self.code: set[str] = set()
        for number, cell in enumerate(cells):
            if holds_a_solution(lesson.cells[number]):  # A student may write the same words.
                continue
            lines = [(row, line.strip()) for row, line in enumerate(lines_of(cell.source))]
            for index, (row, line) in enumerate(each for each in lines if each[1]):
                if cell.type == "code":
                    self.code.add(line)
                else:
                    question = self.question_at(number, row)
                    # A student may keep a label and replace the hint after it.
                    for text in {line, label_of(line) if question is not None else ""} - {""}:
                        self.unread[text].append(_Line(number, question, is_first=index == 0))
        self.lines_of_questions = {
            line for line, uses in self.unread.items() for use in uses if use.question is not None
        }
        ids = Counter(cells[place.end[0]].id for place in self.places)
        self.question_with_id = {
            cell_id: question
            for question, place in enumerate(self.places)
            if (cell_id := cells[place.end[0]].id) and ids[cell_id] == 1
        }

        self.question: int | None = None  # the one that is being answered
        self.lesson_cell: int | None = None  # the one that the student's cell has come from
        self.is_below_code = False
        self.characters_left = MAX_NOTEBOOK_CHARACTERS
        self.cell_of_prompt: dict[int | None, int] = {}
        self.comments_below: dict[int, dict[int, str]] = {}  # in an exercise under a question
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

    def read_all(self, cells: list[Cell]) -> None:
        for number, cell in enumerate(cells, 1):
            self.read(number, cell)

    def read(self, number: int, cell: Cell) -> None:
        self.lesson_cell = None
        known_by_id = self.question_with_id.get(cell.id)
        if known_by_id is not None:
            self.begin(known_by_id)
        source = cell.source
        if cell.type == "code":
            source = "\n".join(self.words_in_code(number, lines_of(source)))
        lines = lines_of(self.text_to_read(source))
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

    def text_to_read(self, source: str) -> str:
        picture = gettext("[There is a picture here. Open the notebook to see it.]")
        text = _PICTURE.sub(lambda _: picture, source)
        limit = min(MAX_CELL_CHARACTERS, self.characters_left)
        self.characters_left -= min(len(text), limit)
        if len(text) <= limit:
            return text
        note = gettext("[The rest is too long to show. Open the notebook.]")
        return f"{text[:limit]}\n{note}"

    def begin(self, question: int | None) -> None:
        self.question, self.is_below_code = question, False
        if question is not None:
            self.questions_found.add(question)

    def words_in_code(self, number: int, lines: list[str]) -> list[str]:
        """Return the lines of a code cell that may be an answer, without their "#"."""
        own = [line for line in lines if line.strip() not in self.code]
        comments = [line.strip().lstrip("# ") for line in own if line.lstrip().startswith("#")]
        if any(line.startswith(("def ", "check(")) for line in lines):
            if comments and self.question is not None and not self.is_below_code:
                self.comments_below[self.question] = {
                    number: self.text_to_read("\n".join(comments))
                }
            self.is_below_code = True
            return []
        self.is_below_code |= any(line.strip() in self.code for line in lines)
        if self.question is None or self.is_below_code:
            return comments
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
            # Several questions may have the same line, so the present one is tried first.
            uses = self.unread.get(start, [])
            for known in sorted(uses, key=lambda use: use.question != self.question):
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
        # Right under its question, a prompt belongs there, even if the points have been changed.
        is_expected = not (
            self.question is None
            or self.question in self.cell_of_prompt
            or self.texts(self.question)
        )
        if points is not None and len(fitting) == 1 and not is_expected:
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
            elsewhere |= self.comments_below.get(question, {})
            if question not in self.questions_found:  # Its answer may have joined the one above.
                above = [each for each in self.questions_found if each < question]
                elsewhere |= dict(list(self.texts(max(above)).items())[1:]) if above else {}
            for cell, text in sorted(elsewhere.items()):
                note = gettext("[Cell {cell} is not under this question, but says:]", cell=cell)
                parts.append(f"{note}\n{text}")
        return "\n\n".join(parts)

    def texts(self, question: int | None) -> dict[int, str]:
        """Return what the student wrote under a question, by the number of the cell."""
        texts = {cell: "\n".join(lines).strip() for cell, lines in self.words[question].items()}
        return {cell: text for cell, text in texts.items() if not is_blank(text)}
