"""Written questions as teachers write them, and answers as students give them."""

from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as prose
from nbformat.v4 import new_notebook
from nbformat.v4 import new_raw_cell as raw

from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import read_notebook
from agentkit.marking.hand_ins.submissions import read_submissions
from agentkit.marking.written import answers_in, doubtful_cells, questions_in

WHY, HOW = "**1.** Why does the agent search first?", "**2.** How would you stop a loop?"
LABEL, STUB = "**Your answer** (2 points):", "def f():\n    raise NotImplementedError\ncheck(f)"
TITLE, END = "# A lesson about agents", "That is the end of the lesson."
TAGGED = {"tags": ["exercise"]}


def notebook_of(*cells):
    return new_notebook(cells=[prose(each) if isinstance(each, str) else each for each in cells])


LESSON = notebook_of(
    TITLE, WHY, prose(LABEL, id="why"), code(STUB), HOW, prose(LABEL, id="how"), END
)


def answers(*cells, lessons=(LESSON,)):
    nbformat.write(notebook_of(*cells), "mia.ipynb")
    return list(answers_in(read_submissions(Path("mia.ipynb"))[0], lessons).values())


@pytest.mark.parametrize(
    "cells, points",
    [
        ([WHY, LABEL], 2),
        ([WHY, "**Your answer (1.5 points):** *two sentences*"], 1.5),
        ([WHY, code("run.step()"), "**你的回答**（3 分）："], 3),
        ([f"{WHY}\n\n{LABEL}"], 2),
        ([f"{WHY} *Your answer here.*"], 1),
        ([WHY, "### Your answer\n\n_Write your answer here_"], 1),
        ([f"{WHY} [4 marks]", "YOUR ANSWER HERE"], 4),
        ([WHY, "答："], 1),
        ([WHY, "（请在此作答）"], 1),
        ([WHY, ""], 1),
        ([prose(WHY, metadata=TAGGED)], 1),
        ([prose(WHY, metadata=TAGGED), LABEL], 2),
        ([WHY, prose("*Write here*", metadata=TAGGED)], 1),
    ],
)
def test_a_question_is_found_however_the_teacher_wrote_it(cells, points):
    lesson = notebook_of(TITLE, *cells, END)
    [question] = questions_in(lesson)
    assert (question.name, question.points) == ("question 1", points)
    assert question.text.startswith(WHY)
    assert answers(TITLE, *cells, END, lessons=[lesson]) == [""]
    assert answers(TITLE, *cells, "To learn.", END, lessons=[lesson]) == ["To learn."]


def test_nbgraders_question_is_found_and_its_solution_may_be_a_students_answer():
    solution = prose("To learn.", metadata={"nbgrader": {"solution": True, "points": 5}})
    lesson = notebook_of(WHY, solution)
    assert [(question.text, question.points) for question in questions_in(lesson)] == [(WHY, 5)]
    assert answers(WHY, "To learn.", lessons=[lesson]) == ["To learn."]
    assert answers(WHY, "YOUR ANSWER HERE", lessons=[lesson]) == [""]


def test_a_line_that_two_questions_share_does_not_mix_their_answers():
    label = f"{LABEL} *two sentences*"
    lesson = notebook_of(WHY, label, HOW, label)
    found = answers(WHY, "To learn.", HOW, label, "Count.", lessons=[lesson])
    assert found == ["To learn.", "Count."]


def test_comments_in_the_exercise_under_an_open_question_are_shown():
    assert answers(WHY, LABEL, code(f"# To learn.\n{STUB}"), HOW) == [
        "[Cell 3 is not under this question, but says:]\nTo learn.",
        "",
    ]


def test_prose_about_answers_is_no_question_and_only_the_template_has_one():
    lesson = notebook_of(
        "Your answer should be short. Put your answer here in the function below.",
        "What is 2 + 2?\n\n**Answer:** 4",
        "Answer:\n\nIt is 4.\n```\nYour answer:\n```",
        prose("Write `f`.", metadata=TAGGED),
        code(STUB),
    )
    assert questions_in(lesson) == []
    found = {
        path.parent.name: [(question.name, question.points) for question in questions]
        for path in NOTEBOOKS.rglob("*.ipynb")
        if (questions := questions_in(read_notebook(path)))
    }
    assert found == {"my_lesson": [("question 3", 2)]}


