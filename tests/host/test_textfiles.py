import codecs
import os
from pathlib import Path

import pytest

from agentkit.host.textfiles import FileError, decode, read_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_same_text_however_it_was_saved(tmp_path: Path, encoding: str, line_end: str) -> None:
    text = "库存 ✅ café\nKEY=1\n"
    file = tmp_path / "my notes.txt"
    file.write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_text(file) == text


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        (
            "gbk",
            ["# 密钥\nKEY=abc\n", "# API的key\nKEY=abc\n", "书", "你好，世界。", "繁體中文說明"],
        ),
        ("gbk", ["# 这是设置\n" + "KEY=abcdef\n" * 50]),
        ("shift_jis", ["これは日本語の文章です。"]),
        ("euc-kr", ["이것은 한국어로 쓴 문서입니다."]),
        ("big5", ["這是一份繁體中文的說明文件。\n"]),
        (
            "cp1252",
            ["café", "naïve", "Größe", "ação", "AÇÃO", "it’s “fine”—€5", "20°C", "“É…” dit-il."],
        ),
        ("utf-16-le", ["A=1", "第一章\n", "这份文件里没有西文字符"]),
        ("utf-16-be", ["A=1", "第一章\n", "这份文件里没有西文字符"]),
        ("utf-8", ["", "[]", "{}", "é", "Привет", "\x1b[1mbold\x1b[0m\f"]),
    ],
)
def test_short_files(encoding: str, texts: list[str]) -> None:
    assert [decode(text.encode(encoding), "file") for text in texts] == texts


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "binary"),
        (b"PK\x03\x04\x14\0\x06\0", "binary"),
        (bytes(64), "binary"),
        # What Windows PowerShell's >> does to a UTF-8 file.
        (b"# My settings\nOPENAI_MODEL=small\n" + "A=1\r\n".encode("utf-16-le"), "mixes encodings"),
        ("这个文件被截断了".encode()[:-1], "damaged"),
        (codecs.BOM_UTF8 + b"caf\xe9", "damaged"),
        ("Это обычный русский текст.".encode("cp1251"), "unknown encoding"),
    ],
)
def test_content_that_is_refused(data: bytes, cause: str) -> None:
    with pytest.raises(FileError, match=f"^notes .*{cause}"):
        decode(data, "notes")


def test_only_a_guessed_encoding_is_named(caplog: pytest.LogCaptureFixture) -> None:
    decode("你好，世界。".encode(), "modern.txt")
    decode("你好，世界。".encode("gbk"), "legacy.txt")
    (message,) = caplog.messages
    assert "legacy.txt" in message and "gb18030" in message.lower()


def test_errors_name_the_file_and_the_cause(tmp_path: Path) -> None:
    file = tmp_path / "a.txt"
    with pytest.raises(FileError, match=r"a\.txt does not exist"):
        read_text(file)
    with pytest.raises(FileError, match="is a folder"):
        read_text(tmp_path)
    file.write_bytes(b"12345")
    assert read_text(file, 5) == "12345"
    with pytest.raises(FileError, match="too big"):
        read_text(file, 4)


def test_a_file_without_permission(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def refuse(path: Path) -> bytes:  # chmod stops neither root nor Windows from reading
        raise PermissionError(13, os.strerror(13), str(path))

    (tmp_path / "a.txt").touch()
    monkeypatch.setattr(Path, "read_bytes", refuse)
    with pytest.raises(FileError, match="permission is denied"):
        read_text(tmp_path / "a.txt")
