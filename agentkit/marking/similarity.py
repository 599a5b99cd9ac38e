"""Remark on answers that are the same apart from names and comments. No mark depends on this."""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from agentkit.core.phrase import Phrase
from agentkit.marking.answers import definitions_of_answer, does_nothing, parse
from agentkit.marking.normal_form import normal_form, parts_of

# Students who work alone often write the same answer if it is shorter than this. The size is the
# number of names, values, operations and statements that the lesson did not give.
MIN_SIZE = 40
MAX_NAMES = 3  # of classmates in one remark

Key = TypeVar("Key", bound=Hashable)


def remarks_on_copies(
    name: str,
    answers: Mapping[Key, str],
    students: Mapping[Key, str],
    solution: str,
    given: Sequence[str] = (),
) -> dict[Key, list[Phrase]]:
    """Return the remarks on each answer to the exercise `name`.

    `solution` is the text of the solutions file, and `given` is the code of the lesson's cells.
    """
    lines_given = {line for cell in given if (tree := parse(cell)) for line in _lines(tree)}
    keys_with_form = defaultdict(list)
    for key, answer in answers.items():
        nodes = _nodes(answer, name, given)
        if size_of(nodes, lines_given) >= MIN_SIZE and (form := normal_form(nodes, name)):
            keys_with_form[form].append(key)

    form_of_solution = normal_form(_nodes(solution, name, given), name)
    remarks: dict[Key, list[Phrase]] = {key: [] for key in answers}
    for form, keys in keys_with_form.items():
        for key in keys:
            classmates = sorted({students[other] for other in keys} - {students[key]})
            if form == form_of_solution:
                template = Phrase(
                    "{name} is the same as the lesson's solution, apart from names and comments."
                )
                remarks[key].append(Phrase(template, name=name))
            elif classmates:
                remarks[key].append(_same_as(name, classmates))
    return remarks


def size_of(nodes: Mapping[str, ast.stmt], lines_given: set[tuple[str, ...]]) -> int:
    lines = [line for node in nodes.values() for line in _lines(node)]
    return sum(len(line) for line in lines if line not in lines_given)


def _same_as(name: str, classmates: list[str]) -> Phrase:
    if len(classmates) > MAX_NAMES:
        template = Phrase(
            "{name} is the same as the answers of {count} classmates, apart from names and "
            "comments. Among them are {students}."
        )
    else:
        template = Phrase(
            "{name} is the same as the answer of {students}, apart from names and comments."
        )
    students = "; ".join(classmates[:MAX_NAMES])
    return Phrase(template, name=name, count=len(classmates), students=students)


def _nodes(source: str, name: str, given: Sequence[str]) -> dict[str, ast.stmt]:
    definitions = definitions_of_answer([source], name, given)
    return {defined: definition.node for defined, definition in definitions.items()}


def _lines(tree: ast.AST) -> Iterator[tuple[str, ...]]:
    """Yield the outline of each statement, without its names and without the block under it."""
    for statement in ast.walk(tree):
        if isinstance(statement, ast.stmt) and not does_nothing(statement):
            outline = []
            waiting: list[ast.AST] = [statement]
            while waiting:
                node = waiting.pop()
                if isinstance(node, ast.stmt | ast.expr):
                    outline.append(getattr(node, "attr", type(node).__name__))
                waiting += [part for part in parts_of(node) if not isinstance(part, ast.stmt)]
            yield tuple(outline)
