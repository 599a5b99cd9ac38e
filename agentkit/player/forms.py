"""What to put in the forms. For an example, that is what has been recorded."""

import json

from agentkit.core import Event, Json
from agentkit.host.language import gettext
from agentkit.parsing import Step
from agentkit.player.recording_check import mark, plays
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.run.examples import Example, find_example
from agentkit.views import wording


def waiting_calls(run_list: RunList) -> list[tuple[str, str]]:
    """A label and a name for each question."""
    return [(wording.call_text(c.tool, c.args), name) for name, c in run_list.questions.items()]


def arguments(run_list: RunList, question: str | None) -> str:
    call = run_list.questions.get(question or "")
    return json.dumps(call.args, ensure_ascii=False) if call else ""


def edit_hint(run_list: RunList, question: str | None) -> str:
    call, example = run_list.questions.get(question or ""), _example(run_list.asking)
    if (
        not (call and example and example.is_recorded)
        or (edited := example.edited(call)) == call.args
        or not _should_suggest(
            run_list.asking, approval_plays(run_list, question, json.dumps(edited))
        )
    ):
        return ""
    return gettext("A recorded edit to try: {args}", args=json.dumps(edited, ensure_ascii=False))


def approval_hint(run_list: RunList, question: str | None, args: str) -> str:
    edit = edit_hint(run_list, question) if args == arguments(run_list, question) else ""
    return edit or mark(approval_plays(run_list, question, args))


def rejection_hint(run_list: RunList, question: str | None, reason: str) -> str:
    call = run_list.questions.get(question or "")
    is_lacking = call and rejection_plays(run_list.asking, reason, call.id) is False
    return (
        gettext("With this reason, a rejection needs a live model, or you.") if is_lacking else ""
    )


def suggested_rejection(run: Run) -> str:
    if not (example := _example(run)):
        return ""
    return example.rejection * _should_suggest(run, rejection_plays(run, example.rejection))


def reply_hint(run: Run) -> str:
    """The shape of a reply to the waiting prompt."""
    if not (request := run.prompts[0].request if run.prompts else None):
        return ""
    if tools := request.actions or request.tools:
        args = dict.fromkeys(tools[0]["parameters"].get("required", []), "...")
        answer = (
            Step("...", answer="...").text if request.actions else gettext("your answer, in words")
        )
        return f"{Step('...', tools[0]['name'], args).text}\n{gettext('or')}\n{answer}"
    return gettext("JSON, in the form that the request asks for") if request.schema else ""


def fork_points(run: Run) -> list[tuple[str, int]]:
    """A label and a number for each event that could have been different."""
    points = (event for event in run.events if _changeable_text(event) is not None)
    return [(f"{event.seq}. {wording.title(event)}", event.seq) for event in points]


def suggested_fork_point(run: Run) -> int | None:
    if (example := _example(run)) and (point := example.fork_point(run)):
        return point.seq
    return next((seq for _, seq in reversed(fork_points(run))), None)


def suggested_fork(run: Run, seq: int | None) -> str:
    if not seq or seq > len(run.events):
        return ""
    event = run.events[seq - 1]
    example = _example(run)
    what_if = example.what_if if example and event is example.fork_point(run) else ""
    if what_if and _should_suggest(run, fork_plays(run, seq, what_if)):
        return what_if
    return _changeable_text(event) or ""


def suggested_follow_up(run: Run) -> str:
    if not (example := _example(run)):
        return ""
    return example.follow_up * _should_suggest(run, follow_up_plays(run, example.follow_up))


def approval_plays(run_list: RunList, question: str | None, args: str) -> bool | None:
    if not (call := run_list.questions.get(question or "")):
        return None

    def approved(copy: Run) -> Run:
        edited: Json = json.loads(args)
        copy.approve(call.id, edited)
        return copy

    return plays(run_list.asking, ("approve", call.id, args), approved)


def rejection_plays(run: Run, reason: str, id: str = "") -> bool | None:
    def rejected(copy: Run) -> Run:
        copy.reject(id or copy.pending[0].id, reason)
        return copy

    return plays(run, ("reject", id, reason), rejected) if run.pending else None


def fork_plays(run: Run, seq: int | None, text: str) -> bool | None:
    return plays(run, ("fork", seq, text), lambda copy: copy.fork(seq, text)) if seq else None


def follow_up_plays(run: Run, task: str) -> bool | None:
    return plays(run, ("follow up", task), lambda copy: copy.follow_up(task.strip()))


def _should_suggest(run: Run, does_play: bool | None) -> bool:
    """Where it cannot be tried: what an example suggests was recorded from its plain run."""
    if does_play is not None:
        return does_play
    is_edited = any("edited" in event.fields for event in run.events)
    is_recorded = all(reply.source == "recorded" for reply in run.log.replies)
    return is_recorded and not (is_edited or run.recipe.history)


def _example(run: Run) -> Example | None:
    return find_example(run.recipe.pattern_name, run.task)


def _changeable_text(event: Event) -> str | None:
    """What a fork at this event would replace."""
    if event.kind == "observation":
        return str(event.text)
    if not event.reply or event.kind == "prompt":
        return None
    calls = [Step("", c.tool, c.args).text for c in event.reply.calls if isinstance(c.args, dict)]
    return "\n".join([event.reply.text, *calls]).strip()
