"""Apply the formatting that changes what a Word file says, before its text is taken out.

Converters drop the formatting of a run, so they read 2¹⁰ as 210 and show hidden text.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from lxml import etree

from agentkit.parsing.characters import as_subscript, as_superscript
from agentkit.tools.builtin.formats.document import UNKNOWN_CHARACTER, symbol_character

_BODY = re.compile(r"word/document\d*\.xml")
_NOTES = re.compile(r"word/(foot|end)notes\.xml")
_HEADER_OR_FOOTER = re.compile(r"word/(header|footer)\d*\.xml")
_NOT_READ = {
    "{*}drawing": "pictures or charts",
    "{*}imagedata": "pictures or charts",
    "{*}object": "embedded objects, such as MathType equations",
    "{*}altChunk": "an embedded document",
    "{*}commentReference": "comments",
}
_SCRIPT = re.compile(r"[^\s\u2e80-\uffff]{1,10}")
_SPECIAL_CHARACTERS = {"noBreakHyphen": "-", "tab": "\t", "ptab": "\t"}
_SYMBOL_FONTS = ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")


def with_formatting_applied(content: io.BytesIO) -> tuple[bytes, list[str]]:
    """Return a copy of the file in which the text alone says everything, and what it lacks."""
    archive, copy = zipfile.ZipFile(content), io.BytesIO()
    names = archive.namelist()
    parts = {
        name: _parse_xml(archive, name)
        for name in names
        if any(kind.fullmatch(name) for kind in (_BODY, _NOTES, _HEADER_OR_FOOTER))
    }
    styles = Styles(_parse_xml(archive, "word/styles.xml") if "word/styles.xml" in names else None)
    left_out = [omission for part in parts.values() for omission in _apply_formatting(part, styles)]
    _move_headers_into_body(parts)
    with zipfile.ZipFile(copy, "w") as target:
        for name in names:
            if name in parts:
                target.writestr(name, etree.tostring(parts[name]))
            else:  # a picture's content is not needed, and may unpack to a great size
                is_media = name.startswith("word/media/")
                target.writestr(name, b"" if is_media else archive.read(name))
    return copy.getvalue(), list(dict.fromkeys(left_out))


def loses_text(content: bytes, converted: str) -> bool:
    """Say whether the file's body has letters or digits that the converted text lacks."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    body = _parse_xml(archive, next(filter(_BODY.fullmatch, archive.namelist())))
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", "{*}del", "{*}oMath", with_tail=False)
    missing = Counter("".join(body.itertext("{*}t"))) - Counter(converted)
    return any(character.isalnum() for character in missing)


class Styles:
    """A run's formatting comes from the run, its style or its paragraph's style, in that order."""

    def __init__(self, styles: Any) -> None:
        listed = [] if styles is None else styles.findall("{*}style")
        self._by_id = {_attribute(style, "styleId"): style for style in listed}

    def of(self, run: Any) -> dict[str, Any]:
        """Return the run's properties by name."""
        paragraph = next(run.iterancestors("{*}p"), run)
        sources = [
            run,
            *self._chain(run.find("{*}rPr/{*}rStyle")),
            *self._chain(paragraph.find("{*}pPr/{*}pStyle")),
            paragraph,
        ]
        properties = {}
        for source in reversed(sources):
            for each in source.findall("{*}pPr/{*}shd") + source.findall("{*}rPr/*"):
                properties[etree.QName(each).localname] = each
        return properties

    def _chain(self, reference: Any) -> list[Any]:
        chain: list[Any] = []
        while (style := self._by_id.get(_attribute(reference))) is not None and style not in chain:
            chain.append(style)
            reference = style.find("{*}basedOn")
        return chain


def _apply_formatting(part: Any, styles: Styles) -> Iterator[str]:
    """Rewrite the runs of one part of the file, and name what cannot be read in it."""
    for ruby in list(part.iter("{*}ruby")):  # such as pinyin, which would split the word below it
        yield "pronunciation guides"
        run = ruby.getparent()
        for base in reversed(ruby.findall("{*}rubyBase/{*}r")):
            run.addnext(base)
        run.remove(ruby)
    script_styles = {}
    for run in list(part.iter("{*}r")):
        properties = styles.of(run)
        if _is_hidden(run, properties):
            if "".join(run.itertext("{*}t")).strip():
                yield "hidden text"
            run.getparent().remove(run)
            continue
        _spell_out_symbols(run, _attribute(properties.get("rFonts"), "ascii"))
        script_styles[run] = _script_style(run, properties)
    for paragraph in part.iter("{*}p"):
        # Word may split one superscript into several runs.
        runs = [run for run in paragraph.iter("{*}r") if run.find("{*}t") is not None]
        for script_style, group in groupby(runs, lambda run: script_styles.pop(run, "")):
            if shift := {"superscript": as_superscript, "subscript": as_subscript}.get(
                script_style
            ):
                first, *others = texts = [text for run in group for text in run.findall("{*}t")]
                first.text = shift("".join(text.text or "" for text in texts))
                for text in others:
                    text.text = ""
    for tag, omission in _NOT_READ.items():
        if any(each.find(".//{*}txbxContent") is None for each in part.iter(tag)):
            yield omission
    if any(UNKNOWN_CHARACTER in text for text in part.itertext("{*}t")):
        yield "symbols of an unknown font"


def _script_style(run: Any, properties: dict[str, Any]) -> str:
    """Say whether a run is a superscript or a subscript, by its style or by being moved."""
    if (script_style := _attribute(properties.get("vertAlign"))) in ("superscript", "subscript"):
        return script_style
    position = _attribute(properties.get("position"))
    if not re.search("[1-9]", position):
        return ""
    # Whole phrases are also moved, to line them up with a picture or an equation.
    is_short = _SCRIPT.fullmatch("".join(run.itertext("{*}t")))
    follows_text = "".join(each.findtext("{*}t", "") for each in run.itersiblings(preceding=True))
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
    for each in list(run.iterchildren("{*}sym", "{*}noBreakHyphen", "{*}tab", "{*}ptab")):
        character = _SPECIAL_CHARACTERS.get(etree.QName(each).localname) or symbol_character(
            _attribute(each, "font"), int(_attribute(each, "char"), 16)
        )
        each.clear()
        each.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        each.tag, each.text = etree.QName(etree.QName(run).namespace, "t"), character


def _move_headers_into_body(parts: dict[str, Any]) -> None:
    """Put the headers and footers at the end, where the converter reads them."""
    body = next(part.find("{*}body") for name, part in parts.items() if _BODY.fullmatch(name))
    margins = {
        "".join(part.itertext("{*}t")).strip(): part  # most sections repeat the same ones
        for name, part in parts.items()
        if _HEADER_OR_FOOTER.fullmatch(name)
    }
    for text, part in margins.items():
        if text and not text.isdecimal():  # a page number says nothing
            body.extend(part)


def _parse_xml(archive: zipfile.ZipFile, name: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, huge_tree=True)
    return etree.fromstring(archive.read(name), parser)


def _attribute(element: Any, name: str = "val") -> str:
    if element is None:
        return ""
    return str(element.get(f"{{{etree.QName(element).namespace}}}{name}", ""))
