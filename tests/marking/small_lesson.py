"""A teacher's own lesson with two exercises, which is quick to mark."""

from pathlib import Path

from tests.marking.helpers import hand_in, notebook_with

CHECKS = """
from agentkit.lessons.writing import Exercise, exercise, gives, vary

FACTOR = int(open("factor.txt").read())
double = Exercise("double")


@double.part("It doubles a positive number.", points=2)
def positive(work):
    number = vary(3)
    gives(work, [number], FACTOR * number)


@double.part("It doubles other numbers.")
def others(work):
    number = vary(-1, [-2, -3, -4, -5, -6, -7, 0])
    gives(work, [number], FACTOR * number)


@exercise(points=4)
def shout(work):
    word = vary("hello")
    gives(work, [word], word.upper())
"""
IMPORT = "from agentkit.lessons import check"
DOUBLE = "def double(number):\n    return 2 * number"
SHOUT = "def shout(word):\n    return word.upper()"
STUBS = {
    name: f"def {name}(value):\n    raise NotImplementedError\n\ncheck({name})"
    for name in ("double", "shout")
}


def write_lesson(*cells, solutions=f"{DOUBLE}\n{SHOUT}", checks=CHECKS):
    """Write the lesson into the working folder, where `agentkit mark` recognises it."""
    files = {"lesson.ipynb": notebook_with(IMPORT, *cells, *STUBS.values()), "factor.txt": b"2"}
    hand_in(files | {"checks.py": checks.encode(), "solutions/lesson.py": solutions.encode()}, ".")
    return Path.cwd()


def hand_in_cells(**cells_of):
    return hand_in({f"{name}.ipynb": notebook_with(*cells) for name, cells in cells_of.items()})


def by_student(rows, *columns):
    return {name[:-6]: tuple(row[each] for each in columns) for name, row in rows.items()}
