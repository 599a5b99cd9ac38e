"""In every format, the text that is searched means what a reader of the file sees."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from agentkit.tools import local_search
from agentkit.tools.builtin.documents import load_documents
from tests.tools.test_formats import WORD, write

MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
TIMETABLE = [["Day", "Morning", "Evening"], ["Monday", "", "Chess"], ["Friday", "Art", ""]]
AS_TEXT = "| Day | Morning | Evening |\n| Monday |  | Chess |\n| Friday | Art |  |"


def text_of(name, content):
    return "\n".join(document.text for document in load_documents(write(name, content))).strip()


def docx(body, styles=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        names = f'xmlns:w="{WORD}" xmlns:m="{MATH}"'
        document = f"<w:document {names}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        archive.writestr("word/styles.xml", f"<w:styles {names}>{styles}</w:styles>")
    return content.getvalue()


def run(text, formatting=""):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def word_table(rows):
    cells = ("".join(f"<w:tc>{paragraph(run(cell))}</w:tc>" for cell in row) for row in rows)
    return docx(f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>")


def html_table(rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def xlsx(rows, change=lambda sheet: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(content)
    return content.getvalue()


def drawn_pdf(drawing, spelling=""):
    """Make a page from drawing commands. `spelling` maps the font's codes to characters."""
    codes = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange {spelling} endcmap"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"
        "/Resources<</Font<</F 5 0 R>>>>>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        f"<</Length {len(codes)}>>stream\n{codes}\nendstream",
    ]
    file, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        places += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    end = f"trailer\n<</Size 7/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF"
    return f"{file}xref\n0 7\n0000000000 65535 f \n{places}{end}".encode()


def text_at(x, y, text, size=12):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n"


def pdf_table(rows, is_ruled):
    drawing = ""
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            x, y = 50 + 100 * across, 700 - 20 * down
            drawing += text_at(x + 5, y + 5, cell)
            if is_ruled:
                drawing += f"{x} {y} 100 20 re S\n"
    return drawn_pdf(drawing)


TABLES = {
    "a.docx": word_table,
    "tabs.docx": lambda rows: docx(
        "".join(paragraph("<w:r><w:tab/></w:r>".join(map(run, row))) for row in rows)
    ),
    "a.html": html_table,
    "a.xlsx": xlsx,
    "ruled.pdf": lambda rows: pdf_table(rows, is_ruled=True),
    "aligned.pdf": lambda rows: pdf_table(rows, is_ruled=False),
    "a.csv": lambda rows: "\n".join(",".join(row) for row in rows),
    "quoted.csv": lambda rows: "sep=;\n" + "\n".join('"' + '";"'.join(row) + '"' for row in rows),
    "a.txt": lambda rows: "\n".join("\t".join(row) for row in rows),
}


@pytest.mark.parametrize("name", TABLES)
def test_an_empty_cell_keeps_its_place(name):
    assert text_of(name, TABLES[name](TIMETABLE)) == AS_TEXT


@pytest.mark.parametrize("name", ["a.docx", "a.html", "a.xlsx", "a.csv"])
def test_a_row_far_down_a_table_is_found_with_its_header(name):
    rows = [["Our building", ""], ["Room", "Seats"]]
    rows += [[f"room{number}", str(number * 2)] for number in range(300)]
    found = local_search(write(name, TABLES[name](rows)))("room250")
    assert "| Room | Seats |" in found and "| room250 | 500 |" in found


def test_a_merged_cell_stands_in_each_of_its_rows():
    page = "<table><tr><td rowspan=2>Monday<td>Art<tr><td>Chess</table>"
    rows = [["Monday", "Art"], [None, "Chess"]]
    sheet = xlsx(rows, lambda sheet: sheet.merge_cells("A1:A2"))
    expected = "| Monday | Art |\n| Monday | Chess |"
    assert text_of("a.html", page) == text_of("a.xlsx", sheet) == expected


RAISED = '<w:vertAlign w:val="superscript"/>'
POWER_STYLE = f'<w:style w:styleId="Power"><w:rPr>{RAISED}</w:rPr></w:style>'
RICH_POWER = CellRichText("2", TextBlock(InlineFont(vertAlign="superscript"), "10"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", docx(paragraph(run("2"), run("10", RAISED)))),
        ("split.docx", docx(paragraph(run("2"), run("1", RAISED), run("0", RAISED)))),
        (
            "style.docx",
            docx(paragraph(run("2"), run("10", '<w:rStyle w:val="Power"/>')), POWER_STYLE),
        ),
        ("moved.docx", docx(paragraph(run("2"), run("10", '<w:position w:val="8"/>')))),
        ("a.html", "2<sup>10</sup>"),
        ("style.html", "<style>.p{vertical-align: super}</style>2<span class=p>10</span>"),
        ("a.xlsx", xlsx([[RICH_POWER]])),
        ("a.pdf", drawn_pdf(text_at(50, 700, "2") + text_at(56.7, 705, "10", size=8))),
    ],
    ids=lambda value: value if "." in str(value)[-6:] else "",
)
def test_a_power_is_not_read_as_more_digits(name, content):
    assert text_of(name, content) == "2¹⁰"


