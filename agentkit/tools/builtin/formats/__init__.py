"""A reader for each kind of file that local search takes.

A reader gives the text that a person would see in the file, with headings and tables written as
in Markdown. It names whatever it cannot read, or raises FileError if it can read nothing.
"""

from agentkit.tools.builtin.formats.document import Document, Reader, Reading
from agentkit.tools.builtin.formats.html import read_html
from agentkit.tools.builtin.formats.pdf import read_pdf
from agentkit.tools.builtin.formats.text import read_csv, read_notebook, read_plain, read_records
from agentkit.tools.builtin.formats.word import read_word
from agentkit.tools.builtin.formats.workbooks import read_workbook

__all__ = ["READERS", "Document", "Reading", "read_plain"]

READERS: dict[str, Reader] = {
    **dict.fromkeys([".txt", ".md", ".markdown"], read_plain),
    ".pdf": read_pdf,
    ".docx": read_word,
    **dict.fromkeys([".xlsx", ".xlsm"], read_workbook),
    **dict.fromkeys([".csv", ".tsv"], read_csv),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".ipynb": read_notebook,
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_records),
}
