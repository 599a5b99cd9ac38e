"""What the teacher types into a sheet or into the gradebook survives every rerun."""

import os
from pathlib import Path

import pytest

from tests.marking.gradebook.helpers import (
    QUESTION,
    by_student,
    column,
    feedback,
    lesson_at,
    mark,
    rows_in,
    save,
    type_in,
    update,
    work,
    work_in_files,
)

SHEET = Path("marks.csv")


@pytest.fixture
def lesson():
    mark(lesson := lesson_at(), work("Ana"), work("Bo", "+-"), work("Cy", ""))
    return lesson


def test_marks_comments_and_overrides_reach_the_gradebook_and_the_student(lesson):
    type_in("Ana", {QUESTION: "1.5/2", f"{QUESTION} (comment)": "Say <why>."})
    type_in("Bo", {"count": "２", "total": "2"})  # This total only follows the new mark.
    type_in("Cy", {"total": "3"})
    mark(lesson, work("Ana"), work("Bo", "+-"), work("Cy", ""))
    assert column("total", "gradebook.csv") == {"Ana": "4", "Bo": "2", "Cy": "3"}
    assert column("remarks")["Ana"] == column("remarks", "gradebook.csv")["Ana"] == ""
    assert "count: your mark replaces 1." in column("remarks")["Bo"]
    assert "Total: 4 / 4.5" in feedback("Ana")
    assert "Say &lt;why&gt;." in feedback("Ana")

    type_in("Bo", {"count": "", QUESTION: "2"})
    update()
    assert column("total")["Bo"] == "3"


def test_a_mark_for_an_answer_that_has_changed_is_kept_with_a_remark(lesson):
    type_in("Ana", {QUESTION: "2"})
    mark(lesson, work("Ana", answer="I changed my mind."))
    assert column(QUESTION)["Ana"] == "2"
    assert "question 1: the work has changed since you marked it." in column("remarks")["Ana"]
    assert "earlier version of the answer" in feedback("Ana")


@pytest.mark.parametrize("text", ["absent", "20", "-1", "1/3", "nan"])
def test_what_is_not_a_mark_stays_in_its_cell_and_is_named(lesson, capsys, text):
    type_in("Bo", {QUESTION: text})
    update()
    assert f'marks.csv, cell D3: "{text}" is not a mark from 0 to 2' in capsys.readouterr().err
    assert column(QUESTION)["Bo"].lstrip("'") == text
    assert column("total")["Bo"] == "1"
    assert "not final" in column("remarks")["Bo"]


def test_typing_in_one_of_our_own_columns_becomes_a_note(lesson, capsys):
    type_in("Cy", {"remarks": "It crashed. Ask for it again.", "out of": "5"})
    update()
    assert column("notes")["Cy"] == "out of: 5 Ask for it again."
    assert column("remarks")["Cy"] == "It crashed."
    assert "marks.csv, cell G4: the column remarks" in capsys.readouterr().err


def test_a_corrected_name_merges_rows_and_holds_in_later_weeks(lesson):
    type_in("Bo", {"email": "bo@example.org"}, "gradebook.csv")
    mark(lesson_at("two.ipynb", "add"), work("Bo Li"), work("lesson", file="1/a.ipynb"))
    type_in("Bo", {"student": "Bo Li"}, "marks-lesson.csv")
    type_in("lesson", {"student": "ana"}, "gradebook.csv")
    mark(lesson_at("three.ipynb", "divide"), work("BO"))
    assert column("total", "gradebook.csv") == {"Ana": "5", "Bo Li": "6", "Cy": ""}
    assert column("email", "gradebook.csv")["Bo Li"] == "bo@example.org"
    assert "in another lesson has changed the name, which was BO." in column("remarks")["Bo Li"]

    type_in("Bo Li", {"student": "Bo"}, "gradebook.csv")
    update()
    assert column("total", "gradebook.csv") == {"Ana": "5", "Bo": "6", "Cy": ""}


@pytest.mark.parametrize("typed_in", ["marks.csv", "gradebook.csv"])
@pytest.mark.parametrize(
    "paths",
    [
        ["Untitled.ipynb", "zed.ipynb"],
        ["Li_1_assignsubmission_file/a.ipynb", "Li_2_assignsubmission_file/a.ipynb"],
    ],
)
def test_a_name_that_was_in_doubt_is_corrected_only_for_that_hand_in(paths, typed_in):
    mark(first := lesson_at(), *work_in_files(*paths))
    assert "Correct the student's name" in rows_in()[0]["remarks"]
    type_in(rows_in()[0]["student"], {"student": "Alice"}, typed_in)
    mark(first, *work_in_files(*paths))
    assert "You have corrected" in column("remarks")["Alice"]
    assert "Correct the student's name" not in column("remarks")["Alice"]

    mark(lesson_at("two.ipynb", "add"), *work_in_files(*paths))
    assert column("two", "gradebook.csv")["Alice"] == ""
    assert "Correct the student's name" in rows_in()[0]["remarks"]


