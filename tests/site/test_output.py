import os
import subprocess
import sys
from pathlib import Path

import pytest

from agentkit.handout.built_site import MANIFEST
from agentkit.host.textfiles import FileError
from agentkit.site.output import other_files, replacing

SITE = Path("site")
OLD = {"index.html": "old\n", "same.js": "same", "solutions/a.py": "answer"}
NEW = {"index.html": "new\n", "same.js": "same", "lessons/a.html": "lesson"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def build(files, folder=SITE):
    with replacing(folder) as draft:
        write(draft, files)


def files_in(folder=SITE):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST]
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


@pytest.mark.parametrize("folder", [SITE, Path(), Path("a/b")], ids=str)
def test_a_rebuild_removes_its_own_old_files_and_keeps_everybody_elses(folder):
    write(folder, {".git/HEAD": "main"})
    build(OLD, folder)
    write(folder, {"CNAME": "course.test", "lessons/slides.pdf": "mine", "index.html": "old\r\n"})
    os.utime(folder / "same.js", (1, 1))
    build(NEW, folder)
    assert other_files(folder) == [".git", "CNAME", "lessons/slides.pdf"]
    assert files_in(folder).items() > NEW.items()
    assert not (folder / "solutions").exists()
    assert (folder / "same.js").stat().st_mtime == 1  # so that no browser downloads it again


@pytest.mark.parametrize("name", ["index.html", "solutions/a.py", "lessons/a.html", "lessons"])
def test_a_file_that_somebody_edited_or_added_is_never_lost(name):
    build(OLD)
    write(SITE, {name: "mine"})
    with pytest.raises(FileError, match=f"would be lost: {name}"):
        build(NEW)
    assert files_in() == OLD | {name: "mine"}


def test_a_file_and_a_folder_may_change_places():
    for files in (OLD, {"solutions": "a file"}, OLD):
        build(files)
        assert files_in() == files


def test_other_things_are_not_built_over():
    write(SITE, {"thesis.docx": "mine"})
    with pytest.raises(FileError, match=r"other files, such as thesis\.docx"):
        build(NEW)
    with pytest.raises(FileError, match="is not a folder"):
        build(NEW, SITE / "thesis.docx")
    assert files_in() == {"thesis.docx": "mine"}


@pytest.mark.parametrize("manifest", ["{", "[1]", '{"../mine.txt": ["x"]}'])
def test_a_damaged_manifest_changes_nothing(manifest):
    build(OLD)
    write(SITE, {MANIFEST: manifest})
    with pytest.raises(FileError, match="is damaged"):
        build(NEW)
    assert files_in() == OLD


def test_a_failed_first_build_leaves_nothing_and_a_second_at_once_is_refused():
    with pytest.raises(FileError, match="Another build"), replacing(SITE) as draft:
        write(draft, OLD)
        build(NEW)
    assert not SITE.exists()


@pytest.mark.parametrize("moves", range(6))
def test_ctrl_c_at_any_move_leaves_the_old_site_whole(monkeypatch, moves):
    build(OLD)
    replace, countdown = Path.replace, iter(range(moves, -99, -1))

    def interrupted(source, target):
        if next(countdown) == 0:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        build(NEW)
    assert files_in() == OLD
    build(NEW)
    assert files_in() == NEW


def test_a_killed_build_can_be_repeated():
    build(OLD)
    program = """if True:
        import os, pathlib
        from agentkit.site.output import replacing
        with replacing(pathlib.Path("site")) as draft:
            (draft / "half.js").touch()
            os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert files_in().items() >= OLD.items()
    build(NEW)
    assert files_in() == NEW
