"""The formatting that changes what a Word file says, applied before its text is taken out.

A Word file is a zip archive of XML, in which a "run" is a stretch of text with one formatting.
Converters drop that formatting, so they read 2¹⁰ as 210 and show hidden text.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from lxml import etree

from agentkit.core import Phrase
from agentkit.parsing.characters import as_subscript, as_superscript
from agentkit.tools.builtin.formats.document import UNKNOWN_CHARACTER, symbol_character

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = re.compile(r"word/(foot|end)notes\.xml")
_HEADER_OR_FOOTER = re.compile(r"word/(header|footer)\d*\.xml")
_NOT_READ = {
    "{*}drawing": Phrase("pictures or charts"),
    "{*}imagedata": Phrase("pictures or charts"),
    "{*}object": Phrase("embedded objects, such as MathType equations"),
    "{*}altChunk": Phrase("an embedded document"),
    "{*}commentReference": Phrase("comments"),
}
_SHORT_WORD = re.compile(r"[^\s\u2e80-\uffff]{1,10}")  # with no spaces, and not Chinese
_SPECIAL_CHARACTERS = {"noBreakHyphen": "-", "tab": "\t", "ptab": "\t"}
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")


def with_formatting_applied(content: io.BytesIO) -> tuple[bytes, list[str]]:
    """Return a copy of the file whose text needs no formatting, and a list of what is left out."""
    archive = zipfile.ZipFile(content)
    names = archive.namelist()
    parts = {
        name: _parse_xml(archive, name)
        for name in names
        if any(kind.fullmatch(name) for kind in (_BODY, _NOTES, _HEADER_OR_FOOTER))
    }
    styles = Styles(_parse_xml(archive, "word/styles.xml") if "word/styles.xml" in names else None)
    left_out = [omission for part in parts.values() for omission in _apply_formatting(part, styles)]
    _move_headers_into_body(parts)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in names:
            if name in parts:
                target.writestr(name, etree.tostring(parts[name]))
            elif name.startswith("word/media/"):  # pictures are not needed, and may be huge
                target.writestr(name, b"")
            else:
                target.writestr(name, archive.read(name))
    return copy.getvalue(), list(dict.fromkeys(left_out))


def loses_text(content: bytes, converted: str) -> bool:
    """Say whether the file's body has letters or digits that the converted text lacks."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    body = _parse_xml(archive, next(filter(_BODY.fullmatch, archive.namelist())))
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}oMath", with_tail=False)
    missing = Counter("".join(body.itertext("{*}t"))) - Counter(converted)
    return any(character.isalnum() for character in missing)


class Styles:
    """The named styles of a file."""

    def __init__(self, styles: Any) -> None:
        listed = [] if styles is None else styles.findall("{*}style")
        self._by_id = {_attribute(style, "styleId"): style for style in listed}

    def of(self, run: Any) -> dict[str, Any]:
        """Return a run's properties. Its own come first, then its style's, then its paragraph's."""
        paragraph = next(run.iterancestors("{*}p"), run)
        sources = [
            run,
            *self._chain(run.find("{*}rPr/{*}rStyle")),
            *self._chain(paragraph.find("{*}pPr/{*}pStyle")),
            paragraph,
        ]
        properties = {}
        for source in reversed(sources):
            for element in source.findall("{*}pPr/{*}shd") + source.findall("{*}rPr/*"):
                properties[etree.QName(element).localname] = element
        return properties

    def _chain(self, reference: Any) -> list[Any]:
        """Return a style and all those that it is based on. In a damaged file they may loop."""
        chain: list[Any] = []
        style = self._by_id.get(_attribute(reference))
        while style is not None and style not in chain:
            chain.append(style)
            style = self._by_id.get(_attribute(style.find("{*}basedOn")))
        return chain


def _apply_formatting(part: Any, styles: Styles) -> Iterator[str]:
    """Rewrite the runs of one part of the file, and yield the name of whatever is left out."""
    for ruby in list(part.iter("{*}ruby")):
        yield Phrase("pronunciation guides")
        _remove_pronunciation_guide(ruby)
    script_styles = {}
    for run in list(part.iter("{*}r")):
        properties = styles.of(run)
        if _is_hidden(run, properties):
            if "".join(run.itertext("{*}t")).strip():
                yield Phrase("hidden text")
            run.getparent().remove(run)
            continue
        _spell_out_symbols(run, _attribute(properties.get("rFonts"), "ascii"))
        script_styles[run] = _script_style(run, properties)
    for paragraph in part.iter("{*}p"):
        _spell_out_scripts(paragraph, script_styles)
    for tag, omission in _NOT_READ.items():
        # A text box is a drawing too, but its text is read.
        if any(element.find(".//{*}txbxContent") is None for element in part.iter(tag)):
            yield omission
    if any(UNKNOWN_CHARACTER in text for text in part.itertext("{*}t")):
        yield Phrase("symbols of an unknown font")


