"""Chunking, which splits a section of a document into passages that are short enough to quote."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

MAX_TITLE_CHARACTERS = 200
MAX_PASSAGE_CHARACTERS = 600
MAX_ROW_CHARACTERS = 3 * MAX_PASSAGE_CHARACTERS  # a shorter row of a table is never split
SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？])")
RULE_UNDER_A_HEADER = re.compile(r"[|: ]*-{2,}[|: -]*")


def split_section(section: str) -> Iterator[str]:
    """Split at tables, and then between sentences or between rows."""
    lines = [line.strip() for line in section.split("\n")]
    caption = ""  # the line before a table usually says what the table is about
    for is_a_table, group in groupby(lines, lambda line: line.startswith("|")):
        block = [" ".join(line.split()) for line in group if line]
        if is_a_table:
            yield from _table_passages(block, caption)
        else:
            yield from _pack(_sentences(" ".join(block)))
            caption = shorten_title(block[-1]) if block else ""


def _table_passages(rows: list[str], caption: str) -> Iterator[str]:
    """Begin each passage with the table's header, without which a row means little."""
    header, *body = [row for row in rows if not RULE_UNDER_A_HEADER.fullmatch(row)] or rows
    if len(header) > MAX_PASSAGE_CHARACTERS:  # this is not a header, but a box around some text
        body.insert(0, header)
        header = ""
    pieces = []
    for row in body:
        is_too_long = len(row) > MAX_ROW_CHARACTERS
        row_pieces = _pack(_sentences(row)) if is_too_long else [row]
        pieces += [f"\n{piece}" for piece in row_pieces]
    for some_rows in list(_pack(pieces)) or [""]:  # a header without rows is a passage too
        yield "\n".join([caption, *filter(None, [header, some_rows])])


def _pack(pieces: Iterable[str]) -> Iterator[str]:
    """Join consecutive pieces into passages, each as long as the limit allows."""
    passage = ""
    for piece in pieces:
        if passage and len(passage + piece) > MAX_PASSAGE_CHARACTERS:
            yield passage.strip()
            passage = ""
        passage += piece
    if passage.strip():
        yield passage.strip()


def _sentences(text: str) -> Iterator[str]:
    for sentence in SENTENCE_END.split(text):
        if len(sentence) <= MAX_PASSAGE_CHARACTERS:
            yield sentence
        else:
            yield from textwrap.wrap(sentence, MAX_PASSAGE_CHARACTERS, drop_whitespace=False)


def shorten_title(text: str) -> str:
    """Shorten a title, which is repeated with each passage."""
    text = " ".join(text.split())
    return text if len(text) <= MAX_TITLE_CHARACTERS else f"{text[: MAX_TITLE_CHARACTERS - 1]}…"
