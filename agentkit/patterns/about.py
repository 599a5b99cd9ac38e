"""How a pattern describes itself: its title, flowchart, limits, cards and examples.

A student's pattern calls `register` in exactly the same way as the built-in patterns do.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from agentkit.core import Event, Json, Note, Phrase, Steps, Tool
from agentkit.host.language import add_chinese

Pattern = Callable[..., Steps[Any]]
P = TypeVar("P", bound=Pattern)

# For `Chart.lit_by`: the kinds of event in a model's turn, and those in a tool call.
MODEL = "thought text repair warning prompt"
CALLS = "action approval observation"
GROUPS = ("Start here", "Planning", "Teams", "Code", "Context", "Safety")  # in the page's order


@dataclass(frozen=True)
class Chart:
    """A pattern's flowchart. The views light up the box that a run has reached.

    Args:
        arrows: One arrow on each line: "Box > Other box", or "Box > Other box: label".
        lit_by: For each box, the words that light it: an event's kind, a request's `purpose`, or
            "tool:NAME". A box that is not listed is lit by its own name.
    """

    arrows: str
    lit_by: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := self.lit_by.keys() - self.boxes.keys():
            raise ValueError(
                Phrase("No arrow of the chart has the box {box}.", box=repr(min(unknown)))
            )

    @property
    def lines(self) -> list[tuple[str, str, str]]:
        """The start, the end and the label of each arrow."""
        return [read_arrow(line) for line in self.arrows.splitlines() if line.strip()]

    @property
    def boxes(self) -> dict[str, str]:
        """The words that light each box. The first box leads, and those in `lit_by` follow it."""
        names = [name for start, end, _ in self.lines for name in (start, end)]
        ordered = names[:1] + [name for name in self.lit_by if name in names] + names
        return {name: self.lit_by.get(name, name.lower()) for name in ordered}


def read_arrow(line: str) -> tuple[str, str, str]:
    ends, _, label = line.strip().partition(": ")
    if ends.count(" > ") != 1:
        raise ValueError(
            Phrase(
                'Write an arrow as "Box > Other box: label", not {line}.', line=repr(line.strip())
            )
        )
    start, end = ends.split(" > ")
    return start, end, label


@dataclass(frozen=True)
class Card:
    """How one kind of note is shown. In the title, `{name}` stands for the note's field `name`."""

    note: type[Note]
    title: str | Callable[[Event], str] = ""
    colour: str = ""  # such as "#c2418c"
    compare_with: str = ""  # the name of a field; the card shows how `text` differs from that field
    is_code: bool = False


@dataclass(frozen=True)
class Example:
    """A task that the page offers, with suggestions for what to try on its run."""

    task: str
    what_if: str = ""  # the text to suggest for a fork
    fork_at: str = "observation"  # the fork replaces the first event of this kind
    tools: Sequence[str | Tool] | None = None  # by default, the pattern's own tools
    options: Json = field(default_factory=dict)
    rejection: str = ""  # a reason for rejecting a call that waits for approval
    edit: Json = field(default_factory=dict)  # arguments to change in such a call
    rival: str = "no_tools"  # a pattern to compare it with, side by side
    follow_up: str = ""  # a second question for the same conversation
    watch_for: str = ""  # one line that the page shows, to say what is worth noticing in its run


@dataclass(frozen=True)
class About:
    """Everything that `register` can be told about a pattern."""

    title: str = ""
    chart: Chart | None = None  # without a chart, the views draw the steps that a run has taken
    # For each whole-number option: its lowest value, and the highest that the page accepts.
    limits: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    cards: Sequence[Card] = ()
    not_passed: Sequence[str] = ()  # stop reasons which mean that a critic refused the answer
    tools: Sequence[str | Tool] | None = None  # the tools that it gets when a run names none
    required_tools: Sequence[str] = ()  # the names of the tools that its own code calls
    examples: Sequence[Example] = ()
    chinese: Mapping[str, str] | Path = field(default_factory=dict)  # translations, or their file
    group: str = ""  # the heading under which the page lists it
    runs_code: bool = False  # it runs a model's code, so in a class only the teacher may start it
    # For a person who plays the model: a reply to fill in, for each request's `purpose`.
    reply_forms: Mapping[str, str] = field(default_factory=dict)


PATTERNS: dict[str, Pattern] = {}
_CARDS: dict[tuple[str, frozenset[str]], Card] = {}


def register(pattern: P, **details: Any) -> P:
    """Make a pattern known by its name to Run and the page. `details` are the fields of About."""
    about = About(**details)
    if not all(isinstance(example, Example) for example in about.examples):
        raise TypeError(Phrase('examples must be a list, such as [Example("What is 6 * 7?")].'))
    pattern.about = about  # type: ignore[attr-defined]
    # A student's own `react` does not replace the built-in one.
    if not is_built_in(PATTERNS.get(pattern.__name__)):
        PATTERNS[pattern.__name__] = pattern
    for card in about.cards:
        names = frozenset(note_field.name for note_field in fields(card.note)) - {"reply", "by"}
        _CARDS[card.note.__name__.lower(), names] = card
    add_chinese(about.chinese)
    return pattern


def about_of(pattern: object) -> About:
    """Return what was registered for a pattern, or for the pattern with this name."""
    if isinstance(pattern, str):
        pattern = PATTERNS.get(pattern.replace("-", "_"))
    about = getattr(pattern, "about", None)
    # functools.wraps copies `about` to a student's wrapper, which may well do something else.
    inherited = getattr(getattr(pattern, "__wrapped__", None), "about", None)
    return about if isinstance(about, About) and about is not inherited else About()


def card_for(event: Event) -> Card | None:
    """Return the card that was registered for this event's kind of note, if there is one."""
    # The fields must match too, since a student's note may have the same name as a built-in one.
    return _CARDS.get((event.kind, frozenset(event.fields) - {"by"}))


def limits_of(pattern: Pattern) -> dict[str, tuple[int, int]]:
    """Return the range of each of the pattern's whole-number options.

    An option with the name of a built-in limit, such as `max_steps`, gets that limit's range,
    unless the pattern has registered a range of its own.
    """
    limits: dict[str, tuple[int, int]] = {}
    for built_in in filter(is_built_in, PATTERNS.values()):
        limits.update(about_of(built_in).limits)
    limits.update(about_of(pattern).limits)

    parameters = inspect.signature(pattern).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return limits
    return {name: span for name, span in limits.items() if name in parameters}


def check_options(pattern: Pattern, options: Json) -> None:
    """Raise an error if a limit is out of range, or if the history is not a list of messages."""
    for name, (lowest, _) in limits_of(pattern).items():
        value = options.get(name, lowest)
        if not isinstance(value, int) or value < lowest:
            raise ValueError(
                Phrase(
                    "{name} must be a whole number from {lowest}, not {value}.",
                    name=name,
                    lowest=lowest,
                    value=repr(value),
                )
            )
    if not all(isinstance(turn, dict) and "role" in turn for turn in options.get("history") or []):
        raise TypeError(
            Phrase('history is a list of messages, such as [user("Hi"), assistant("Hello")].')
        )


def is_built_in(pattern: object) -> bool:
    is_from_here = str(getattr(pattern, "__module__", "")).startswith("agentkit.patterns.")
    return is_from_here and not hasattr(pattern, "__wrapped__")