@pytest.mark.parametrize(
    "cells",
    [
        [WHY, f"{LABEL} To learn."],
        [WHY, "**Your answer**: To learn."],
        [WHY, f"{LABEL}\n\nTo learn."],
        [WHY, "To learn."],
        [WHY.replace(" ", "\xa0"), "To learn."],
        [WHY, LABEL, "To learn."],
        [WHY, LABEL, raw("To learn.")],
        [WHY, LABEL, code("# To learn.")],
        [WHY, code("To learn.")],
        [f"{WHY} To learn.", LABEL],
        [f"{WHY}\nTo learn."],
        [prose("To learn.", id="why")],
        [WHY, LABEL, code(STUB), "To learn."],
    ],
)
def test_an_answer_is_found_however_the_student_gave_it(cells):
    rest = [code("def f():\n    # Mine\n    return 1"), HOW, f"{LABEL} Count.", END]
    assert answers(TITLE, *cells, *rest) == ["To learn.", "Count."]


def test_moved_cells_keep_their_questions():
    assert answers(HOW, "Count.", TITLE, WHY, "To learn.") == ["To learn.", "Count."]
    moved = prose(f"{LABEL} To learn.", id="why")
    assert answers(WHY, HOW, f"{LABEL} Count.", moved) == ["To learn.", "Count."]


@pytest.mark.parametrize(
    "cells",
    [
        [WHY, "To learn.", HOW, LABEL, END, "Count."],
        [WHY, f"{LABEL} To learn.", f"{LABEL} Count.", END],
        [WHY, "To learn.", "Count.", END],
    ],
)
def test_words_that_may_be_an_answer_are_shown_with_the_doubt(cells):
    first, second = answers(TITLE, *cells)
    assert first.startswith("To learn.")
    assert second.startswith("[Cell ")
    assert second.endswith("is not under this question, but says:]\nCount.")


def test_an_answer_may_repeat_the_lessons_words_and_keeps_its_layout():
    lesson = notebook_of(TITLE, f"{WHY}\n- To guess\n- To learn", LABEL, END)
    own = f"- To learn\n\n    {TITLE}"
    assert answers(*lesson.cells[:3], own, END, lessons=[lesson]) == [own]


def test_two_questions_in_one_cell_have_an_answer_each():
    lesson = notebook_of(f"{WHY}\n\nYour answer here\n\n{HOW}\n\nYour answer here")
    own = f"{WHY}\n\nTo learn.\n\n{HOW}\n\nCount."
    assert answers(own, lessons=[lesson]) == ["To learn.", "Count."]


def test_a_picture_is_mentioned():
    for picture in ("![a.png](attachment:a.png)", '<img src="data:image/png;base64,AAAA">'):
        assert answers(WHY, f"See {picture}", HOW) == [
            "See [There is a picture here. Open the notebook to see it.]",
            "",
        ]


def test_an_answer_that_is_cut_says_so():
    assert answers(WHY, "word " * 20_000, HOW)[0].endswith("too long to show. Open the notebook.]")


def test_a_translation_has_the_same_questions():
    label = "**你的回答**（2 分）："
    cells = ["**1.** 为什么？", label, "**2.** 怎么办？", label, "完。"]
    lessons = [LESSON, notebook_of(*cells)]
    cells[3] += "计数。"
    assert answers(*cells, lessons=lessons) == ["", "计数。"]


