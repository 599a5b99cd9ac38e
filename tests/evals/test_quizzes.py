"""Multiple choice as teachers type it, and workbooks."""

import re
from datetime import datetime

import openpyxl
import pytest

from agentkit.evals import Case, compare, read_cases
from agentkit.evals.scoring import is_right
from agentkit.host.textfiles import FileError
from agentkit.models import Scripted
from tests.evals.test_cases_and_scoring import read

ASKED = "Which port?\nA. Leith\nB. Oban\nC. Vitamin C"
ROW = "Which port?,Leith,Oban,Vitamin C"


@pytest.mark.parametrize(
    "text",
    [
        f"Question,A,B,C,D,Correct\n{ROW},,B",
        f"Question,A,B,C,Answer\n{ROW},b",
        f"Question,Option A,Option B,Option C,Answer (A-C)\n{ROW},Oban",
        f"Question,(A),(B),(C),Key\n{ROW},B. Oban",
        f"Question - max 120,Answer 1 - max 75,Answer 2,Answer 3,Correct answer(s)\n{ROW},2",
        f"题目,选项A,选项B,选项C,正确答案,解析\n{ROW},Ｂ,因为",
        f"題幹,A選項,B選項,C選項,答案（必填）\n{ROW},（B）",
        "题干，A，B，C，答案\nWhich port?，A．Leith，B．Oban，C．Vitamin C，B",
        "Question,Options,Answer\nWhich port?,Leith | Oban | Vitamin C,B",
        "Question,Choices,Answer\nWhich port?,A) Leith B) Oban C) Vitamin C,Option B",
        '{"question": "Which port?", "choices": ["Leith", "Oban", "Vitamin C"], "answer": "B"}',
    ],
)
def test_however_it_is_typed(text):
    assert read(text) == [Case(ASKED, "B", "1")]


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("Q,A\nWhy?,Because", [("Why?", "Because")]),
        (
            f"Question,A,B,C,Answer\n{ROW},C、A\nWhy?,,,,Because",
            [(ASKED, "AC"), ("Why?", "Because")],
        ),
        ("Question,A,B,Answer\n2+2?,4,1,1", [("2+2?\nA. 4\nB. 1", "B")]),
        ("Question,A,B,Answer\n_ owl,an,a,A", [("_ owl\nA. an\nB. a", "A")]),
        ("Question,Answer,Points\nWhy?,5,100", [("Why?", "5")]),
        ("Question,Answer\nSquare 12,144", [("Square 12", "144")]),
        ('Question,Answer,Notes\nWhy?,"1,234",', [("Why?", "1,234")]),
    ],
)
def test_what_only_looks_ambiguous(text, cases):
    assert [(case.question, case.answer) for case in read(text)] == cases


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (f"Question,A,B,C\n{ROW}", "line 2 has options, but no column says which"),
        (f"Question,A,B,C,Answer\n{ROW},E", "line 2: the answer 'E' is none of the options"),
        (f"Question,A,B,C,Answer\n{ROW},2", "Write its letter"),
        ("Question,Option 1,Option 2,Answer\n1+1?,2,3,2", "line 2: the answer '2' may mean A or B"),
        (f"Question,Red,Green,Blue,Answer\n{ROW},B", "Give its options the headings A, B, C"),
        ("Question,Answer,Notes\nA?,7,easy\nB?,1,234", "line 3: 1,234 may be one number"),
        ("Question,Answer,\nB?,1,234", "line 2: 1,234 may be one number"),
        ("Question,Answer,Points\nB?,1,234,", "line 2: 1,234 may be one number"),
        ("Question,Answer,Notes\nWhat is 1,200 + 3?,1203", "may be one number"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_row(text, complaint):
    with pytest.raises(FileError, match=re.escape(complaint)):
        read(text)


@pytest.mark.parametrize(
    ("answer", "key", "right"),
    [
        ("B", "B", True),
        ("**B. Oban**", "B", True),
        ("It is Oban.", "B", True),
        ("答案是B。", "B", True),
        ("b) Oban", "B", True),
        ("A is too far north. The answer is B.", "B", True),
        ("A port called Oban.", "B", True),
        ("Vitamin C", "C", True),
        ("Leith or Oban", "B", False),
        ("A or B", "B", False),
        ("A. Leith", "B", False),
        ("A and C", "AC", True),
        ("A", "AC", False),
    ],
)
def test_a_pick_is_marked_by_its_letter_or_its_text(answer, key, right):
    assert is_right(answer, key, ASKED) == right


def workbook(*rows, number_format="General"):
    book = openpyxl.Workbook()
    book.active.append(["How to use this file"])
    sheet = book.create_sheet("Quiz")
    for row in [["My quiz"], [], *rows]:
        sheet.append(row)
    sheet.cell(sheet.max_row, sheet.max_column).number_format = number_format
    book.save("quiz.xlsx")
    return "quiz.xlsx"


def test_a_workbook_from_the_sheet_to_the_marks():
    file = workbook(["题目", "A", "B", "C", "答案"], [*ROW.split(","), "B"])
    model = Scripted(lambda messages: "Oban" if "B. Oban" in messages[-1]["content"] else "?")
    assert compare(["no_tools"], file, model=model, progress=False).scores["no_tools"].right == 1


@pytest.mark.parametrize(
    ("value", "number_format", "answer"),
    [
        (1234, "#,##0", "1234"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "General", "123456789012"),
        (10 / 3, "0.00", "3.33"),
        (100 / 3, "0", "33"),
        (0.25, "0%", "25%"),
        (2 / 3, "0%", "67%"),
        (-5, "0;(0)", "-5"),
        (7, "000", "007"),
        (datetime(1969, 7, 20), "yyyy/m/d", "1969-07-20"),
    ],
)
def test_a_cell_counts_as_it_is_shown(value, number_format, answer):
    file = workbook(["Question", "Answer"], ["Why?", value], number_format=number_format)
    assert read_cases(file) == [Case("Why?", answer, "1")]


def test_a_fraction_that_became_a_date_is_refused():
    file = workbook(["Question", "Answer"], ["Half?", datetime(2027, 1, 2)], number_format="d-mmm")
    with pytest.raises(FileError, match="sheet Quiz, row 4: the spreadsheet wrote a date"):
        read_cases(file)


def test_a_formula_with_no_saved_result_is_refused():
    with pytest.raises(FileError, match="row 4: the answer is a formula with no saved result"):
        read_cases(workbook(["Question", "Answer"], ["Why?", "=6*7"]))


def test_a_sheet_that_is_skipped_is_named(caplog):
    book = openpyxl.load_workbook(file := workbook(["Question", "Answer"], ["Why?", 1]))
    book.create_sheet("Week 2").append(["Question", "Anwser"])
    book.save(file)
    assert len(read_cases(file)) == 1
    assert "the sheet Week 2, which has no header row with question and answer" in caplog.text
