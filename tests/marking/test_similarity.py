"""Which code is a student's answer, and when it gets a remark as a copy."""

import pytest

from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import code_of, exercises_in, read_notebook
from agentkit.marking.code_answers.answers import code_of_answer
from agentkit.marking.code_answers.similarity import remarks_on_copies

STUB = "def tally(text):\n    counts = {}\n    raise NotImplementedError\n\n\ncheck(tally)"
ANSWER = """\
LIMIT = 3


def clean(word, ends):
    return word.strip(ends).lower()


def tally(text):
    counts = {}
    for word in [each for each in text.split() if each]:
        try:
            counts[clean(word, ends=".")] += 1
        except KeyError as error:
            counts[error.args[0]] = 1
    return sorted(counts)[:LIMIT]"""
DISGUISED = """\
%pip install nothing
def tally(s: str) -> list:
    '''Count the words.'''
    found: dict = {}  # mine
    for w in [w for w in s.split() if w]:
        try: found[tidy(w, marks='.')] += 1
        except KeyError as e:
            found[(e.args[0])] = 1
    return sorted(
        found,
    )[:MOST]
MOST: int = 3
def tidy(x, marks): return x.strip(marks).lower()
"""


def remarks(answers, solution="", given=(), students=None):
    code = {key: code_of_answer([cell], "tally", given) for key, cell in answers.items()}
    students = students or {key: key for key in answers}
    return remarks_on_copies("tally", code, students, solution, given)


def test_the_answer_has_its_own_helpers_and_nothing_else():
    assert code_of_answer(["word = 1\nunused = 2", ANSWER, "tally('a')"], "tally") == ANSWER
    assert "LIMIT = 3" not in code_of_answer([ANSWER], "tally", given=["LIMIT = 3"])


def test_the_answer_is_the_last_definition_that_is_not_a_stub():
    first, second = "def tally(text):\n    return 1", "@tool\ndef tally(text):\n    return 2"
    assert code_of_answer([first, STUB], "tally") == first
    assert code_of_answer([first, f"%%time\n{second}"], "tally") == second
    assert code_of_answer([first, f"%%writefile a.py\n{second}"], "tally") == first
    assert code_of_answer([STUB], "tally") == ""


def test_no_stub_of_the_course_is_an_answer():
    lessons = [code_of(read_notebook(path)) for path in NOTEBOOKS.glob("*.ipynb")]
    assert {code_of_answer(code, name) for code in lessons for name in exercises_in(code)} == {""}


@pytest.mark.parametrize(
    "body",
    [
        "(",
        "\0",
        "(" * 5000,
        "-" * 90_000 + "1",
        "1" + "+1" * 45_000,
        "x" + ".a" * 900,
        "1," * 10**6,
    ],
    ids=range(7),
)
def test_code_that_cannot_be_compared_is_shown_and_gets_no_remark(body):
    cell = f"def tally(text):\n    return {body}"
    assert code_of_answer([cell], "tally") == cell
    assert remarks({"mia": cell, "bo": cell}) == {"mia": [], "bo": []}


def test_a_disguised_copy_gets_a_remark():
    assert remarks({"mia": ANSWER, "bo": DISGUISED}) == {
        "mia": ["tally is the same as the answer of bo, apart from names and comments."],
        "bo": ["tally is the same as the answer of mia, apart from names and comments."],
    }
    solutions = f'"""Solutions."""\nimport re\ndef other(): pass\n{ANSWER}'
    assert "the lesson's solution" in remarks({"bo": DISGUISED}, solutions)["bo"][0]


@pytest.mark.parametrize(
    "old, new",
    [
        (".lower", ".upper"),
        ("sorted", "list"),
        ("= 3", "= 4"),
        ("word.strip(ends", "ends.strip(word"),
    ],
)
def test_a_different_answer_gets_none(old, new):
    assert remarks({"mia": ANSWER, "bo": ANSWER.replace(old, new)}) == {"mia": [], "bo": []}


def test_short_answers_stubs_and_the_lessons_own_code_get_none():
    short = "def tally(text):\n    words = text.split()\n    words.sort()\n    return words"
    hints = [f"<code>{line.strip()}</code>" for line in ANSWER.splitlines()]
    hints.append("for word in [each for each in text.split() if each]: pass")
    example = ANSWER.replace("tally", "example")
    for answer, given in [(short, []), (STUB, []), (DISGUISED, [example]), (ANSWER, hints)]:
        assert remarks({"mia": answer, "bo": answer}, answer, given) == {"mia": [], "bo": []}


def test_a_student_is_not_their_own_classmate_and_a_remark_stays_short():
    assert remarks({1: ANSWER, 2: ANSWER}, students={1: "mia", 2: "mia"}) == {1: [], 2: []}
    students = {number: f"s{number % 80:02}" for number in range(90)}
    assert remarks(dict.fromkeys(students, ANSWER), students=students)[0] == [
        "tally is the same as the answers of 79 classmates, apart from names and comments. "
        "Among them are s01; s02; s03."
    ]
