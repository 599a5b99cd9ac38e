"""Some models think aloud in <think> tags. Nothing in there may be taken for an action."""

import re

_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning)>", re.IGNORECASE)


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the reasoning and the rest. Either tag may be missing."""
    thoughts, rest, position, is_inside = [], [], 0, False
    for tag in _TAG.finditer(text):
        piece, closes = text[position : tag.start()], bool(tag[1])
        if closes and (is_inside or not (position or _is_quoted(piece))):
            thoughts.append(piece)  # some chat templates write the opening tag themselves
        elif not closes and not is_inside and not piece.rpartition("\n")[2].strip():
            rest.append(piece)
        else:
            continue
        position, is_inside = tag.end(), not closes
    (thoughts if is_inside else rest).append(text[position:])
    return ("\n".join(thoughts).strip(), "".join(rest).strip()) if position else ("", text)


def _is_quoted(before: str) -> bool:
    line = before.rpartition("\n")[2].replace('\\"', "")
    return line.endswith("`") or ("{" in line and line.count('"') % 2 == 1)
