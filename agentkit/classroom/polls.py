"""Questions to the class: what happens next, or should this call run? One vote each."""

from collections import Counter
from dataclasses import dataclass, field

from agentkit.core import Event
from agentkit.patterns.about import about_of
from agentkit.player import Player
from agentkit.player.run_list import ListedRun
from agentkit.run import Run
from agentkit.views import wording

NEXT, APPROVAL = "What happens next?", "Should this call run?"
USUAL_KINDS = ("thought", "action", "observation", "answer")
OTHER = "Something else"
MAX_COMMENT_CHARS = 200  # characters


@dataclass
class Poll:
    number: int
    question: str
    options: list[str]  # in English
    task: str
    seq: int  # the event after which it was asked
    call: str = ""  # that is put to the vote, as text...
    call_id: str = ""  # ...and by its question's id
    is_open: bool = True
    outcome: str = ""  # the option that came true
    votes: dict[str, str] = field(default_factory=dict)  # by the student's number
    words: dict[str, str] = field(default_factory=dict)  # of their own, likewise

    @property
    def tally(self) -> Counter[str]:
        return Counter(list(self.votes.values()))


class Polls:
    def __init__(self) -> None:
        self.all: list[Poll] = []
        self._about: tuple[Player, ListedRun, Run] | None = (
            None  # the latest one, while it is on show
        )

    @property
    def shown(self) -> Poll | None:
        return self.all[-1] if self._about else None

    def ask(self, player: Player) -> None:
        if (poll := self.shown) and poll.is_open:
            return
        run = player.run_list.asking
        poll = Poll(len(self.all) + 1, NEXT, _options(run), run.task, len(player.run.events))
        if call := next(iter(run.pending), None):
            poll.question, poll.options = APPROVAL, ["Approve", "Reject"]
            poll.call, poll.call_id = wording.call_text(call.tool, call.args), call.id
        self.all.append(poll)
        self.show(player)

    def show(self, player: Player) -> None:
        self._about = (player, player.run_list.main, player.run_list.asking)

    def vote(self, number: int, student: int, option: str = "", words: str = "") -> None:
        """A second vote replaces the first."""
        if not (poll := self.shown) or poll.number != number or not poll.is_open:
            raise ValueError("That vote has closed.")
        if option in poll.options:
            poll.votes[str(student)] = option
        if words.strip():
            poll.words[str(student)] = " ".join(words[:MAX_COMMENT_CHARS].split())

    def close(self) -> bool:
        """Whether there was a vote to close. Its tally then shows, before the run goes on."""
        if is_open := bool((poll := self.shown) and poll.is_open):
            self.all[-1].is_open = False
        return is_open

    def dismiss(self) -> None:
        self.close()
        self._about = None

    def sync(self, lesson: Player | None) -> None:
        """Note what came of it. It leaves when the lesson has moved past that."""
        if not (about := self._about):
            return
        poll, (player, kept, asking) = self.all[-1], about
        events = player.run.events
        if decided := [d for d in asking.log.of_kind("decision") if d.id == poll.call_id]:
            poll.outcome = "Approve" if decided[-1].approved else "Reject"
        elif not poll.call and player.run_list.main is kept and len(events) > poll.seq:
            poll.outcome = _option_for(events[poll.seq], poll.options)
        poll.is_open &= not poll.outcome
        is_the_run = lesson is player and (player.run_list.main is kept or player.run is asking)
        if not (is_the_run and poll.seq <= len(events) <= poll.seq + 1):
            self.dismiss()


def _options(run: Run) -> list[str]:
    """The usual kinds of event, and those that this pattern's flowchart knows."""
    chart = about_of(run.recipe.pattern).chart
    lighting = " ".join(chart.boxes.values()).split() if chart else []
    own: list[str] = [kind for kind in ("plan", "critique") if kind in lighting]
    own += ["approval"] * any(tool.needs_approval for tool in run.recipe.tools)
    return [*map(_name_of, [*USUAL_KINDS, *own]), OTHER]


def _option_for(event: Event, options: list[str]) -> str:
    return name if (name := _name_of(event.kind)) in options else OTHER


def _name_of(kind: str) -> str:
    return wording.TITLES.get(kind, kind.capitalize())
