"""Checks for lesson 17: a vote to warm up, and the project."""

from dataclasses import replace
from typing import Any, NamedTuple

from agentkit.core import Tool
from agentkit.core.phrase import Phrase, join_phrases
from agentkit.lessons.project.tasks import Task, draw_tasks
from agentkit.lessons.writing import (
    Wrong,
    exercise,
    expect,
    expect_no_failure,
    played,
    show_with_verdict,
    text_of,
    vary,
)
from agentkit.patterns import react
from agentkit.run import Run

from .messages import NEVER_ASKS
from .simulated_model import SimulatedModel


@exercise
def vote(work: Any) -> None:
    yes = vary("yes")
    votes = ["No", yes.title(), f"{yes}."]
    run, requests = played(work, f"Is it {vary('so')}?", votes)
    expect(len(requests) == 3, Phrase("It should ask 3 times, not {count}.", count=len(requests)))
    expect(
        all(run.task in text_of(request) for request in requests),
        Phrase("Each voter needs the task."),
    )
    expect(
        len(set(map(text_of, requests))) == 3,
        Phrase("The same prompt gets the same reply. Vary them."),
    )
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 3, Phrase("The voters wait for one another. Use Parallel."))
    for replies in (votes[turn:] + votes[:turn] for turn in range(3)):
        answer = played(work, run.task, replies)[0].answer
        expect(
            answer == yes,
            Phrase(
                "Of {replies}, it should answer {expected}, not {answer}.",
                replies=replies,
                expected=repr(yes),
                answer=repr(answer),
            ),
        )


class Score(NamedTuple):
    right: int
    requests: int


@exercise
def my_pattern(work: Any) -> str:
    tasks, tools = draw_tasks(vary(1, range(2, 10**9)), each=2)
    runs = [_play(work, task, tools) for task in tasks]
    react_runs = [Run(react, task.question, tools, SimulatedModel(task)).finish() for task in tasks]
    expect(all(run.log.replies for run in runs), NEVER_ASKS)
    expect(work.__doc__, Phrase("Give it a docstring. The page shows its first line."))
    for run in runs:
        _expect_it_resumes(show_with_verdict(run), work)
    _expect_it_ends(work, tasks[0], tools)

    score = _score(tasks, runs)
    react_score = _score(tasks, react_runs)
    comparison = Phrase(
        "Of {count} tasks on a scripted model, it gets {right} right in {requests} requests, "
        "and ReAct {react_right} in {react_requests} requests.",
        count=len(tasks),
        right=score.right,
        requests=score.requests,
        react_right=react_score.right,
        react_requests=react_score.requests,
    )
    for task, run, react_run in zip(tasks, runs, react_runs, strict=True):
        if _is_right(task, react_run) and not _is_right(task, run):
            show_with_verdict(run)
            mistake = Phrase(
                "For {task} it answers {answer}.", task=repr(run.task), answer=repr(run.answer)
            )
            raise Wrong(join_phrases([mistake, comparison]))
    expect(
        list(map(_requests_and_answer, runs)) != list(map(_requests_and_answer, react_runs)),
        Phrase("It asks and answers just as ReAct does. Add something of your own."),
    )
    show_with_verdict(runs[-1])
    is_cheaper = score.right == react_score.right and score.requests < react_score.requests
    if score.right > react_score.right or is_cheaper:
        return join_phrases([comparison, Phrase("It is ahead of ReAct.")])
    return join_phrases([comparison, Phrase("It is not yet ahead of ReAct.")])


def _play(pattern: Any, task: Task, tools: list[Tool]) -> Run:
    return show_with_verdict(Run(pattern, task.question, tools, SimulatedModel(task))).finish()


def _is_right(task: Task, run: Run) -> bool:
    return task.is_answered_by(run.answer or "")


def _score(tasks: list[Task], runs: list[Run]) -> Score:
    return Score(sum(map(_is_right, tasks, runs)), sum(len(run.log.replies) for run in runs))


def _expect_it_resumes(run: Run, pattern: Any) -> None:
    expect_no_failure(run)
    expect(run.status == "done", Phrase("The run is {status}, and not done.", status=run.status))
    unfinished = run.to_saved()
    unfinished.entries.pop()  # the answer
    resumed = Run.load(unfinished, run.recipe.tools, run.model, pattern).finish()
    expect(
        resumed.stop_reason != "mismatch" and resumed.answer == run.answer,
        Phrase(
            "When its run was resumed, it did something else. "
            "Leave clocks, random numbers and global variables to tools."
        ),
    )


def _expect_it_ends(pattern: Any, task: Task, tools: list[Tool]) -> None:
    """Try the pattern on a model that repeats its first call, since it never sees the result."""
    first_call, _ = task.steps[0]
    try:
        run = _play(pattern, replace(task, steps=[(first_call, "never shown")]), tools)
    except AttributeError as error:
        raise Wrong(Phrase("It crashes when the steps run out: {error}", error=error)) from None
    expect(run.status == "done", Phrase("It must end even if the model never stops calling tools."))


def _requests_and_answer(run: Run) -> object:
    return [reply.request.fingerprint for reply in run.log.replies], run.answer
