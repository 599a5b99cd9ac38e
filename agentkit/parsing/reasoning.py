"""Some models think aloud in <think> tags. Nothing in there may be taken for an action."""

import re

_OPENING = re.compile(r"\s*<(?:think|thinking|reasoning)>", re.IGNORECASE)
_CLOSING = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the reasoning and the rest. Either tag may be missing."""
    thoughts = []
    while opening := _OPENING.match(text):
        closing = _CLOSING.search(text, opening.end())
        thoughts.append(text[opening.end() : closing.start() if closing else None])
        text = text[closing.end() :] if closing else ""
    # Some chat templates write the opening tag themselves, so the reply has none.
    closing = None if thoughts else _CLOSING.search(text)
    if closing and not _is_quoted(text, closing.start()):
        thoughts, text = [text[: closing.start()]], text[closing.end() :]
    return "\n".join(thoughts).strip(), text.strip() if thoughts else text


def _is_quoted(text: str, index: int) -> bool:
    line = text[:index].rpartition("\n")[2].replace('\\"', "")
    return line.endswith("`") or ("{" in line and line.count('"') % 2 == 1)
