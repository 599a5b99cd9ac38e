"""Questions to the class: what happens next, or should this call run? Each student has one vote."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from agentkit.core import Event, Phrase
from agentkit.patterns.about import about_of
from agentkit.player import Player
from agentkit.player.run_list import ListedRun
from agentkit.run import Run
from agentkit.views import wording

# A poll and the class file hold these in English. `gettext` translates them when they are shown.
WHAT_NEXT = Phrase("What happens next?")
SHOULD_IT_RUN = Phrase("Should this call run?")
APPROVE = Phrase("Approve")
REJECT = Phrase("Reject")
OTHER = Phrase("Something else")
OPTION_FOR_KIND = {
    "thought": Phrase("Thought"),
    "action": Phrase("Action"),
    "observation": Phrase("Observation"),
    "answer": Phrase("Answer"),
    "plan": Phrase("Plan"),
    "critique": Phrase("Critique"),
    "approval": Phrase("Needs approval"),
}
MAX_COMMENT_CHARS = 200


@dataclass
class Poll:
    """One question and its votes. The names of the fields are part of the class file's format."""

    number: int
    question: str
    options: list[str]
    task: str
    seq: int  # the event after which it was asked
    call: str = ""  # the tool call that is put to the vote, as text
    call_id: str = ""  # the id of that call's approval event
    is_open: bool = True
    outcome: str = ""  # the option that came true
    votes: dict[str, str] = field(default_factory=dict)  # by the student's number
    words: dict[str, str] = field(default_factory=dict)  # comments, by the student's number

    @property
    def tally(self) -> Counter[str]:
        return Counter(list(self.votes.values()))  # a copy, since another thread may add a vote


class Subject(NamedTuple):
    """The run that a poll is about."""

    player: Player
    listed: ListedRun  # the main run when the question was asked
    asking: Run  # the run that waited for approval; it may be the one beside the main run


class Polls:
    def __init__(self) -> None:
        self.all: list[Poll] = []
        self._subject: Subject | None = None  # of the latest poll, while that is shown

    @property
    def shown(self) -> Poll | None:
        return self.all[-1] if self._subject else None

    @property
    def is_voting(self) -> bool:
        poll = self.shown
        return poll is not None and poll.is_open

    def ask(self, player: Player) -> None:
        """Ask about the call that waits for approval, or else about the next event."""
        if self.is_voting:
            return
        run = player.run_list.asking
        poll = Poll(len(self.all) + 1, WHAT_NEXT, _options(run), run.task, len(player.run.events))
        if run.pending:
            call = run.pending[0]
            poll.question = SHOULD_IT_RUN
            poll.options = [APPROVE, REJECT]
            poll.call = wording.call_text(call.tool, call.args)
            poll.call_id = call.id
        self.all.append(poll)
        self.show(player)

    def show(self, player: Player) -> None:
        """Show the latest poll, as a question about this player's run."""
        self._subject = Subject(player, player.run_list.main, player.run_list.asking)

    def vote(self, number: int, student: int, option: str = "", comment: str = "") -> None:
        """Record a student's vote or comment. A second one replaces the first."""
        poll = self.shown
        if not poll or poll.number != number or not poll.is_open:
            raise ValueError(Phrase("That vote has closed."))
        if option in poll.options:
            poll.votes[str(student)] = option
        if comment.strip():
            poll.words[str(student)] = " ".join(comment[:MAX_COMMENT_CHARS].split())

    def close(self) -> None:
        """End the voting. The poll is still shown, now with its tally."""
        if poll := self.shown:
            poll.is_open = False

    def dismiss(self) -> None:
        self.close()
        self._subject = None

    def sync(self, lesson: Player | None) -> None:
        """Record what really happened, and dismiss the poll once the lesson has moved past it."""
        subject = self._subject
        if not subject:
            return
        poll = self.all[-1]
        player = subject.player
        events = player.run.events
        is_same_run = player.run_list.main is subject.listed
        decisions = [
            event for event in subject.asking.log.of_kind("decision") if event.id == poll.call_id
        ]
        if decisions:
            poll.outcome = APPROVE if decisions[-1].approved else REJECT
        elif not poll.call and is_same_run and len(events) > poll.seq:
            poll.outcome = _option_for(events[poll.seq], poll.options)
        if poll.outcome:
            poll.is_open = False
        is_still_shown = lesson is player and (is_same_run or player.run is subject.asking)
        if not (is_still_shown and poll.seq <= len(events) <= poll.seq + 1):
            self.dismiss()


def _options(run: Run) -> list[str]:
    """Offer the usual kinds of event, and the rarer ones that this run can have."""
    kinds = ["thought", "action", "observation", "answer"]
    chart = about_of(run.recipe.pattern).chart
    kinds_in_chart = " ".join(chart.boxes.values()).split() if chart else []
    kinds += [kind for kind in ("plan", "critique") if kind in kinds_in_chart]
    if any(tool.needs_approval for tool in run.recipe.tools):
        kinds.append("approval")
    return [*(OPTION_FOR_KIND[kind] for kind in kinds), OTHER]


def _option_for(event: Event, options: list[str]) -> str:
    option = OPTION_FOR_KIND.get(event.kind, OTHER)
    return option if option in options else OTHER
