"""Questions to the class: what happens next, or should this call run? Each student has one vote."""

from collections import Counter
from dataclasses import dataclass, field
from threading import RLock

from agentkit.core import Event, Phrase
from agentkit.patterns.about import about_of
from agentkit.player import Player
from agentkit.player.run_list import ListedRun
from agentkit.player.workspace import Workspace
from agentkit.run import Run
from agentkit.storage.replies import digest
from agentkit.views import wording
from agentkit.views.advice import NEEDS_A_MODEL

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
# An error with one of these reasons only delays the next event, so it is not what happened.
DELAYS = (*NEEDS_A_MODEL, "interrupted", "model_error")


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
    run: str = ""  # the key of the teacher's run that it is about
    other_runs: list[str] = field(default_factory=list)  # the keys of those that it is not about
    events_digest: str = ""  # of the run up to `seq`, to recognise a run that repeats it

    @property
    def tally(self) -> Counter[str]:
        return Counter(list(self.votes.values()))  # a copy, since another thread may add a vote


class Polls:
    """A poll stays tied to its run, whatever the teacher shows in the meantime."""

    def __init__(self, workspace: Workspace) -> None:
        self.all: list[Poll] = []
        self.is_shown = False  # whether the latest poll is on the screens
        self._workspace = workspace  # the teacher's
        self._revealed_at: object = None  # where the lesson stood when the outcome was first shown
        self._lock = RLock()

    @property
    def shown(self) -> Poll | None:
        return self.all[-1] if self.is_shown else None

    @property
    def is_voting(self) -> bool:
        poll = self.shown
        return poll is not None and poll.is_open

    def ask(self, player: Player) -> None:
        """Ask about the call that waits for approval, or else about the next event."""
        run_list = player.run_list
        run, listed = player.run, run_list.main
        if run_list.asking.pending:
            run, listed = run_list.asking, run_list.listed_asking
        poll = Poll(len(self.all) + 1, WHAT_NEXT, _options(run), run.task, len(run.events))
        if run.pending:
            call = run.pending[0]
            poll.question = SHOULD_IT_RUN
            poll.options = [APPROVE, REJECT]
            poll.call = wording.call_text(call.tool, call.args)
            poll.call_id = call.id
        poll.run = listed.key
        poll.other_runs = [other.key for other in run_list.runs if other is not listed]
        poll.events_digest = _digest(run, poll.seq)
        with self._lock:
            if not self.is_voting:
                self.all.append(poll)
                self.is_shown = True
                self._revealed_at = None

    def vote(self, number: int, student: int, option: str = "", comment: str = "") -> bool:
        """Record a vote or a comment in place of any earlier one. Return False if it is late."""
        with self._lock:
            poll = self.shown
            if not poll or poll.number != number or not poll.is_open:
                return False
            if option in poll.options:
                poll.votes[str(student)] = option
            if comment.strip():
                poll.words[str(student)] = " ".join(comment[:MAX_COMMENT_CHARS].split())
            return True

    def withdraw(self, student: int) -> None:
        """Take a student's answer out of the open vote. A tally that was shown never changes."""
        with self._lock:
            if self.is_voting:
                self.all[-1].votes.pop(str(student), None)
                self.all[-1].words.pop(str(student), None)

    def close(self) -> None:
        """End the voting. The poll is still shown, now with its tally."""
        with self._lock:
            if poll := self.shown:
                poll.is_open = False

    def put_away(self) -> None:
        """Take a tally off the screens. Its outcome is still recorded when it comes."""
        with self._lock:
            if not self.is_voting:
                self.is_shown = False

    def run_of(self, poll: Poll) -> ListedRun | None:
        """Return the run that a poll is about, unless it has left the teacher's list."""
        return next((listed for listed in self._runs() if listed.key == poll.run), None)

    def is_in_view(self, poll: Poll) -> bool:
        """Say whether the lesson shows the run that a poll is about, or one that repeats it."""
        in_view = self._runs_in_view()
        return any(self._can_settle(poll, listed) for listed in in_view)

    def sync(self, lesson: Player | None) -> None:
        """Record what really happened. Put a poll away once the lesson has moved on from that."""
        with self._lock:
            for poll in self.all:
                if not poll.outcome and (outcome := self._find_outcome(poll)):
                    poll.outcome = outcome
                    poll.is_open = False
            awaited = {poll.run for poll in self.all if not poll.outcome}
            for listed in self._runs():
                listed.is_awaited = listed.key in awaited
            shown = self.shown
            if not (shown and shown.outcome) or (lesson and lesson.presses.is_busy):
                return
            position = (lesson.run_list.main.key, len(lesson.run.events)) if lesson else ()
            if self._revealed_at is None:
                self._revealed_at = position
            elif position != self._revealed_at:
                self.put_away()

    def _find_outcome(self, poll: Poll) -> str:
        runs = self._runs_in_view()
        # After Back, a run holds events that are not on show. They must not spoil a shown poll.
        if poll is not self.shown and (own := self.run_of(poll)):
            runs[own] = own.run
        for listed, run in runs.items():
            if self._can_settle(poll, listed) and (outcome := _outcome_in(run, poll)):
                return outcome
        return ""

    def _can_settle(self, poll: Poll, listed: ListedRun) -> bool:
        """Accept the poll's own run, or a later one that repeats it, as happens after Reset."""
        if listed.key == poll.run:
            return True
        run, own = listed.run, self.run_of(poll)
        is_fork = own is not None and run.recipe is own.run.recipe
        is_somebody_elses = listed.is_imported and not is_fork
        if is_somebody_elses or listed.key in poll.other_runs:
            return False
        return _digest(run, poll.seq) == poll.events_digest

    def _runs(self) -> list[ListedRun]:
        player = self._workspace.player
        return player.run_list.runs if player else []

    def _runs_in_view(self) -> dict[ListedRun, Run]:
        """Return each run of the lesson, as far as it is shown."""
        lesson = self._workspace.shown
        if not lesson:
            return {}
        main, beside, run = lesson.run_list.main, lesson.run_list.beside, lesson.run
        # Another thread may be changing the main run, in which case these two do not yet agree.
        runs = {main: run} if run.recipe is main.run.recipe else {}
        return runs | ({beside: beside.run} if beside else {})


def _digest(run: Run, seq: int) -> str:
    events = [[event.kind, event.fingerprint, event.fields.get("text")] for event in run.events]
    return digest([run.recipe.pattern_name, run.task, events[:seq]])


def _outcome_in(run: Run, poll: Poll) -> str:
    if poll.call:
        for decision in run.log.of_kind("decision"):
            if decision.id == poll.call_id:
                return APPROVE if decision.approved else REJECT
        return ""
    for event in run.events[poll.seq :]:
        if not (event.kind == "error" and event.fields.get("stop_reason") in DELAYS):
            return _option_for(event, poll.options)
    return ""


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