def _remove_pronunciation_guide(ruby: Any) -> None:
    """Keep only the text under a guide such as pinyin, which would otherwise split its word."""
    run = ruby.getparent()
    for base in reversed(ruby.findall("{*}rubyBase/{*}r")):
        run.addnext(base)
    run.remove(ruby)


def _spell_out_scripts(paragraph: Any, script_styles: dict[Any, str]) -> None:
    """Write a paragraph's superscripts and subscripts. Word may split one into several runs."""
    runs = [run for run in paragraph.iter("{*}r") if run.find("{*}t") is not None]
    # Each run's style is used up, because a paragraph inside a text box is visited twice.
    for style, group in groupby(runs, lambda run: script_styles.pop(run, "")):
        if not style:
            continue
        elements = [element for run in group for element in run.findall("{*}t")]
        text = "".join(element.text or "" for element in elements)
        for element in elements:
            element.text = ""
        elements[0].text = as_superscript(text) if style == "superscript" else as_subscript(text)


def _script_style(run: Any, properties: dict[str, Any]) -> str:
    """Return "superscript" or "subscript" if a run is marked or moved as one."""
    alignment = _attribute(properties.get("vertAlign"))
    if alignment in ("superscript", "subscript"):
        return alignment
    position = _attribute(properties.get("position"))
    if not re.search("[1-9]", position):
        return ""
    # Whole phrases are also moved, to line them up with a picture or an equation.
    is_short = _SHORT_WORD.fullmatch("".join(run.itertext("{*}t")))
    follows_text = any(earlier.findtext("{*}t") for earlier in run.itersiblings(preceding=True))
    if is_short and follows_text:
        return "subscript" if position.startswith("-") else "superscript"
    return ""


def _is_hidden(run: Any, properties: dict[str, Any]) -> bool:
    if "vanish" in properties and _attribute(properties["vanish"]) not in ("0", "false", "off"):
        return True
    if _attribute(properties.get("color")).upper() != "FFFFFF":
        return False
    # White text can be seen only on a coloured background, which a table or a shape may give it.
    fill = _attribute(properties.get("shd"), "fill").upper()
    has_a_background = fill not in ("", "AUTO", "FFFFFF") or "highlight" in properties
    is_in_a_shape = next(run.iterancestors("{*}tbl", "{*}txbxContent"), None) is not None
    has_a_page_colour = run.getroottree().find("{*}background") is not None
    return not (has_a_background or is_in_a_shape or has_a_page_colour)


def _spell_out_symbols(run: Any, font: str) -> None:
    """Replace the characters of fonts such as Symbol, in which an "m" is drawn as μ."""
    if font in _SYMBOL_FONTS:
        for text in run.findall("{*}t"):
            text.text = "".join(
                symbol_character(font, ord(character)) for character in text.text or ""
            )
    for element in list(run.iterchildren("{*}sym", "{*}noBreakHyphen", "{*}tab", "{*}ptab")):
        character = _SPECIAL_CHARACTERS.get(etree.QName(element).localname)
        if not character:
            code = int(_attribute(element, "char"), 16)
            character = symbol_character(_attribute(element, "font"), code)
        element.clear()  # turn it into an ordinary text element
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        element.tag = etree.QName(etree.QName(run).namespace, "t")
        element.text = character


def _move_headers_into_body(parts: dict[str, Any]) -> None:
    """Put the headers and footers at the end, where the converter reads them."""
    body = next(part.find("{*}body") for name, part in parts.items() if _BODY.fullmatch(name))
    parts_by_text = {
        "".join(part.itertext("{*}t")).strip(): part  # most sections repeat the same ones
        for name, part in parts.items()
        if _HEADER_OR_FOOTER.fullmatch(name)
    }
    for text, part in parts_by_text.items():
        if text and not text.isdecimal():  # a page number says nothing
            body.extend(part)


def _parse_xml(archive: zipfile.ZipFile, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
    return etree.fromstring(archive.read(name), parser)


def _attribute(element: Any, name: str = "val") -> str:
    if element is None:
        return ""
    return str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))
