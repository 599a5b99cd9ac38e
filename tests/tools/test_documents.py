from pathlib import Path

import pytest

from agentkit.host.language import in_language, translate
from agentkit.host.textfiles import FileError
from agentkit.tools.builtin import documents, local_search
from agentkit.tools.builtin.documents import Document, load_documents, split_into_passages
from agentkit.tools.builtin.passages import MAX_PASSAGE_CHARACTERS

GOOD_LINE = '{"title": "Tea", "text": "绿茶 is green."}'


def write(path: Path, text: str, encoding: str = "utf-8") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_a_folder_gives_its_visible_text_files(tmp_path: Path) -> None:
    write(tmp_path / "b c" / "库存.TXT", "苹果十二箱", "gbk")
    write(tmp_path / "a.md", "# Opening hours\r\n\r\nNine to five.\r\n", "utf-16")
    for skipped in [".secret.txt", ".git/notes.md", "code.py"]:
        write(tmp_path / skipped, "skipped")
    write(tmp_path / "empty.txt", "")
    found = [
        passage
        for document in load_documents(tmp_path)
        for passage in split_into_passages(document)
    ]
    assert [(passage.label, passage.text) for passage in found] == [
        ("a.md, Opening hours", "Nine to five."),
        ("b c/库存.TXT", "苹果十二箱"),
    ]


def test_a_single_text_file(tmp_path: Path) -> None:
    found = load_documents(write(tmp_path / "a.txt", "Hello."))
    assert found == [Document("a", "Hello.", "a.txt")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_json_lines(tmp_path: Path, encoding: str) -> None:
    lines = f'{GOOD_LINE}\r\n\r\n{{"id": 2, "Title": 1984, "Text": "Cut \\ud83d"}}'
    found = load_documents(write(tmp_path / "a.jsonl", lines, encoding))
    assert [(document.label, document.text) for document in found] == [
        ("a.jsonl, Tea", "绿茶 is green."),
        ("a.jsonl, 1984", "Cut ?"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"title": "A", ', "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"title": "A"}', '"text" is missing'),
        ('{"title": null, "text": "B"}', '"title" is missing or is not a string'),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_is_named_at_once(tmp_path: Path, line: str, cause: str) -> None:
    with pytest.raises(FileError, match=rf"a\.jsonl, line 3: {cause}"):
        local_search(write(tmp_path / "a.jsonl", f"{GOOD_LINE}\n\n{line}"))


def test_a_source_that_cannot_be_used(tmp_path: Path) -> None:
    with pytest.raises(FileError, match="does not exist"):
        local_search(tmp_path / "missing")
    with pytest.raises(FileError, match="no text to search"):
        local_search(tmp_path)
    write(tmp_path / "a.txt", "\0\1\2")
    with pytest.raises(FileError, match=r"a\.txt is binary"):
        local_search(tmp_path)


def test_an_empty_record_is_not_taken_for_a_scanned_page(tmp_path: Path, caplog) -> None:
    lines = f'{GOOD_LINE}\n{{"title": "page layout", "text": ""}}'
    assert len(load_documents(write(tmp_path / "a.jsonl", lines))) == 1
    assert not caplog.messages


def test_what_is_skipped_is_explained_in_chinese(tmp_path: Path, caplog) -> None:
    empty = write(tmp_path / "empty\x7f.txt", "")
    with pytest.raises(FileError) as caught:
        load_documents(tmp_path)
    write(tmp_path / "a.txt", "Hello.")
    reason = f"{empty} 里没有文字。".replace("\x7f", "?")
    with in_language("zh"):
        assert translate(caught.value).endswith(f"文件。\n{reason}")
        load_documents(tmp_path)
    assert caplog.messages == [f"未纳入搜索：{reason}"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 1), ("MAX_TOTAL_BYTES", 7)])
def test_limits(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, limit: str, value: int) -> None:
    monkeypatch.setattr(documents, limit, value)
    write(tmp_path / "a.txt", "1234")
    write(tmp_path / "b.txt", "1234")
    with pytest.raises(FileError, match=f"has over {value} "):
        local_search(tmp_path)


@pytest.mark.parametrize("piece", ["A short sentence. ", "一句话。", "word ", "字"])
def test_passages_are_short_and_lose_nothing(piece: str) -> None:
    texts = [passage.text for passage in split_into_passages(Document("Long", piece * 1000))]
    assert max(map(len, texts)) <= MAX_PASSAGE_CHARACTERS
    assert "".join(texts).replace(" ", "") == piece.replace(" ", "") * 1000


def test_the_relevant_passage_is_what_is_shown(tmp_path: Path) -> None:
    filler = "Nothing happened that day. " * 100
    write(tmp_path / "diary.md", f"{filler}\n## June\nA walrus came.\n## July\n{filler}")
    hits = local_search(tmp_path)("walrus").splitlines()[1:]
    assert hits == ["[1] diary.md: June A walrus came."]


def test_notes_with_the_same_heading_can_be_told_apart(tmp_path: Path) -> None:
    write(tmp_path / "may" / "notes.md", "# Meeting\nThe fee is 500.")
    write(tmp_path / "june" / "notes.md", "# Meeting\nThe fee is 700.")
    found = local_search(tmp_path)("fee")
    assert "may/notes.md, Meeting: The fee is 500." in found
    assert "june/notes.md, Meeting: The fee is 700." in found


def test_every_passage_of_a_long_table_has_its_header() -> None:
    rows = [f"| Pupil {number} |  | {number} |" for number in range(200)]
    table = "\n".join(["Marks", "| Name | Art | Maths |", "|---|---|---|", *rows])
    _, *passages = (document.text for document in split_into_passages(Document("Term", table)))
    assert all(text.startswith("Marks\n| Name | Art | Maths |\n| Pupil") for text in passages)
    assert sum(text.count("Pupil") for text in passages) == 200
