"""The differences between two texts: word by word for a draft, and line by line for a file."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from agentkit.views.markup import escape, preformatted

_WORD = re.compile(r"[A-Za-z0-9]+|\s+|.", re.DOTALL)  # Chinese goes character by character
_RED, _GREEN = "background:#dc262633", "background:#2e9e4433"
_TAGS = {
    "same": "{}",
    "removed": f'<del style="{_RED}">{{}}</del>',
    "added": f'<ins style="{_GREEN}">{{}}</ins>',
}
_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
# Each line of a patch begins with its sign, so it needs no line through or under its code.
_PATCH_TAGS = {
    "-": f'<del style="text-decoration:none;{_RED}">{{}}</del>',
    "+": f'<ins style="text-decoration:none;{_GREEN}">{{}}</ins>',
}


def diff_html(old: str, new: str) -> str:
    pieces = [_TAGS[change].format(escape(text)) for change, text in _pieces(old, new)]
    return preformatted("".join(pieces))


def diff_text(old: str, new: str) -> str:
    return "".join(_MARKS[change].format(text) for change, text in _pieces(old, new))


def is_a_patch(text: str) -> bool:
    return bool(re.match(r"--- .*\n\+\+\+ .*\n@@", text))


def patch_html(patch: str) -> str:
    """Colour the lines of a unified diff."""
    old_name, new_name, *lines = map(escape, patch.split("\n"))
    coloured = [_PATCH_TAGS.get(line[:1], "{}").format(line) for line in lines]
    return preformatted("\n".join([old_name, new_name, *coloured]), code=True)


def _pieces(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield "same", "removed" or "added" with each piece of the text."""
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(None, old_words, new_words)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation == "equal":
            yield "same", "".join(old_words[old_start:old_end])
        if operation in ("delete", "replace"):
            yield "removed", "".join(old_words[old_start:old_end])
        if operation in ("insert", "replace"):
            yield "added", "".join(new_words[new_start:new_end])
