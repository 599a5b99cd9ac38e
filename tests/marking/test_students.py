"""One person has one name from week to week, and two people never share one."""

from pathlib import Path

import pytest

from agentkit.lessons.course import NOTEBOOKS
from agentkit.marking.hand_ins.submissions import read_submissions
from tests.marking.helpers import hand_in, notebook_with
from tests.marking.test_submissions import WORK, submissions_of, zipped

TITLES = [path.stem for path in sorted(NOTEBOOKS.glob("0[45]*.ipynb"))]


def students_of(*paths):
    inner = zipped({"work/lesson.ipynb": WORK, "work/checks.py": b""})
    found = submissions_of({path: inner if path.endswith(".zip") else WORK for path in paths})
    return [each.student for each in found], [bool(each.name_doubts) for each in found]


@pytest.mark.parametrize(
    "layout, student",
    [
        ("{name}_{week}{id}_assignsubmission_file/{title}.ipynb", "{name}"),
        ("CS-{week}/{name}_{week}{id}_assignsubmission_file_/a.zip", "{name}"),
        ("{name}_{week}{id}_assignsubmission_file_{title}.ipynb", "{name}"),
        ("{name}_{week}{id}_assignsubmission_onlinetext/onlinetext.html", "{name}"),
        ("{user}_{id}_{week}0{id}_{title}-1.ipynb", "{user} ({id})"),
        ("{user}_LATE_{id}_{week}0{id}_work.zip", "{user} ({id})"),
        ("{user}_{id}_text.html", "{user} ({id})"),
        ("Lab_{week}_{user}_attempt_2026-10-0{week}-10-22-00_{title}.ipynb", "{user}"),
        ("Lab {week}_{user}_attempt_2026-10-0{week}-10-22-00.txt", "{user}"),
        ("{id}-{week}00 - {name} - Oct {week}, 2026 1022 AM/{title}.ipynb", "{name} ({id})"),
        ("{id}-{week}00 - {name} - Oct {week}, 2026 1022 AM - a.ipynb", "{name} ({id})"),
        ("Submitted files/{name}/Agents {week}/Version {week}/{title}.ipynb", "{name}"),
        ("Agents/{name} - {title}.ipynb", "{name}"),
        ("{title} - {name}.ipynb", "{name}"),
        ("{name} - {title} (1).ipynb", "{name}"),
        ("Copy of {title}_{name}_final.ipynb", "{name}"),
        ("计科1班/2026{id}-{name}.zip", "2026{id} {name}"),
        ("{name}_2026{id}_第{week}次作业.ipynb", "2026{id} {name}"),
        ("{name}-第{week}课.ipynb", "{name}"),
        ("{name}_lesson{week}.ipynb", "{name}"),
        ("{name}_0{week}.ipynb", "{name}"),
        ("{name} HW {week} v2.zip", "{name}"),
        ("{name}/{title}.ipynb", "{name}"),
        ("garden{week}_{name}.ipynb", "{name}"),
    ],
)
def test_a_student_has_the_same_name_every_week(layout, student):
    people = [
        {"name": "Mia Chen", "user": "mia_chen", "id": 101},
        {"name": "Anne-Marie Long", "user": "bo_chen", "id": 102},
        {"name": "王小明", "user": "王小明", "id": 103},
    ]
    for week, title in enumerate(TITLES, 4):
        paths = [layout.format(week=week, title=title, **person) for person in people]
        students, remarks = students_of(*paths)
        assert sorted(students) == sorted(student.format(**person) for person in people)
        assert not any(remarks)


@pytest.mark.parametrize(
    "paths, is_in_doubt",
    [
        (["Li Wei_1_assignsubmission_file/a.ipynb", "Li Wei_2_assignsubmission_file/a.py"], True),
        (["mia.ipynb", "mia (1).pdf"], True),
        (["mia_lesson4.ipynb", "Mia - lesson 4.ipynb"], True),
        (["section A/mia.ipynb", "section B/mia.py"], True),
        (["lesson.ipynb", "lesson(1).ipynb"], True),
        (["lesson.ipynb", "homework.py"], True),
        (["Agents/lesson.ipynb", "Agents/lesson(1).ipynb"], True),
        (["CS101/lesson.ipynb", "CS101/lesson(1).ipynb"], True),
        (["Prof Li/2026/mia.ipynb", "Prof Li/2026/bo.py"], False),
        (["CS101/mia/a.ipynb", "CS101/bo/a.py", "Friday/eva.py", "zh/a.py"], False),
        (["student1.ipynb", "student2.ipynb"], False),
        (["student_1.ipynb", "student_2.ipynb", "student_3.ipynb"], False),
        (["2026001-王伟.zip", "2026002-王伟.zip"], False),
        (["liwei_11_901_a.ipynb", "liwei_12_902_a.ipynb"], False),
        (["garden_2026_1001_mia.ipynb", "garden_2026_1002_bo.ipynb"], False),
        (["Monday/mia.ipynb", "Monday/bo.ipynb", "Friday/eva.ipynb", "Friday/tom.ipynb"], False),
    ],
)
def test_two_people_are_never_merged(paths, is_in_doubt):
    students, remarks = students_of(*paths)
    assert len({student.casefold() for student in students}) == len(paths)
    assert remarks == [is_in_doubt] * len(paths)


@pytest.mark.parametrize(
    "paths",
    [
        ["mia.ipynb", "mia.pdf"],
        ["mia/work.ipynb", "mia/data.csv", "mia/helper.py"],
        ["L4_mia_attempt_2026-10-10-10-22-00_a.ipynb", "L4_mia_attempt_2026-10-10-10-22-00.txt"],
        ["Mia_7_assignsubmission_file/a.ipynb", "Mia_7_assignsubmission_onlinetext/text.html"],
        ["chenmia_11_901_a.ipynb", "chenmia_11_902_picture.png"],
        ["11-500 - Mia - Oct 4, 2026 1022 AM/a.ipynb", "index.html"],
    ],
)
def test_what_comes_with_a_notebook_has_no_submission(paths):
    assert [each.name for each in submissions_of(dict.fromkeys(paths, WORK))] == paths[:1]


def test_two_names_in_a_folder_that_may_be_a_students_are_kept_apart_with_a_remark():
    found = students_of("bo/a.ipynb", "bo/a old.ipynb", "red/eva.ipynb", "red/mia.ipynb")
    assert found == (["bo", "bo", "red/eva.ipynb", "red/mia.ipynb"], [False, False, True, True])


def test_each_of_a_students_notebooks_is_a_submission():
    other = notebook_with("check(other)")
    files = {"mia_lesson4.ipynb": WORK, "Mia_lesson5.ipynb": other}
    files |= {"bo/draft.ipynb": WORK, "bo/bo_final.ipynb": WORK}
    assert [each.student for each in submissions_of(files)] == ["mia", "bo", "bo", "mia"]


@pytest.mark.parametrize(
    "path, source, student",
    [
        ("Downloads/mia_lesson4.ipynb", "Downloads/mia_lesson4.ipynb", "mia"),
        ("Downloads/lesson4.ipynb", "Downloads/lesson4.ipynb", "lesson4.ipynb"),
        ("mia/lesson4.ipynb", "mia/lesson4.ipynb", "mia"),
        ("mia/notebooks/lesson4.ipynb", "mia", "mia"),
        ("Mia_7_assignsubmission_file/a.ipynb", "Mia_7_assignsubmission_file/a.ipynb", "Mia"),
    ],
)
def test_one_students_work_can_be_named_alone(path, source, student):
    [submission] = read_submissions(Path(hand_in({path: WORK}), source))
    assert submission.student == student
