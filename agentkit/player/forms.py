"""What the forms for approving, forking and following up suggest to the user.

For an example, the suggestions are choices that have been recorded, so they need no model.
A function whose name ends in `_plays` says whether a choice plays from the recordings. It
returns None if that cannot be known beforehand.
"""

import json

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.parsing import Step
from agentkit.player.recording_check import describe_result, plays
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.run.examples import EXAMPLES, Example, find_example
from agentkit.views import wording

# Approving and rejecting


def waiting_calls(run_list: RunList) -> list[tuple[str, str]]:
    """Return a label for each call that waits for a decision, with the name of its question."""
    return [
        (wording.call_text(call.tool, call.args), question)
        for question, call in run_list.questions.items()
    ]


def arguments(run_list: RunList, question: str | None) -> str:
    call = run_list.questions.get(question or "")
    return json.dumps(call.args, ensure_ascii=False) if call else ""


def approval_hint(run_list: RunList, question: str | None, args: str) -> str:
    """Suggest a recorded edit, or else say whether these arguments have a recording."""
    if args == arguments(run_list, question) and (edit := _suggested_edit(run_list, question)):
        return gettext("A recorded edit to try: {args}", args=edit)
    return describe_result(approval_plays(run_list, question, args))


def _suggested_edit(run_list: RunList, question: str | None) -> str:
    call = run_list.questions.get(question or "")
    example = _example(run_list.asking)
    if not (call and example and example.is_recorded) or example.edited(call) == call.args:
        return ""
    args = json.dumps(example.edited(call), ensure_ascii=False)
    does_play = approval_plays(run_list, question, args)
    return args if _should_suggest(run_list.asking, does_play) else ""


def approval_plays(run_list: RunList, question: str | None, args: str) -> bool | None:
    call = run_list.questions.get(question or "")
    if not call:
        return None

    def approve(copy: Run) -> Run:
        copy.approve(call.id, json.loads(args))
        return copy

    return plays(run_list.asking, ("approve", call.id, args), approve)


def rejection_hint(run_list: RunList, question: str | None, reason: str) -> str:
    call = run_list.questions.get(question or "")
    if call and rejection_plays(run_list.asking, reason, call.id) is False:
        return gettext("With this reason, a rejection needs a live model, or you.")
    return ""


def suggested_rejection(run: Run) -> str:
    example = _example(run)
    if example and _should_suggest(run, rejection_plays(run, example.rejection)):
        return example.rejection
    return ""


def rejection_plays(run: Run, reason: str, id: str = "") -> bool | None:
    def reject(copy: Run) -> Run:
        copy.reject(id or copy.pending[0].id, reason)
        return copy

    return plays(run, ("reject", id, reason), reject) if run.pending else None


# Forking


def fork_points(run: Run) -> list[tuple[str, int]]:
    """Return a label and a number for each event that a fork can change."""
    if run.recipe.missing:  # it is open for viewing only
        return []
    points = (event for event in run.events if _changeable_text(event) is not None)
    return [(f"{event.seq}. {wording.title(event)}", event.seq) for event in points]


def suggested_fork_point(run: Run) -> int | None:
    example = None if run.recipe.missing else _example(run)
    if example and (point := example.fork_point(run)):
        return point.seq
    return max((seq for _, seq in fork_points(run)), default=None)


def suggested_fork(run: Run, seq: int | None) -> str:
    """Return the example's text for a fork at this event, or else the event's own text."""
    if not seq or seq > len(run.events):
        return ""
    event = run.events[seq - 1]
    example = _example(run)
    what_if = example.what_if if example and event is example.fork_point(run) else ""
    if what_if and _should_suggest(run, fork_plays(run, seq, what_if)):
        return what_if
    return _changeable_text(event) or ""


def fork_plays(run: Run, seq: int | None, text: str) -> bool | None:
    return plays(run, ("fork", seq, text), lambda copy: copy.fork(seq, text)) if seq else None


def _changeable_text(event: Event) -> str | None:
    """Return the text that a fork at this event would replace, or None if there is none."""
    if event.kind == "observation":
        return str(event.text)
    if not event.reply or event.kind == "prompt":
        return None
    lines = [event.reply.text]
    for call in event.reply.calls:
        if isinstance(call.args, dict):
            lines.append(Step("", call.tool, call.args).text)
    return "\n".join(lines).strip()


# Following up


def suggested_follow_up(run: Run) -> str:
    """Return the follow-up of this task's example, whichever pattern or fork has answered it."""
    examples = [_example(run), *(each for each in EXAMPLES if each.task == run.task)]
    return next((each.follow_up for each in examples if each and each.follow_up), "")


def is_recorded_follow_up(run: Run, task: str) -> bool:
    does_play = follow_up_plays(run, task)
    if does_play is None and task.strip() != suggested_follow_up(run):
        return False
    return _should_suggest(run, does_play)


def follow_up_plays(run: Run, task: str) -> bool | None:
    return plays(run, ("follow up", task), lambda copy: copy.follow_up(task.strip()))


# For every form


def _should_suggest(run: Run, does_play: bool | None) -> bool:
    if does_play is not None:
        return does_play
    # The choice could not be tried. An example's suggestions were recorded from its unchanged
    # run, so they will play if this run is unchanged too.
    is_edited = any("edited" in event.fields for event in run.events)
    is_recorded = all(reply.source == "recorded" for reply in run.log.replies)
    return is_recorded and not (is_edited or run.recipe.history)


def _example(run: Run) -> Example | None:
    return find_example(run.recipe.pattern_name, run.task)
