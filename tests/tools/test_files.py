import os
from pathlib import Path

import pytest

from agentkit.core.errors import ToolError
from agentkit.host.textfiles import FileError
from agentkit.tools.builtin import file_reader, read_file
from agentkit.tools.builtin.files import MAX_FILE_BYTES


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    root = tmp_path / "work"
    for name in ["work/.env", "work/.git/config", "work-other/a.txt", "outside.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"secret")
    (root / "my notes").mkdir()
    (root / "my notes" / "库存.txt").write_bytes("库存\r\n12".encode("gbk"))
    return root


def refusal(folder: Path, path: str) -> str:
    with pytest.raises(ToolError) as caught:
        file_reader(folder)(path)
    assert folder.parent.name not in str(caught.value)  # no absolute path
    return str(caught.value)


def link(path: Path, target: Path) -> None:
    try:
        path.symlink_to(target, target_is_directory=os.path.isdir(target))  # noqa: PTH112
    except OSError:
        pytest.skip("This account may not make links.")


@pytest.mark.parametrize("path", ["my notes/库存.txt", "my notes\\库存.txt", "./my notes/库存.txt"])
def test_reads_a_file(folder: Path, path: str) -> None:
    assert file_reader(folder)(path) == "库存\n12"


def test_read_file_follows_the_working_folder(
    folder: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(folder / "my notes")
    assert read_file("库存.txt") == "库存\n12"
    assert read_file.spec == file_reader(folder).spec


@pytest.mark.parametrize(
    ("reason", "paths"),
    [
        ("inside the working", ["../outside.txt", "..\\outside.txt", "a/../../work-other/a.txt"]),
        ("inside the working", ["C:\\a.txt", "C:a.txt", "\\a.txt", "\\\\?\\C:\\a.txt"]),
        ("start with a dot", [".env", "./.env", " .env", ".git/config", ".git\\config"]),
        ("ordinary", ["notes.txt:stream", "NUL", "con.txt", "a/COM1", "ENV~1", "GIT~1/config"]),
        ("ordinary", ["a.txt.", "a /b", "a\0b", "*.txt"]),
        ("shorter", ["a" * 1001]),
    ],
)
def test_paths_that_are_refused(folder: Path, reason: str, paths: list[str]) -> None:
    for path in paths:
        assert reason in refusal(folder, path), path


def test_an_absolute_path_is_refused(folder: Path) -> None:
    assert "relative path" in refusal(folder, str(folder.parent / "outside.txt"))


@pytest.mark.parametrize(
    ("target", "path", "reason"),
    [
        ("../outside.txt", "link", "inside the working"),
        ("../work-other", "link/a.txt", "inside the working"),
        (".env", "link", "start with a dot"),
        (".git", "link/config", "start with a dot"),
        ("link", "link", "does not exist"),
    ],
)
def test_links_are_no_way_out(folder: Path, target: str, path: str, reason: str) -> None:
    link(folder / "link", folder / target)
    assert reason in refusal(folder, path)


def test_a_link_within_the_folder_is_followed(folder: Path) -> None:
    link(folder / "link", folder / "my notes")
    assert file_reader(folder)("link/库存.txt") == "库存\n12"


def test_a_wrong_name_is_answered_with_the_right_ones(folder: Path) -> None:
    assert refusal(folder, "a.txt") == "a.txt does not exist. The folder holds: my notes/"
    assert refusal(folder, "my notes") == "my notes is a folder. The folder holds: 库存.txt"


def test_only_small_text_files_are_read(folder: Path) -> None:
    (folder / "big.txt").write_bytes(b"a" * (MAX_FILE_BYTES + 1))
    (folder / "a.bin").write_bytes(bytes(range(256)))
    (folder / "empty.txt").touch()
    assert "too big" in refusal(folder, "big.txt")
    assert "binary" in refusal(folder, "a.bin")
    assert file_reader(folder)("empty.txt") == "(The file is empty.)"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows keeps no pipes in folders.")
def test_a_pipe_is_not_opened(folder: Path) -> None:
    os.mkfifo(folder / "pipe")
    assert "not a regular file" in refusal(folder, "pipe")


def test_the_folder_must_exist(folder: Path) -> None:
    with pytest.raises(FileError, match="not a folder"):
        file_reader(folder / "missing")
