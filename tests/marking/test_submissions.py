"""Folders and zips as learning platforms and students' computers really make them."""

import io
import json
import os
import struct
import sys
import zlib
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from agentkit.host.textfiles import FileError
from agentkit.lessons.course import NOTEBOOKS
from agentkit.marking.hand_ins import unpacking
from agentkit.marking.hand_ins.submissions import read_submissions
from tests.marking.helpers import hand_in, notebook_with

WORK = notebook_with("# 我的作业\nx = 1")


def zipped(files, encoding=None):
    """With an encoding, or one for each name, the names are not marked as UTF-8."""

    encodings = encoding if isinstance(encoding, dict) else dict.fromkeys(files, encoding)

    class Entry(ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encodings[self.filename]), self.flag_bits

    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(Entry(name) if encoding else name, content, ZIP_DEFLATED)
    return data.getvalue()


def submissions_of(files, encoding=None):
    Path("handed in.zip").write_bytes(zipped(files, encoding))
    return read_submissions(Path("handed in.zip"))


def read(files, encoding=None):
    return {each.name: each.problem or each.code for each in submissions_of(files, encoding)}


@pytest.mark.parametrize("encoding", [None, "gbk", "utf-8"])
@pytest.mark.parametrize(
    "names",
    [
        ["张三.ipynb"],
        ["王芳_2024.ipynb", "李伟_2025.ipynb"],
        ["刘洋_17_assignsubmission_file/作业.ipynb"],
    ],
)
def test_chinese_names_are_read_however_the_zip_holds_them(names, encoding):
    assert read(dict.fromkeys(names, WORK), encoding).keys() == set(names)


def test_zips_within_are_opened_and_clutter_is_passed_over():
    own = zipped({"作业/第四课.ipynb": WORK, "作业/.ipynb_checkpoints/a.ipynb": WORK}, "gbk")
    found = read(
        {
            "李伟.zip": own,
            "__MACOSX/._mia.ipynb": b"",
            "win\\mia.ipynb.txt": WORK,
            "../up.ipynb": WORK,
            "bad.zip": b"no zip",
            "omar/scan.pdf": b"%PDF",
        }
    )
    code = ["# 我的作业\nx = 1"]
    assert found == {
        "李伟.zip/作业/第四课.ipynb": code,
        "win/mia.ipynb.txt": code,
        "../up.ipynb": code,
        "bad.zip": "It is damaged, or is not a zip.",
        "omar/scan.pdf": "It is not a notebook (.ipynb).",
    }
    assert [path.name for path in Path().iterdir()] == ["handed in.zip"]


def test_a_file_that_is_no_notebook_has_its_row_in_a_folder_of_the_whole_class():
    assert "class/c.pdf" in read({"class/a.ipynb": WORK, "class/b.ipynb": WORK, "class/c.pdf": b""})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_notebook_that_an_editor_has_saved_is_the_same(encoding):
    again = WORK.decode().replace("\n", "\r\n").encode(encoding)
    assert read({"a.ipynb": again}) == read({"a.ipynb": WORK})


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        b"<html>",
        b"[" * 100_000,
        b'{"nbformat": 4}',
        WORK.replace(b'"nbformat": 4', b'"nbformat": 4.0'),
        json.dumps({"nbformat": 4, "metadata": {}, "cells": [7]}).encode(),
        json.dumps(json.loads(WORK) | {"cells": [{"cell_type": "code", "source": 7}]}).encode(),
    ],
    ids=range(8),
)
def test_damage_is_that_files_problem_alone(content):
    found = read({"a.ipynb": content, "b.ipynb": WORK})
    assert "damaged" in found["a.ipynb"]
    assert isinstance(found["b.ipynb"], list)


def test_what_is_past_a_limit_or_is_a_link_is_not_read(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000)
    assert "too big" in read({"a.ipynb": b" " * 2000})["a.ipynb"]
    folder = Path(hand_in({"a.ipynb": WORK}))
    (folder / "b.ipynb").symlink_to("a.ipynb")
    assert read_submissions(folder)[1].problem == "It is a link, and not a file."
    monkeypatch.setattr(unpacking, "MAX_FILES", 1)
    with pytest.raises(FileError, match="over 1 files"):
        read_submissions(folder)