def test_anonymous_files_of_one_name_never_share_a_row():
    paths = ["Untitled.ipynb", "zed.ipynb"]
    mark(first := lesson_at(), *work_in_files(*paths))
    mark(first, *work_in_files(*paths, body="return 2"))
    mark(lesson_at("two.ipynb", "add"), *work_in_files(*paths))
    assert [row["total"] for row in rows_in("gradebook.csv")] == ["2.5", "2.5", "2.5", "5"]


@pytest.mark.parametrize(
    ("path", "heading"),
    [("marks.csv", "total"), ("marks.csv", "count"), ("gradebook.csv", "lesson")],
)
def test_a_mark_that_hides_a_resubmission_is_reported_everywhere(lesson, path, heading, capsys):
    type_in("Cy", {heading: "0"}, path)
    [score] = mark(lesson, work("Cy", body="return 2"))
    assert ("work that has changed" in score) == (path == "marks.csv")
    assert "has changed since you typed a mark for it: Cy." in capsys.readouterr().err
    row = by_student("gradebook.csv")["Cy"]
    assert row["lesson"] == "0"
    assert "your mark replaces 2.5." in row["remarks"]
    assert "the work has changed" in row["remarks"]

    type_in("Cy", {heading: ""}, path)
    assert mark(lesson, work("Cy", body="return 2")) == ["2.5/4.5 so far"]
    assert "has changed" not in capsys.readouterr().err


@pytest.mark.parametrize("path", ["marks.csv", "gradebook.csv"])
def test_typing_comes_back_as_typed_unless_it_is_a_formula(lesson, path):
    texts = ["001", "'001", "202301010001", "2026-10-01", "3/4", "1.50", "+1", "-", "-5%", "1"]
    cells = {f"0{number}": text for number, text in enumerate(texts)} | {"student": "007"}
    type_in("Ana", cells | {"sum": "=1+1", "signs": "-1+A1"}, path)
    update()
    assert cells.items() <= by_student(path)["007"].items()
    type_in("007", {"09": "01"}, path)
    update()
    row = by_student(path)["007"]
    assert (row["09"], row["sum"], row["signs"]) == ("01", "'=1+1", "'-1+A1")


def test_one_of_two_students_with_the_same_name_can_be_renamed():
    mark(lesson_at(), work("Li", file="1.ipynb"), work("Li", "+-", file="2.ipynb"))
    type_in("Li", {"student": "Li Wei"})
    mark(lesson_at("two.ipynb", "add"), work("Li", "+-"))
    assert column("total", "gradebook.csv") == {"Li": "2", "Li Wei": "2.5"}


def test_added_rows_and_columns_stay_until_they_are_deleted(lesson):
    rows = rows_in()
    rows[0] |= {"late": "-1", "seen": ""}
    copied = rows[1] | {"file": "on paper", "student": "Di", "count": "2", "total": "2"}
    save([copied, *rows, {"file": "Average", "total": "1.75"}])
    save([*rows_in("gradebook.csv"), {"student": "ED", "exam": "40"}], "gradebook.csv")
    mark(lesson, work("Fay"))
    assert column("total", "gradebook.csv") == {
        "Ana": "2.5",
        "Bo": "1",
        "Cy": "",
        "Di": "2",
        "ED": "",
        "Fay": "2.5",
    }
    assert "notes" not in rows_in()[0]
    assert (column("late")["Ana"], column("seen")["Ana"]) == ("-1", "")
    assert (rows_in()[-1]["file"], rows_in()[-1]["total"]) == ("Average", "1.75")

    rows = [row for row in rows_in() if row["student"] not in ("Di", "Bo")]
    save([{name: row[name] for name in row if name != "late"} for row in rows])
    mark(lesson, work("Ed"))
    assert list(by_student()) == ["Ana", "Bo", "Cy", "ED", "Fay", ""]  # A hand-in comes back.
    assert "late" not in rows_in()[0]
    assert column("exam", "gradebook.csv") == {"Ana": "", "Bo": "", "Cy": "", "ED": "40", "Fay": ""}


def test_a_mark_in_the_gradebook_counts_for_a_missing_hand_in(lesson):
    mark(lesson_at("two.ipynb", "add"), work("Ana"))
    type_in("Bo", {"two": "4"}, "gradebook.csv")
    update()
    assert column("total", "gradebook.csv")["Bo"] == "5"


def test_an_old_copy_saved_over_the_sheet_adds_its_typing_and_undoes_nothing(lesson):
    old_copy = rows_in()
    save([*rows_in(), {"student": "Di", "count": "1"}])
    type_in("Ana", {QUESTION: "2", "group": "A"})
    mark(lesson, work("Bo", "++"), work("Ed"))

    old_copy[2]["count"] = "0.5"
    save(old_copy)
    update()
    assert column("total") == {"Ana": "4.5", "Bo": "2.5", "Cy": "0.5", "Ed": "2.5", "Di": "1"}
    assert column("group")["Ana"] == "A"

    # The spreadsheet is still open, and saves the same typing again after it has been corrected.
    type_in("Cy", {"count": "1"})
    update()
    save(old_copy)
    update()
    assert column("total")["Cy"] == "1"


