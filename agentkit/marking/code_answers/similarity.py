"""Remark on answers that are the same apart from names and comments. No mark depends on this."""

import ast
import html
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from agentkit.core.phrase import Phrase
from agentkit.marking.code_answers.answers import (
    Function,
    definitions_of_answer,
    does_nothing,
    parse,
)
from agentkit.marking.code_answers.normal_form import normal_form, parts_of

# An answer could hardly differ from others unless it has this many statements of its own, or this
# many terms (names, values and operations) in fewer statements.
MIN_STATEMENTS = 5
MIN_TERMS = 40
# A simpler statement, such as `return x`, is in every lesson, so it does not count as given.
MIN_TERMS_OF_GIVEN = 5
MAX_NAMES = 3  # of classmates in one remark

_CODE_IN_PROSE = re.compile(r"(?:`|<code>)([^`<]+)(?:`|</code>)")

Outline = tuple[str, ...]  # the terms of one statement
Key = TypeVar("Key", bound=Hashable)


def remarks_on_copies(
    name: str,
    answers: Mapping[Key, str],
    students: Mapping[Key, str],
    solution: str,
    given: Sequence[str] = (),
) -> dict[Key, list[Phrase]]:
    """Return the remarks on each answer to the exercise `name`.

    `solution` is the text of the solutions file, and `given` has the source of the lesson's cells.
    """
    outlines_given = _outlines_in_lesson(given)
    keys_with_form = defaultdict(list)
    for key, answer in answers.items():
        nodes = _nodes(answer, name, given)
        if _could_differ(nodes, outlines_given) and (form := normal_form(nodes, name)):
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


def _could_differ(nodes: Mapping[str, ast.stmt], given: set[Outline]) -> bool:
    outlines = [each for node in nodes.values() for each in _outlines(node)]
    if given.issuperset(outlines):
        return False
    own = [each for each in outlines if each not in given or len(each) < MIN_TERMS_OF_GIVEN]
    return len(own) >= MIN_STATEMENTS or sum(map(len, own)) >= MIN_TERMS


def _outlines_in_lesson(cells: Sequence[str]) -> set[Outline]:
    """Return the statements that the lesson gives, in its code or in its hints."""
    hints = [html.unescape(code) for cell in cells for code in _CODE_IN_PROSE.findall(cell)]
    trees = filter(None, map(parse, [*cells, *hints]))
    return {each for tree in trees for each in _outlines(tree)}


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


def _outlines(tree: ast.AST) -> Iterator[Outline]:
    """Yield the outline of each statement, without its names and without the block under it."""
    for statement in ast.walk(tree):
        is_a_heading = isinstance(statement, Function | ast.ClassDef)
        if isinstance(statement, ast.stmt) and not (is_a_heading or does_nothing(statement)):
            outline = []
            waiting: list[ast.AST] = [statement]
            while waiting:
                node = waiting.pop()
                if isinstance(node, ast.stmt | ast.expr):
                    outline.append(getattr(node, "attr", type(node).__name__))
                waiting += [part for part in parts_of(node) if not isinstance(part, ast.stmt)]
            yield tuple(outline)