@pytest.mark.parametrize("wrapper", ["", "week 4/", "CS101/Agents/", "Agents.zip/"])
@pytest.mark.parametrize("loose", [{}, {"teacher.ipynb": WORK}], ids=["", "loose"])
def test_every_student_has_a_submission_whatever_they_handed_in(wrapper, loose):
    files = {
        "mia/work.ipynb": WORK,
        "mia/notes.pdf": b"%PDF",
        "bo/work.ipynb": WORK,
        "bo/more.zip": b"PK",
        "omar/a.txt": b"",
        "omar/work.py": b"x = 1",
        "zoe.docx": b"PK",
        "ida.rar": b"Rar!",
        "eva.zip": b"PK",
        "tom.zip": zipped({}),
        "ana/": b"",
        "raj/.ipynb_checkpoints/work.ipynb": WORK,
        "kim/.work.ipynb": WORK,
        ".lee.pdf": b"%PDF",
        ".DS_Store": b"",
    }
    if wrapper.endswith(".zip/"):
        files = {wrapper[:-1]: zipped(files)}
    else:
        files = {wrapper + name: content for name, content in files.items()}
    found = {each.student: each for each in submissions_of(files | loose)}
    assert {student: each.problem[:22] for student, each in found.items()} == {
        **dict.fromkeys(["mia", "bo", "kim", *(["teacher"] if loose else [])], ""),
        **dict.fromkeys(["omar", "zoe", "lee"], "It is not a notebook ("),
        **dict.fromkeys(["tom", "ana", "raj"], "It is empty."),
        "ida": "It is an archive, but ",
        "eva": "It is damaged, or is n",
    }
    assert found["omar"].name == f"{wrapper}omar/work.py"
    assert "more.zip was also handed in" in found["bo"].remarks[0]


def test_a_folder_is_read_like_a_zip_without_the_results_of_marking():
    files = {"mia/a.ipynb": WORK, "bo.py": b"", "out/marks.csv": b"", "pages/mia.html": b""}
    folder = Path(hand_in(files)).resolve()
    (folder / "ana").mkdir()
    (folder / "eva").symlink_to(folder / "mia")
    found = read_submissions(folder, [folder / "out/marks.csv", folder / "pages"])
    assert [each.name for each in found] == ["ana", "bo.py", "eva", "mia/a.ipynb"]


def test_a_class_with_no_notebook_has_its_rows_and_an_empty_one_is_refused():
    assert list(read({"class/mia.py": b"", "class/bo.pdf": b""})) == [
        "class/bo.pdf",
        "class/mia.py",
    ]
    with pytest.raises(FileError, match="holds no notebook"):
        read({"__MACOSX/._a": b""})


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_entries_of_one_name_are_both_read_and_kept_apart():
    with ZipFile("all.zip", "w") as archive:
        for code in ("x = 1", "x = 2"):
            archive.writestr("mia.ipynb", notebook_with(code))
    second, first = read_submissions(Path("all.zip"))
    assert (first.code, second.code, second.name) == (["x = 1"], ["x = 2"], "mia (2).ipynb")
    assert first.student != second.student


@pytest.mark.parametrize("place", ["mia/", "mia/notebooks/", "mia_lesson4.zip/"])
def test_a_whole_course_folder_is_one_students(place):
    course = {
        path.relative_to(NOTEBOOKS).as_posix(): path.read_bytes()
        for pattern in ("0[1-3]*", "*/0[1-3]*", "*.md", "checks/*.py", "my_lesson/*.*")
        for path in NOTEBOOKS.glob(pattern)
    }
    edited = min(course)
    course[edited] = course[edited].replace(b"raise NotImplementedError", b"return 1")
    course |= {"scratch.ipynb": (NOTEBOOKS / edited).read_bytes()}
    course |= {"experiment.py": b""}
    files = {place + name: content for name, content in course.items()}
    if ".zip" in place:
        files = {place[:-1]: zipped(course)}
    found = submissions_of(files | {"bo.py": b""})
    assert {each.student for each in found} == {"mia", "bo"}
    assert [each.name for each in found if not each.is_untouched] == ["bo.py", place + edited]


@pytest.mark.parametrize(
    "encodings",
    [
        {"Pérez": "cp850"},
        {"Pérez": "cp437", "Müller": "cp437", "José García": "cp437"},
        {"Pérez": "utf-8", "Øster": "cp850"},
        {"Pérez": "cp850", "王小明": "gbk", "张三": "gbk", "欧阳娜娜": "utf-8"},
        # Alone, the first is also valid UTF-8.
        dict.fromkeys(["郑爽", *(f"{surname}小明" for surname in "王李张刘陈杨黄赵吴周")], "gbk"),
    ],
    ids=range(5),
)
def test_names_in_any_encoding_are_read(encodings):
    paths = {f"{name}.ipynb": encoding for name, encoding in encodings.items()}
    assert {each.student for each in submissions_of(dict.fromkeys(paths, WORK), paths)} == set(
        encodings
    )