def test_last_weeks_sheet_saved_over_this_weeks_goes_to_last_week(lesson):
    last_week = rows_in()
    mark(lesson_at("two.ipynb", "add"), work("Ana"))
    last_week[0][QUESTION] = "2"
    save(last_week)
    update()
    assert column("total", "marks-lesson.csv")["Ana"] == "4.5"
    assert column("total") == {"Ana": "2.5"}


@pytest.mark.parametrize(
    ("encoding", "separator"),
    [("utf-8", ","), ("cp1252", ";"), ("gbk", ","), ("utf-16", "\t"), ("cp1250", ";")],
)
def test_a_sheet_is_read_however_a_spreadsheet_saves_it(encoding, separator):
    students = ["Pérez", "张三", "李四", "Łukasz", "00123", "202301234567", "=Eve"]
    mark(lesson_at(), *map(work, students))
    before = column("remarks")
    as_numbers = {"00123": "123", "202301234567": "2.02301E+11"}
    rows = rows_in()[::-1]
    for row in rows:
        row |= {name: cell.lstrip("'") for name, cell in row.items()}
        row["student"] = as_numbers.get(row["student"], row["student"])
        row |= {"count": "2,50", "total": "2,5", "out of": "4,5", QUESTION: "0,5"}
    save(rows, encoding=encoding, separator=separator)
    update()
    assert column("total") == dict.fromkeys(before, "3")
    assert set(column("remarks").values()) == {""}
    assert "notes" not in rows_in()[0]


@pytest.mark.parametrize("ids", ["deleted", "not sorted with the rest"])
def test_rows_are_found_by_their_names_if_their_ids_are_of_no_use(lesson, ids):
    rows = rows_in()
    rows[0][QUESTION] = "2"
    old_ids = [row.pop("row id") for row in rows]
    rows.reverse()
    if ids != "deleted":
        rows = [row | {"row id": id} for row, id in zip(rows, old_ids, strict=True)]
    save(rows)
    update()
    assert column("total") == {"Ana": "4.5", "Bo": "1", "Cy": ""}
    assert column("file")["Ana"] == "Ana.ipynb"


def test_a_title_is_kept_and_a_row_with_a_stray_comma_is_named(lesson, capsys):
    text = SHEET.read_text("utf-8-sig").replace('"Bo",1,""', '"Bo",1,1,5')
    SHEET.write_text("Class 3B\n" + text.replace('"Ana",2.5,""', '"Ana",2.5,1'), "utf-8")
    update()
    assert "row 4: its cells are not under their headings" in capsys.readouterr().err
    title, _, ana, bo, _ = SHEET.read_text("utf-8-sig").splitlines()
    assert title == '"Class 3B"'
    assert ana.startswith('"Ana.ipynb","Ana",2.5,1,3.5,')
    assert bo.startswith('"Bo.ipynb","Bo",1,"",1,')
    [kept] = Path("gradebook/earlier").glob("marks-*.csv")
    assert '"Bo",1,1,5' in kept.read_text("utf-8")


@pytest.mark.parametrize("content", [b"PK\x03\x04\x00\x00", b"name,mark\nAna,2\n"])
def test_a_file_that_is_no_longer_our_sheet_is_kept(lesson, capsys, content):
    SHEET.write_bytes(content)
    update()
    assert "Nothing that is typed in it was read." in capsys.readouterr().err
    assert Path("marks-earlier.csv").read_bytes() == content
    assert column("total") == {"Ana": "2.5", "Bo": "1", "Cy": ""}


def test_an_override_outlasts_a_run_that_agrees_with_it(lesson):
    type_in("Bo", {"count": "2.5"})
    mark(lesson, work("Bo", "++"))
    mark(lesson, work("Bo", "--"))
    assert column("count")["Bo"] == "2.5"


def test_the_teacher_is_told_of_a_workbook_or_a_renamed_sheet_that_is_not_read(lesson, capsys):
    os.utime(SHEET, (0, 0))
    Path("marks.xlsx").touch()
    Path("gradebook.csv").rename("final.csv")
    update()
    messages = capsys.readouterr().err
    assert "marks.xlsx is not read" in messages
    assert "gradebook.csv is missing, so it is written again" in messages


def test_a_long_name_that_became_question_marks_is_not_taken_for_typing(lesson):
    name = "张三" * 40
    mark(lesson, work(name))
    rows = rows_in()
    rows[-1][QUESTION] = "1"
    save(rows, encoding="ascii")
    update()
    assert column("total")[name] == "3.5"
