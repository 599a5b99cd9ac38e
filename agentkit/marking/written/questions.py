"""Find where a teacher's notebook asks a written question."""

import re
from dataclasses import dataclass, field
from typing import Any

from agentkit.lessons.notebook_files import exercises_in
from agentkit.marking.hand_ins.submissions import Cell, cells_of
from agentkit.marking.written.prompts import (
    is_blank,
    label_of,
    mentions_points,
    number_in,
    part_in,
    points_in,
    prompts_in,
    without_prompt,
)

MAX_PLACEHOLDER_CHARACTERS = 40
_REQUEST = re.compile(r"answer|explain|explanation|respon[ds]|答|解释|说明|理由", re.IGNORECASE)
_BLANK = re.compile(
    r"_{4}|＿{2}|\.{5}|…{3}"
    r"|(?:[:：]|(?:write|type|answer|explain)[\w ]{0,30} here)[\s*_.…)\]]{0,20}\Z",
    re.IGNORECASE,
)

Position = tuple[int, int]  # the numbers of a cell and of a line in it


@dataclass
class Place:
    """A written question, and where it stands in the notebook."""

    text: str
    start: Position
    end: Position  # just after the line on which the answer is expected
    points: float | None = None
    prompts: list[str] = field(default_factory=list)
    part: str = ""  # as the prompt names it, such as "(a)"


def places_in(notebook: Any) -> list[Place]:
    cells = cells_of(notebook)
    places: list[Place] = []
    for number, cell in enumerate(cells):
        if cell.type == "code":
            continue
        original = notebook.cells[number]
        metadata = original.get("metadata", {})
        nbgrader = metadata.get("nbgrader", {})
        lines = cell.source.splitlines()
        is_tagged = "exercise" in metadata.get("tags", []) or nbgrader.get("task")

        if prompts := prompts_in(lines):
            for line in prompts:
                _add(places, cells, (number, line), (number, line + 1), lines[line])
        elif holds_a_solution(original) or _is_space_for_an_answer(cells, number, is_tagged):
            _add(places, cells, (number, 0), (number, len(lines)))
        elif is_tagged and not _introduces_code(cells, number):
            places.append(Place(cell.source.strip(), (number, 0), (number, len(lines))))
        if places and places[-1].end[0] == number and "points" in nbgrader:
            places[-1].points = float(nbgrader["points"])
    return places


def doubtful_cells(notebook: Any) -> list[int]:
    """Return the cells that seem to ask for a written answer, but are not taken as questions.

    The cells are numbered from 1.
    """
    cells, places = cells_of(notebook), places_in(notebook)
    doubtful = []
    for number, cell in enumerate(cells):
        text = "\n".join(
            line
            for row, line in enumerate(cell.source.splitlines())
            if not any(place.start <= (number, row) < place.end for place in places)
        )
        below = cells[number + 1] if number + 1 < len(cells) else None
        if below and below.type == "code":
            # A colon above code introduces that code, and the points above an exercise are its own.
            has_blank = bool(_BLANK.search(text.rstrip(":： \n*")))
            has_points = mentions_points(text) and not _is_exercise(below)
        else:
            has_blank = bool(_BLANK.search(text)) or bool(below and is_blank(below.source))
            has_points = mentions_points(text) and not _names_the_next_exercise(cells, number)
        if cell.type == "markdown" and (has_points or (has_blank and _REQUEST.search(text))):
            doubtful.append(number + 1)
    return doubtful


def holds_a_solution(cell: Any) -> bool:
    """Say whether nbgrader would replace this Markdown cell by a space for the answer."""
    nbgrader = cell.get("metadata", {}).get("nbgrader", {})
    return bool(cell.cell_type != "code" and nbgrader.get("solution"))


def _add(
    places: list[Place], cells: list[Cell], at: Position, end: Position, prompt: str = ""
) -> None:
    """Add the question whose answer is expected from `at` to `end`."""
    beside = "" if label_of(prompt) else without_prompt(prompt) or ""
    after = places[-1].end if places else (0, 0)
    start, text = (at, beside) if len(beside) > 15 else _prose_between(cells, after, at)
    points, part = points_in(prompt), part_in(prompt)
    if text or not places:
        places.append(Place(text, start, end, part=part))
    elif part not in ("", places[-1].part) or None not in (points, places[-1].points):
        places.append(Place(places[-1].text, at, end, part=part))  # another part of one question
    # With no new question, this is more space for the last one, as in a label and a placeholder.
    place = places[-1]
    place.end = end
    place.points = place.points if points is None else points
    place.prompts.append(prompt)


def _prose_between(cells: list[Cell], after: Position, at: Position) -> tuple[Position, str]:
    """Return the prose that is nearest above `at`, and the position at which it starts."""
    for number in range(at[0], after[0] - 1, -1):
        first = after[1] if number == after[0] else 0
        lines = cells[number].source.splitlines()[first : at[1] if number == at[0] else None]
        text = "\n".join(lines).strip()
        if cells[number].type != "code" and not is_blank(text):
            return (number, first), text
    return at, ""


def _is_space_for_an_answer(cells: list[Cell], number: int, is_tagged: bool) -> bool:
    """Say whether a cell is an empty one under a question, or a tagged one like "Write here"."""
    source = cells[number].source
    if number == 0 or cells[number - 1].type != "markdown":
        return is_tagged and is_blank(source)
    if is_blank(source):
        return is_tagged or _looks_like_a_question(cells[number - 1].source)
    is_placeholder = len(source) < MAX_PLACEHOLDER_CHARACTERS and not _looks_like_a_question(source)
    return is_tagged and is_placeholder and _looks_like_a_question(cells[number - 1].source)


def _looks_like_a_question(text: str) -> bool:
    return bool(re.search("[?？]", text) or points_in(text) or number_in(text))


def _introduces_code(cells: list[Cell], number: int) -> bool:
    """Say whether a cell is the prose of the coding exercise below it, which it then names."""
    below = [cell.source for cell in cells[number + 1 : number + 2] if cell.type == "code"]
    return any(name in cells[number].source for name in exercises_in(below))


def _is_exercise(cell: Cell) -> bool:
    return bool(exercises_in([cell.source])) or "def " in cell.source


def _names_the_next_exercise(cells: list[Cell], number: int) -> bool:
    below = [cell.source for cell in cells[number:] if cell.type == "code"]
    return any(f"`{name}" in cells[number].source for name in exercises_in(below)[:1])
