"""PDF, Word, HTML and notebook files for local search."""

import io
import zipfile
from pathlib import Path

import nbformat
import pypdf
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from agentkit.host import officefiles
from agentkit.host.textfiles import FileError
from agentkit.tools import local_search

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def pdf(*pages):
    content = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}), PdfPages(content) as document:
        for text in pages:
            figure = Figure()
            figure.text(0.1, 0.5, text)
            document.savefig(figure)
    return content.getvalue()


def locked(content, password):
    writer, out = pypdf.PdfWriter(clone_from=io.BytesIO(content)), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(out)
    return out.getvalue()


def word(text):
    cell = f"<w:tbl><w:tr><w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        xml = f'<w:document xmlns:w="{WORD}"><w:body>{cell}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)
    return content.getvalue()


def notebook(text):
    cell = nbformat.v4.new_code_cell("1", outputs=[nbformat.v4.new_output("stream", text=text)])
    return nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_raw_cell(), cell]))


def write(name, content):
    Path("notes", name).parent.mkdir(parents=True, exist_ok=True)
    Path("notes", name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path("notes", name)


HTML = "<style>.walrus{}</style><script>walrus()</script><p>A wal<b>rus</b></p>came.<!-- walrus -->"


@pytest.mark.parametrize(
    ("name", "make", "label"),
    [
        ("Sea.PDF", lambda: pdf("Nothing.", "A wal-\nrus came."), "Sea.PDF, page 2"),
        ("sea.pdf", lambda: locked(pdf("A walrus came."), ""), "sea.pdf, page 1"),
        ("海.docx", lambda: word("A walrus came."), "海.docx"),
        ("sea.html", lambda: HTML, "sea.html"),
        ("sea.htm", lambda: HTML.encode("utf-16"), "sea.htm"),
        ("sea.ipynb", lambda: notebook("A walrus came."), "sea.ipynb, cell 2"),
        ("sea.json", lambda: '[\n {"title": "Sea", "text": "A walrus came."}\n]', "sea.json, Sea"),
    ],
)
def test_a_hit_names_its_file_and_page(name, make, label):
    for source in (write(name, make()), "notes"):
        (hit,) = local_search(source)("walrus").splitlines()[1:]
        assert hit.replace(": 1 A", ": A") == f"[1] {label}: A walrus came."


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("scan.pdf", lambda: pdf(""), "may be a scan"),
        ("locked.pdf", lambda: locked(pdf("Hi"), "secret"), "locked with a password"),
        ("torn.pdf", lambda: pdf("Hi")[:300], "damaged"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(50), "locked with a password"),
        ("torn.docx", lambda: word("Hi")[:80], "damaged"),
        ("bomb.docx", lambda: word("a" * 31_000_000), "over the limit of 30 MB"),
        ("torn.ipynb", lambda: '{"cells": [', "damaged"),
        ("slides.pptx", lambda: word("Hi"), "type that cannot be"),
    ],
)
def test_what_cannot_be_read_is_named_and_the_rest_loads(name, make, cause, caplog):
    with pytest.raises(FileError, match=f"{name}.*{cause}"):
        local_search(write(name, make()))
    write("deep/good.docx", word("A walrus came."))
    assert "deep/good.docx: A walrus" in local_search("notes")("walrus")
    (warning,) = caplog.messages
    assert (name in warning, cause in warning) == (True, True)


def test_scanned_pages_among_others_are_named(caplog):
    local_search(write("mixed.pdf", pdf("Hi", "")))
    assert "mixed.pdf has no text on page 2" in caplog.text


def test_a_pdf_is_held_to_the_limit_on_unpacked_size(monkeypatch):
    monkeypatch.setattr(officefiles, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(FileError, match="unpacked"):
        local_search(write("long.pdf", pdf("A walrus came.", "It left.")))
