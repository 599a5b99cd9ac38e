"""A student's answers do not depend on what the teacher edits after handing the lesson out."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from agentkit.marking.hand_ins.submissions import Submission, cells_of
from agentkit.marking.lesson import Lesson
from agentkit.marking.written import answers_in, versions_handed_out
from tests.marking.gradebook import helpers as sheet

WHY, HOW = "**1.** Why does the agent search first?", "**2.** How would you stop a loop?"
TWO, THREE = "**Your answer** (2 points):", "**Your answer** (3 points):"
TASK, END = "Write it.", "That is the end of the lesson."
STUB = "def f():\n    raise NotImplementedError\ncheck(f)"
GIVEN = [TASK, STUB, WHY, TWO, HOW, THREE, END]
REWORDED = [
    ["Now define `f`, which returns 1.", *GIVEN[1:]],
    GIVEN[1:],
    [*GIVEN[:-1], "That is the end of this week's lesson."],
    [TASK, STUB, "**1.** Why does our agent search first?", TWO, HOW, THREE, END],
    [TASK, STUB, WHY, THREE, HOW, TWO, END],
]


def notebook_of(cells):
    """Make a notebook whose cells have new ids, as after Colab."""
    new = [(new_code_cell if "def " in cell else new_markdown_cell)(cell) for cell in cells]
    return new_notebook(cells=new)


def work(student, cells):
    return Submission(student, student=student, cells=cells_of(notebook_of(cells)))


CLASS = [
    work("Mia", [TASK, STUB, WHY, f"{TWO} To learn.", HOW, THREE, "Count.", END]),
    work("Tom", [TASK, STUB, WHY, "To know.", HOW, THREE, END]),
    work("Ann", GIVEN),
]
ANSWERS = [["To learn.", "Count."], ["To know.", ""], ["", ""]]


def mark(submissions, *lessons):
    """Mark with each lesson in turn, and return the last answers."""
    versions = []
    for cells in lessons:
        lesson = [notebook_of(cells)]
        versions = json.loads(json.dumps(versions_handed_out(lesson, versions, submissions)))
    return [list(answers_in(each, lesson, versions).values()) for each in submissions]


@pytest.mark.parametrize("edited", [*REWORDED, ["Go.", STUB, "Why?", TWO, "And then?", TWO]])
def test_the_version_that_was_marked_earlier_is_remembered(edited):
    assert [mark([each], GIVEN, edited, edited)[0] for each in CLASS] == ANSWERS


@pytest.mark.parametrize("edited", REWORDED)
def test_what_most_of_the_class_has_was_handed_out(edited):
    assert mark(CLASS, edited) == ANSWERS


def test_questions_may_be_moved_or_removed():
    assert mark(CLASS[:1], GIVEN, [HOW, THREE, WHY, TWO]) == [["Count.", "To learn."]]
    assert mark(CLASS[:1], GIVEN, [HOW.replace("2", "1"), THREE]) == [["Count."]]


@pytest.mark.parametrize(
    "given, answered, words",
    [
        ([WHY, TWO], [WHY, f"{TWO} B"], "B"),
        ([WHY, TWO], [WHY, "B"], "B"),
        ([WHY, TWO], [WHY, TWO, "Why does the agent search? To learn."], "To learn."),
        ([WHY, TWO], [f"{WHY} B", TWO], "B"),
        (["An agent stops after ____ steps.", TWO], ["An agent stops after 9 steps.", TWO], "9"),
        ([WHY, f"{TWO}\n| steps | |"], [WHY, f"{TWO}\n| steps | 9 |"], "9"),
    ],
)
def test_an_answer_that_the_whole_class_gave_is_kept(given, answered, words):
    submissions = [work(name, [TASK, *answered, END]) for name in ("Mia", "Tom", "Ann")]
    for [answer] in mark(submissions, [TASK, *given, END]):
        assert words in answer


def test_the_answers_in_a_solved_copy_are_not_remembered():
    solved = [TASK, "def f():\n    return 1\ncheck(f)", *GIVEN[2:-1], "Count.", END]
    assert mark(CLASS, solved, GIVEN) == ANSWERS


def test_marking_again_stores_nothing_new():
    lessons = [notebook_of(REWORDED[0])]
    versions = versions_handed_out(lessons, [], CLASS)
    assert len(versions) == 2
    assert versions_handed_out(lessons, versions, CLASS) == versions


def test_a_typed_mark_and_a_blank_answer_stand_when_the_lesson_is_reworded():
    lesson, hand_ins = sheet.lesson_at(), [sheet.work("Mia"), sheet.work("Tom", answer="")]
    sheet.mark(lesson, *hand_ins, name="week")
    sheet.type_in("Mia", {sheet.QUESTION: "2"})
    sheet.update()
    before = sheet.rows_in()
    lesson.path.write_text(lesson.path.read_text().replace("Take your time.", "Do not hurry."))
    assert sheet.mark(Lesson.read(lesson.path), *hand_ins, name="week") == ["4.5/4.5", "2.5/4.5"]
    assert sheet.rows_in() == before
