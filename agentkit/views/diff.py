"""How a text differs from the one before: a draft word by word, and a file line by line."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from agentkit.views.markup import escape, preformatted

_WORD = re.compile(r"[A-Za-z0-9]+|\s+|.", re.DOTALL)  # Chinese goes character by character
_TAGS = {
    "removed": '<del style="background:#dc262633">{}</del>',
    "added": '<ins style="background:#2e9e4433">{}</ins>',
}
_MARKS = {"removed": "[-{}-]", "added": "{{+{}+}}"}


def diff_html(old: str, new: str) -> str:
    return preformatted(
        "".join(_TAGS.get(how, "{}").format(escape(x)) for how, x in _pieces(old, new))
    )


def diff_text(old: str, new: str) -> str:
    return "".join(_MARKS.get(how, "{}").format(text) for how, text in _pieces(old, new))


def is_a_patch(text: str) -> bool:
    return bool(re.match(r"--- .*\n\+\+\+ .*\n@@", text))


def patch_html(patch: str) -> str:
    """A unified diff, with its lines coloured."""
    old_name, new_name, *lines = map(escape, patch.split("\n"))
    plain = 'style="text-decoration:none;'  # each line has its sign, and code must stay legible
    tags = {"-": _TAGS["removed"], "+": _TAGS["added"]}
    tags = {sign: tag.replace('style="', plain) for sign, tag in tags.items()}
    marked = [tags.get(line[:1], "{}").format(line) for line in lines]
    return preformatted("\n".join([old_name, new_name, *marked]), code=True)


def _pieces(old: str, new: str) -> Iterator[tuple[str, str]]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, before, after
    ).get_opcodes():
        if end > start:
            yield "same" if change == "equal" else "removed", "".join(before[start:end])
        if change in ("insert", "replace"):
            yield "added", "".join(after[new_start:new_end])
