"""All that a pattern says of itself besides its algorithm. Yours says it just as ours do."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from agentkit.core import Event, Json, Note, Steps, Tool
from agentkit.host.language import add_chinese

Pattern = Callable[..., Steps[Any]]
P = TypeVar("P", bound=Pattern)

# For a Chart: the events of a model's turn, and those of a tool call.
MODEL, CALLS = "thought text repair warning prompt", "action approval observation"
GROUPS = ("Start here", "Planning", "Teams", "Code", "Context", "Safety")  # in the page's order


@dataclass(frozen=True)
class Chart:
    """A flowchart, in which the box where a run stands is lit.

    Args:
        arrows: One a line: "Box > Other box", or "Box > Other box: label".
        lit_by: For each box, the words that light it: an event's kind, a request's `purpose`, or
            "tool:NAME". A box that is not here is lit by its own name.
    """

    arrows: str
    lit_by: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := self.lit_by.keys() - self.boxes.keys():
            raise ValueError(f"No arrow of the chart has the box {min(unknown)!r}.")

    @property
    def lines(self) -> list[tuple[str, str, str]]:
        """The start, the end and the label of each arrow."""
        return [read_arrow(line) for line in self.arrows.splitlines() if line.strip()]

    @property
    def boxes(self) -> dict[str, str]:
        names = [name for line in self.lines for name in line[:2]]
        ordered = [*names[:1], *(name for name in self.lit_by if name in names), *names]
        return {name: self.lit_by.get(name, name.lower()) for name in ordered}


def read_arrow(line: str) -> tuple[str, str, str]:
    ends, _, label = line.strip().partition(": ")
    if ends.count(" > ") != 1:
        raise ValueError(f'Write an arrow as "Box > Other box: label", not {line.strip()!r}.')
    start, end = ends.split(" > ")
    return start, end, label


@dataclass(frozen=True)
class Card:
    """How one kind of note reads. `{name}` in the title stands for that field."""

    note: type[Note]
    title: str | Callable[[Event], str] = ""
    colour: str = ""  # such as "#c2418c"
    compare_with: str = ""  # a field: the card shows how `text` differs from it
    is_code: bool = False


@dataclass(frozen=True)
class Example:
    """A task to offer on the page, and what to suggest beside it."""

    task: str
    what_if: str = ""  # in place of...
    fork_at: str = "observation"  # ...the first event of this kind
    tools: Sequence[str | Tool] | None = None  # by default, the pattern's
    options: Json = field(default_factory=dict)
    rejection: str = ""  # a reason to reject a waiting call
    edit: Json = field(default_factory=dict)  # arguments to change in one
    rival: str = "no_tools"  # a pattern to put beside it
    follow_up: str = ""
    is_retired: bool = False  # it is off the page's list, but programs still ask for it


@dataclass(frozen=True)
class About:
    title: str = ""
    chart: Chart | None = None  # with none, the steps that a run has taken are drawn
    limits: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # lowest; the page's most
    cards: Sequence[Card] = ()
    not_passed: Sequence[str] = ()  # stop reasons which mean that a critic refused the answer
    tools: Sequence[str | Tool] | None = None  # that it gets when none are given
    examples: Sequence[Example] = ()
    chinese: Mapping[str, str] | Path = field(default_factory=dict)  # for its words; or a JSON file
    group: str = ""  # under which the page lists it
    runs_code: bool = False  # a model's, on this computer; so in a class only the teacher may


PATTERNS: dict[str, Pattern] = {}
_CARDS: dict[tuple[str, frozenset[str]], Card] = {}


def register(pattern: P, **details: Any) -> P:
    """Make a pattern known by its name, to Run and the page. `details` are the fields of About."""
    about, name = About(**details), pattern.__name__
    if not all(isinstance(example, Example) for example in about.examples):
        raise TypeError('examples is a list, such as [Example("What is 6 * 7?")].')
    vars(pattern)["about"] = about
    if not is_built_in(PATTERNS.get(name)):  # a student's own `react` does not replace ours
        PATTERNS[name] = pattern
    for card in about.cards:
        names = frozenset(each.name for each in fields(card.note)) - {"reply", "by"}
        _CARDS[card.note.__name__.lower(), names] = card
    add_chinese(about.chinese)
    return pattern


def about_of(pattern: object) -> About:
    """Of a pattern, or of the one with this name."""
    found = PATTERNS.get(pattern.replace("-", "_")) if isinstance(pattern, str) else pattern
    # functools.wraps copies it to a student's wrapper, which may well do something else.
    inherited = getattr(getattr(found, "__wrapped__", None), "about", None)
    about = getattr(found, "about", None)
    return about if isinstance(about, About) and about is not inherited else About()


def card_for(event: Event) -> Card | None:
    """By its fields too, since a student's note may have the same name as one of ours."""
    return _CARDS.get((event.kind, frozenset(event.fields) - {"by"}))


def limits_of(pattern: Pattern) -> dict[str, tuple[int, int]]:
    """An option that is named as a built-in pattern's limit is one, unless it has its own range."""
    usual = [about_of(each).limits for each in PATTERNS.values() if is_built_in(each)]
    known = {
        name: span for each in [*usual, about_of(pattern).limits] for name, span in each.items()
    }
    takes = inspect.signature(pattern).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in takes.values())
    return {name: span for name, span in known.items() if takes_any or name in takes}


def check_options(pattern: Pattern, options: Json) -> None:
    for name, (lowest, _) in limits_of(pattern).items():
        if not (isinstance(value := options.get(name, lowest), int) and value >= lowest):
            raise ValueError(f"{name} must be a whole number from {lowest}, not {value!r}.")
    if not all(isinstance(turn, dict) and "role" in turn for turn in options.get("history") or []):
        raise TypeError('history is a list of messages, such as [user("Hi"), assistant("Hello")].')


def is_built_in(pattern: object) -> bool:
    is_from_here = str(getattr(pattern, "__module__", "")).startswith("agentkit.patterns.")
    return is_from_here and not hasattr(pattern, "__wrapped__")
