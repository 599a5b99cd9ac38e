"""Some models think aloud in <think> tags. Nothing in there may be taken for an action."""

import re

_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning)>", re.IGNORECASE)
MAX_LINE_CHARACTERS = (
    4000  # that is looked at for each tag, or many tags on one line would take minutes
)


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the reasoning and the rest. Either tag may be missing."""
    thoughts, rest, position, is_inside = [], [], 0, False
    for tag in _TAG.finditer(text):
        closes, line = bool(tag[1]), _line_before(text, position, tag.start())
        if closes and (is_inside or not (position or _is_quoted(line))):
            thoughts.append(text[position : tag.start()])  # a chat template may have opened it
        elif not closes and not is_inside and not line.strip():
            rest.append(text[position : tag.start()])
        else:
            continue
        position, is_inside = tag.end(), not closes
    (thoughts if is_inside else rest).append(text[position:])
    return ("\n".join(thoughts).strip(), "".join(rest).strip()) if position else ("", text)


def _line_before(text: str, start: int, end: int) -> str:
    return text[max(start, end - MAX_LINE_CHARACTERS) : end].rpartition("\n")[2]


def _is_quoted(line: str) -> bool:
    line = line.replace('\\"', "")
    return line.endswith("`") or ("{" in line and line.count('"') % 2 == 1)
