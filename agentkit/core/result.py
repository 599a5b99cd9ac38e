"""The result of a tool call. Code gets all of it, but a model gets only the start of a long one."""

import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

MAX_EXCERPT_CHARS = 8_000
_CUT_NOTICE = re.compile(r"\n\[cut: [\d,]+ more characters\]")


@dataclass(frozen=True)
class Result:
    """A pattern gets one of these back for each `Call` that it yields."""

    text: str
    error: bool = False
    seconds: float = 0.0
    outcome_unknown: bool = False  # after a time-out, the tool may still do its work
    changes: list[dict[str, Any]] = field(default_factory=list)  # to the run's state, if any
    traffic: list[dict[str, Any]] = field(default_factory=list)  # with the tool's MCP server
    value: Any = field(default=..., repr=False)  # what the tool returned, with its JSON type
    never_cut: bool = field(default=False, repr=False)
    was_refused: bool = field(default=False, repr=False)  # the call was invalid, so no tool ran
    edit_notice: str = field(default="", repr=False)  # says that a person changed the arguments

    def __post_init__(self) -> None:
        if self.value is ...:
            object.__setattr__(self, "value", value_in(self.text))

    @property
    def excerpt(self) -> str:
        """The text to put in a prompt. A long text is cut, with a notice that says so."""
        return self.text if self.never_cut else excerpt_of(self.text)

    def fields(self) -> dict[str, Any]:
        """Return the fields for the log, without those that are empty or follow from the text."""
        fields = asdict(self)
        for name in ("traffic", "never_cut", "was_refused", "edit_notice"):
            if not fields[name]:
                del fields[name]
        if repr(self.value) == repr(value_in(self.text)):  # with ==, True would equal 1
            del fields["value"]
        return fields

    def __str__(self) -> str:
        return self.text


def value_in(text: str) -> Any:
    """Return the JSON value that the text holds, or else the text itself."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def excerpt_of(text: str) -> str:
    """Cut a text to the length that a model is given. An excerpt is not cut a second time."""
    start, rest = text[:MAX_EXCERPT_CHARS], text[MAX_EXCERPT_CHARS:]
    if not rest or _CUT_NOTICE.fullmatch(rest):
        return text
    return f"{start}\n[cut: {len(rest):,} more characters]"
