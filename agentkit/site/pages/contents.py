"""The list of a course's lessons, in groups and in reading order.

If the first notebook is a table of contents, the list follows it. Otherwise it goes by file name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bs4 import Tag

from agentkit.core import Phrase
from agentkit.site.pages.documents import HEADING, Document, Documents
from agentkit.site.pages.links import file_named_by


@dataclass
class Entry:
    document: Document
    description: str = ""
    facts: dict[str, str] = field(default_factory=dict)  # its other columns, such as the week


@dataclass
class Group:
    title: str = ""
    introduction: str = ""
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Contents:
    groups: list[Group]
    versions: Documents  # by the original's name: the translation, or else the original

    @property
    def reading_order(self) -> list[Document]:
        return [entry.document for group in self.groups for entry in group.entries]


def contents_in(language: str, documents: Documents) -> Contents:
    """List the course for readers of one language. A lesson with no translation is listed too."""
    versions: Documents = {}
    for document in sorted(documents.values(), key=lambda each: _natural_order(each.original)):
        is_translation = document.file != document.original
        if document.original not in versions or is_translation == (language == "zh"):
            versions[document.original] = document

    notebooks = [document for document in versions.values() if document.is_notebook]
    groups = _groups_in(notebooks[0], documents, versions) if notebooks else []
    listed = {entry.document for group in groups for entry in group.entries}
    # An ordinary first lesson may well list a few others, but a table of contents lists most.
    if listed and 2 * len(listed) >= len(notebooks):
        unlisted = [Entry(notebook) for notebook in notebooks[1:] if notebook not in listed]
        groups = [Group(entries=[Entry(notebooks[0])]), *groups]
        groups.append(Group(Phrase("More notebooks"), entries=unlisted))
    else:
        groups = [Group(entries=[Entry(notebook) for notebook in notebooks])]
    # Markdown in a subfolder is usually data for a lesson, such as the documents that it searches.
    guides = [Entry(each) for name, each in versions.items() if _is_a_guide(name)]
    groups.append(Group(Phrase("Other pages"), entries=guides))
    return Contents([group for group in groups if group.entries], versions)


def _is_a_guide(file: PurePosixPath) -> bool:
    return file.suffix == ".md" and len(file.parts) == 1


def _natural_order(file: PurePosixPath) -> tuple[bool, list[str | int]]:
    """Sort lesson 2 before lesson 10, and the course's own folder before its subfolders."""
    pieces = re.split("([0-9]+)", str(file).casefold())
    numbered = [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]
    return len(file.parts) > 1, numbered


def _groups_in(first: Document, documents: Documents, versions: Documents) -> list[Group]:
    """Return a group for each heading, with the notebooks that its tables and lists link to."""
    groups = [Group()]
    seen = {first}
    for tag in _tags_in(first):
        group = groups[-1]
        if HEADING.match(tag.name):
            groups.append(Group("" if tag.name == "h1" else _text(tag)))
        elif tag.name == "p" and group.title and not (group.entries or group.introduction):
            group.introduction = _text(tag)
        elif tag.name == "a" and (row := tag.find_parent(["tr", "li"])):
            target = documents.get(file_named_by(str(tag.get("href", "")), first.file))
            lesson = versions[target.original] if target and target.is_notebook else None
            if lesson and lesson not in seen and tag is row.find("a"):
                seen.add(lesson)
                group.entries.append(_entry(lesson, tag, row))
    return groups


def _tags_in(document: Document) -> Iterator[Tag]:
    for part in document.prose.values():
        yield from part.find_all()


def _entry(lesson: Document, link: Tag, row: Tag) -> Entry:
    """Take the description from the words after the link, or from the next column of a table."""
    table, own_cell = row.find_parent("table"), link.find_parent("td")
    if not (table and own_cell):
        first_line = row.get_text().partition(link.get_text() or "\n")[2].partition("\n")[0]
        return Entry(lesson, first_line.lstrip(" :：,，.。-–—"))
    next_cell = own_cell.find_next_sibling("td")
    facts = {
        _text(header): _text(cell)
        for header, cell in zip(table.find_all("th"), row.find_all("td"), strict=False)
        if cell is not own_cell and cell is not next_cell and _text(header) and _text(cell)
    }
    return Entry(lesson, _text(next_cell) if next_cell else "", facts)


def _text(tag: Tag) -> str:
    return " ".join(tag.get_text().split())
