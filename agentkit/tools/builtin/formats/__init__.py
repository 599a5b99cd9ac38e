"""A reader for each type of file that local search accepts.

A reader returns the text that a person would see in the file, with headings and tables written as
in Markdown. It lists whatever it had to leave out, and raises FileError if it can read nothing.
"""

from agentkit.tools.builtin.formats.document import Document, Reader
from agentkit.tools.builtin.formats.html import read_html
from agentkit.tools.builtin.formats.pdf import read_pdf
from agentkit.tools.builtin.formats.text import read_csv, read_notebook, read_plain, read_records
from agentkit.tools.builtin.formats.word import read_word
from agentkit.tools.builtin.formats.workbooks import read_workbook

__all__ = ["READERS", "Document", "read_plain"]

READERS: dict[str, Reader] = {
    ".txt": read_plain,
    ".md": read_plain,
    ".markdown": read_plain,
    ".pdf": read_pdf,
    ".docx": read_word,
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
    ".csv": read_csv,
    ".tsv": read_csv,
    ".html": read_html,
    ".htm": read_html,
    ".xhtml": read_html,
    ".ipynb": read_notebook,
    ".jsonl": read_records,
    ".ndjson": read_records,
    ".json": read_records,
}