def test_a_name_whose_encoding_is_in_doubt_has_a_remark_with_the_other_reading():
    found = submissions_of({"郑爽.ipynb": WORK, "王小明.ipynb": WORK}, "gbk")
    other_reading = "郑爽".encode("gbk").decode("utf-8")
    assert {each.student: each.name_doubts for each in found} == {
        "郑爽": [
            f"The encoding of this file's name is in doubt. It may also read {other_reading}.ipynb."
        ],
        "王小明": [],
    }


@pytest.mark.parametrize(
    "name, encoding", [("姚思", "gbk"), ("魏强", "gbk"), ("Núñez", "cp850"), ("Иванов", "cp866")]
)
def test_a_guess_that_makes_no_words_gives_way_to_a_reading_that_does(name, encoding):
    (found,) = submissions_of({f"{name}.ipynb": WORK}, encoding)
    assert found.student == name
    assert "in doubt" in found.name_doubts[0]


@pytest.mark.parametrize("name, encoding", [("姚思hw.ipynb", "gbk"), ("姚思hw.ipynb", "utf-8")])
def test_a_chinese_name_may_touch_a_latin_word(name, encoding):
    assert read({name: WORK}, encoding).keys() == {name}


def test_a_name_that_makes_words_in_two_encodings_has_a_remark():
    (found,) = submissions_of({"谢小.ipynb": WORK}, "gbk")  # In UTF-8, these bytes are Cyrillic.
    assert "谢小" in found.name_doubts[0]


def test_doubt_about_another_part_of_the_path_is_no_doubt_about_the_student():
    (found,) = submissions_of({"李伟.zip": zipped({"姚思.ipynb": WORK}, "gbk")})
    assert (found.student, found.name_doubts) == ("李伟", [])


@pytest.mark.parametrize("stored, name", [(b"_.ipynb", "Иванов.ipynb"), (b"older", "_.ipynb")])
def test_the_unicode_path_field_is_used_unless_the_entry_was_renamed(stored, name):
    field = struct.pack("<BL", 1, zlib.crc32(stored)) + "Иванов.ipynb".encode()
    entry = ZipInfo("_.ipynb")
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with ZipFile("all.zip", "w") as archive:
        archive.writestr(entry, WORK)
    assert read_submissions(Path("all.zip"))[0].name == name


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows names that are not text.")
def test_names_that_unzip_left_undecoded_are_read():
    folder = hand_in({os.fsdecode("王小明.ipynb".encode("gbk")): WORK})
    assert read_submissions(Path(folder))[0].student == "王小明"


def test_the_language_is_kept_when_the_line_that_sets_it_is_deleted():
    lesson = min((NOTEBOOKS / "zh").glob("01*.ipynb")).read_bytes()
    english = min(NOTEBOOKS.glob("01*.ipynb")).read_bytes()
    files = {"a.ipynb": lesson, "b.ipynb": lesson.replace(b"set_language", b"print")}
    found = submissions_of(files | {"张三.ipynb": english, "李四.pdf": b""})
    assert [each.language for each in found] == ["zh", "zh", "en", "zh"]


def test_half_of_a_character_is_replaced_so_that_the_code_can_be_saved():
    assert read({"a.ipynb": WORK.replace(b"x = 1", rb"\ud800")}) == {"a.ipynb": ["# 我的作业\n?"]}


def test_a_students_zip_bomb_is_refused_unread_and_the_class_is_kept(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_INNER_ZIP_BYTES", 100_000)
    layer = zipped({f"{number}.ipynb": b" " * 30_000 for number in range(3)})
    deep = zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": layer})})})
    with ZipFile(bzip2 := io.BytesIO(), "w", ZIP_BZIP2) as archive:
        archive.writestr("a.ipynb", WORK)
    bomb = zipped({f"{number}.zip": layer for number in range(9)})
    found = read({"bo.zip": bomb, "eva.zip": deep, "ida.zip": bzip2.getvalue(), "mia.ipynb": WORK})
    assert found == {
        "bo.zip": "It unpacks to over 100,000 bytes.",
        "eva.zip/a.zip/b.zip/c.zip": "It lies inside too many other zips.",
        "ida.zip/a.ipynb": "It is packed by an unusual method. Unpack it yourself.",
        "mia.ipynb": ["# 我的作业\nx = 1"],
    }
    monkeypatch.setattr(unpacking, "MAX_ZIP_BYTES", 200_000)
    with pytest.raises(FileError, match="unpacks to over 200,000"):
        read({f"{number}.zip": layer for number in range(3)})