def test_an_equation_is_written_as_latex():
    top, bottom = (f"<m:r><m:t>{letter}</m:t></m:r>" for letter in "ab")
    fraction = f"<m:oMath><m:f><m:num>{top}</m:num><m:den>{bottom}</m:den></m:f></m:oMath>"
    in_word = text_of("a.docx", docx(paragraph(run("Speed is "), fraction)))
    in_html = text_of("a.html", "Speed is <math><mfrac><mi>a</mi><mi>b</mi></mfrac></math>")
    assert in_word == in_html == r"Speed is $\frac{a}{b}$"


def hide_the_second_row(sheet):
    sheet.row_dimensions[2].hidden = True


HIDDEN = {
    "a.docx": docx(paragraph(run("Shown"), run(" walrus", "<w:vanish/>"))),
    "white.docx": docx(paragraph(run("Shown"), run(" walrus", '<w:color w:val="FFFFFF"/>'))),
    "a.html": "Shown <p hidden>walrus</p>",
    "style.html": "<style>.x{display: none}</style>Shown <p class=x>walrus</p>",
    "white.html": "Shown <p style='color: #fff'>walrus</p>",
    "aside.html": "Shown <p style='position: absolute; left: -9999px'>walrus</p>",
    "a.xlsx": xlsx([["Shown"], ["walrus"]], hide_the_second_row),
    "white.pdf": drawn_pdf(text_at(50, 700, "Shown") + "1 g " + text_at(50, 600, "walrus")),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_hidden_text_is_left_out_and_named(name, caplog):
    assert text_of(name, HIDDEN[name]) == "Shown"
    assert f"{name}: hidden" in caplog.text


def test_white_text_on_a_dark_background_is_read():
    page = "<div style='background: navy'><p style='color: white'>Shown</p></div>"
    assert text_of("a.html", page) == "Shown"


def test_a_word_under_its_pinyin_is_read_whole(caplog):
    ruby = f"<w:ruby><w:rt>{run('mén')}</w:rt><w:rubyBase>{run('门')}</w:rubyBase></w:ruby>"
    in_word = text_of("a.docx", docx(paragraph(f"<w:r>{ruby}</w:r>", run("票"))))
    assert in_word == text_of("a.html", "<ruby>门<rt>mén</rt></ruby>票") == "门票"
    assert caplog.text.count("pronunciation guides") == 2


def test_a_hyphen_that_does_not_break_is_kept():
    rooms = "<w:r><w:t>10</w:t><w:noBreakHyphen/><w:t>12</w:t></w:r>"
    assert text_of("a.docx", docx(paragraph(rooms))) == "10-12"


def test_text_that_the_converter_drops_is_named(caplog):
    unknown = f"<w:r><w:unknown>{run('walrus')}</w:unknown></w:r>"
    assert text_of("a.docx", docx(paragraph(run("Shown"), unknown))) == "Shown"
    assert "a.docx: some text in an unusual layout" in caplog.text


def test_a_tracked_change_counts_as_accepted():
    deleted = "<w:del><w:r><w:delText>50</w:delText></w:r></w:del>"
    body = paragraph(run("It costs "), deleted, f"<w:ins>{run('60')}</w:ins>")
    assert text_of("a.docx", docx(body)) == "It costs 60"


def test_a_picture_is_named(caplog):
    assert text_of("a.html", "See <img src=a.png alt='the map'>") == "See [picture: the map]"
    assert "a.html: pictures" in caplog.text


WITH_A_RADICAL = {
    "a.pdf": drawn_pdf(text_at(50, 700, "AB"), "2 beginbfchar <41> <2ED4> <42> <7968> endbfchar"),
    "a.docx": docx(paragraph(run("\u2ed4票"))),
    "a.html": "&#x2ED4;票",
    "a.xlsx": xlsx([["\u2ed4票"]]),
}


@pytest.mark.parametrize("name", WITH_A_RADICAL)
def test_a_character_that_is_spelled_as_a_radical_is_found(name):
    assert local_search(write(name, WITH_A_RADICAL[name]))("门票").endswith(": 门票")