@pytest.mark.parametrize(
    "label, points",
    [
        ("**Your answer** (in 2 sentences, 3 points):", 3),
        ("**Your answer** (1,5 points; about 100 words):", 1.5),
        ("**Your answer** (about 100 words) [4 pts]:", 4),
        ("**Your answer** (list 3 points):", 1),
        ("**Your answer - 2 points:**", 2),
        ("**Your answer** (2 points): *(about 100 words)*", 2),
        ("**Your explanation** (2 points):", 2),
        ("**Reflection** (worth 2 marks):", 2),
        ("Write your prediction below:", 1),
        ("**你的答案**（2分）：", 2),
        ("**你的理由**（不超过 100 字，3 分）：", 3),
        ("你的解释（5 分钟，共 2 分）：", 2),
        ("请作答：", 1),
    ],
)
def test_a_label_may_be_worded_freely(label, points):
    lesson = notebook_of(WHY, label, HOW, label, END)
    assert [question.points for question in questions_in(lesson)] == [points, points]
    assert [question.name for question in questions_in(lesson)] == ["question 1", "question 2"]
    assert doubtful_cells(lesson) == []
    assert answers(WHY, label, HOW, f"{label}\nCount.", END, lessons=[lesson]) == ["", "Count."]
    own = "My explanation (a guess): to learn."
    assert answers(WHY, label, own, HOW, label, END, lessons=[lesson]) == [own, ""]


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("**Your answer to (a)** (2 points):", "**Your answer to (b)** (3 points):", "5a 2 5b 3"),
        ("Your answer to part a:", "Your answer to part b:", "5a 3 5b 3"),
        ("**(a) Your answer:**", "**(b) Your answer:**", "5a 3 5b 3"),
        ("Answer (a):", "Answer (b):", "5a 3 5b 3"),
        ("Your answer to Q5 (1 point):", "Your answer to Q6 (1 point):", "5 1 6 1"),
        ("**第（1）问的回答**（2 分）：", "**第（2）问的回答**（2 分）：", "5.1 2 5.2 2"),
        ("你的回答（a）：", "你的回答（b）：", "5a 3 5b 3"),
    ],
)
@pytest.mark.parametrize("between", ["\n\n", "|"], ids=["one cell", "two cells"])
def test_each_part_of_a_question_has_its_own_answer(first, second, expected, between):
    def cells(a="", b=""):
        question = "**5.** Discuss these. (6 points)\n\n(a) bias\n\n(b) noise"
        return [question, *f"{first}{a}{between}{second}{b}".split("|"), END]

    lesson = notebook_of(*cells())
    found = [f"{each.name.split()[1]} {each.points:g}" for each in questions_in(lesson)]
    assert " ".join(found) == expected
    assert answers(*cells(" Bad.", "\nWorse."), lessons=[lesson]) == ["Bad.", "Worse."]
    assert answers(*cells(b=" Worse."), lessons=[lesson]) == ["", "Worse."]
    assert answers(*cells(a="\nBad."), lessons=[lesson]) == ["Bad.", ""]


def test_parts_may_be_asked_one_by_one_with_their_own_points():
    a, b = "Your answer to (a):", "Your answer to (b):"
    cells = ["**5.** Discuss.\n(a) bias (2 points)", f"{a} *here*", "(b) noise (3 points)"]
    lesson = notebook_of(*cells, f"{b} *be brief*")
    found = [(question.name, question.points) for question in questions_in(lesson)]
    assert found == [("question 5a", 2), ("question 5b", 3)]
    assert answers(*cells[:2], f"{b} Worse.", lessons=[lesson]) == ["", "Worse."]


def test_a_cell_that_may_be_a_question_is_pointed_out():
    doubtful = [
        "**4.** Why is that? (3 points)",
        "Explain why: ________",
        "请解释原因：",
        "**Over to you**, for 2 marks",
        "In the space below, explain what you saw:",
    ]
    sure = ["Write `f`. (2 points)", "A hint.", "Explain it in code:", code(STUB), WHY, LABEL, END]
    lesson = notebook_of(TITLE, *doubtful, *sure)
    assert len(questions_in(lesson)) == 1
    assert doubtful_cells(lesson) == [2, 3, 4, 5, 6]
    assert not any(doubtful_cells(read_notebook(path)) for path in NOTEBOOKS.rglob("*.ipynb"))
