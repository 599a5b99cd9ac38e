"""The reasoning that some models write in <think> tags, which must never be taken for an action."""

import re

_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning)>", re.IGNORECASE)
# We look back only this far from each tag. Otherwise many tags on one line would take minutes.
MAX_LINE_CHARACTERS = 4000


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the reasoning and the rest of a reply. Either tag may be missing."""
    thoughts: list[str] = []
    rest: list[str] = []
    position = 0  # the end of the last tag that counted
    is_inside = False
    for tag in _TAG.finditer(text):
        is_closing = tag[1] == "/"
        line = _line_before(text, position, tag.start())
        # A chat template may put the opening tag in the prompt, so the reply only closes it.
        closes_the_prompts_tag = is_closing and position == 0 and not _ends_in_a_quotation(line)
        if (is_closing and is_inside) or closes_the_prompts_tag:
            thoughts.append(text[position : tag.start()])
        elif not is_closing and not is_inside and not line.strip():
            rest.append(text[position : tag.start()])
        else:
            continue  # the tag is part of the text
        position = tag.end()
        is_inside = not is_closing
    if position == 0:
        return "", text
    if is_inside:
        thoughts.append(text[position:])
    else:
        rest.append(text[position:])
    return "\n".join(thoughts).strip(), "".join(rest).strip()


def _line_before(text: str, start: int, end: int) -> str:
    return text[max(start, end - MAX_LINE_CHARACTERS) : end].rpartition("\n")[2]


def _ends_in_a_quotation(line: str) -> bool:
    """Say whether a line ends after a backtick or inside a JSON string."""
    line = line.replace('\\"', "")
    return line.endswith("`") or ("{" in line and line.count('"') % 2 == 1)
