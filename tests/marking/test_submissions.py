"""Folders and zips as learning platforms and students' computers really make them."""

import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from agentkit.host.textfiles import FileError
from agentkit.marking import unpacking
from agentkit.marking.submissions import read_submissions
from tests.marking.helpers import hand_in, notebook_with

WORK = notebook_with("# 我的作业\nx = 1")


def zipped(files, encoding=None):
    """With an encoding, the names are not marked as UTF-8."""

    class Entry(ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(Entry(name) if encoding else name, content, ZIP_DEFLATED)
    return data.getvalue()


def read(files, encoding=None):
    Path("all.zip").write_bytes(zipped(files, encoding))
    return {each.name: each.problem or each.code for each in read_submissions(Path("all.zip"))}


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
    assert [path.name for path in Path().iterdir()] == ["all.zip"]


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
