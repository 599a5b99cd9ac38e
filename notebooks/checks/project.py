"""Checks for lesson 17: a vote to warm up, and the project."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from agentkit.core import Ask, Tool
from agentkit.core.phrase import Phrase, join_phrases
from agentkit.lessons.project.tasks import Task, draw_tasks
from agentkit.lessons.writing import (
    Exercise,
    Wrong,
    expect,
    expect_equal,
    expect_no_failure,
    played,
    show_with_verdict,
    text_of,
    vary,
)
from agentkit.patterns import react
from agentkit.run import Run

from .messages import (
    NEVER_ASKS,
    THE_NUMBER_OF_REQUESTS,
)
from .simulated_model import SimulatedModel

vote = Exercise("vote")


def _play_vote(work: Any) -> tuple[Run, list[Ask]]:
    run, requests = played(work, f"Is it {vary('so')}?", ["No", "Yes", "yes."])
    expect_equal(len(requests), 3, THE_NUMBER_OF_REQUESTS)
    return run, requests


@vote.part(Phrase("It asks about the task three times, in different words."))
def _(work: Any) -> None:
    run, requests = _play_vote(work)
    expect(
        all(run.task in text_of(request) for request in requests),
        Phrase("Each voter needs the task."),
    )
    expect(
        len(set(map(text_of, requests))) == 3,
        Phrase("The same prompt gets the same reply. Vary them."),
    )


@vote.part(Phrase("The three requests run side by side."))
def _(work: Any) -> None:
    run, _ = _play_vote(work)
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 3, Phrase("The voters wait for one another. Use Parallel."))


@vote.part(Phrase("It returns the commonest answer, whatever its capitals and full stops."))
def _(work: Any) -> None:
    yes = vary("yes")
    votes = ["No", yes.title(), f"{yes}."]
    for replies in (votes[turn:] + votes[:turn] for turn in range(3)):
        run, _ = played(work, "Is it so?", replies)
        expect_equal(run.answer, yes, Phrase("The result for {given}", given=replies))


my_pattern = Exercise("my_pattern")
FIRST_SEED = 1


class Score(NamedTuple):
    right: int
    requests: int


class Town(NamedTuple):
    tasks: list[Task]
    tools: list[Tool]
    react_runs: list[Run]


@my_pattern.part(Phrase("It differs from ReAct, and gets every task that ReAct gets."), points=5)
def _(work: Any) -> str:
    seed = vary(FIRST_SEED, range(2, 10**9))
    tasks, tools, react_runs = _town(seed)
    runs = [_play(work, task, tools) for task in tasks]
    expect(all(run.log.replies for run in runs), NEVER_ASKS)
    for run in runs:
        _expect_it_is_done(run)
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
            source = Phrase("The tasks were drawn with the seed {seed}.", seed=seed)
            raise Wrong(
                join_phrases([mistake, comparison, source]), str(task.answer), repr(run.answer)
            )
    _expect_it_differs(runs, react_runs)
    show_with_verdict(runs[-1])
    is_cheaper = score.right == react_score.right and score.requests < react_score.requests
    if score.right > react_score.right or is_cheaper:
        return join_phrases([comparison, Phrase("It is ahead of ReAct.")])
    return join_phrases([comparison, Phrase("It is not yet ahead of ReAct.")])


@my_pattern.part(Phrase("Its run can be saved and resumed."), points=2)
def _(work: Any) -> None:
    for run in _play_a_real_attempt(work):
        _expect_it_is_done(run)
        unfinished = run.to_saved()
        unfinished.entries.pop()  # the answer
        resumed = Run.load(unfinished, run.recipe.tools, run.model, work).finish()
        expect(
            resumed.stop_reason != "mismatch" and resumed.answer == run.answer,
            Phrase(
                "When its run was resumed, it did something else. "
                "Leave clocks, random numbers and global variables to tools."
            ),
        )


@my_pattern.part(Phrase("It ends even if the model never stops calling tools."), points=2)
def _(work: Any) -> None:
    _play_a_real_attempt(work)
    tasks, tools, _ = _town(FIRST_SEED)
    first_call, _ = tasks[0].steps[0]
    endless = replace(
        tasks[0], steps=[(first_call, "never shown")]
    )  # so the model repeats the call
    try:
        run = _play(work, endless, tools)
    except AttributeError as error:
        raise Wrong(Phrase("It crashes when the steps run out: {error}", error=error)) from None
    expect(run.status == "done", Phrase("It must end even if the model never stops calling tools."))


@my_pattern.part(Phrase("A docstring says what it does."))
def _(work: Any) -> None:
    _play_a_real_attempt(work)
    expect(work.__doc__, Phrase("Give it a docstring. The page shows its first line."))


@cache
def _town(seed: int) -> Town:
    tasks, tools = draw_tasks(seed, each=2)
    react_runs = [Run(react, task.question, tools, SimulatedModel(task)).finish() for task in tasks]
    return Town(tasks, tools, react_runs)


def _play(pattern: Any, task: Task, tools: list[Tool]) -> Run:
    return show_with_verdict(Run(pattern, task.question, tools, SimulatedModel(task))).finish()


def _play_a_real_attempt(pattern: Any) -> list[Run]:
    """Play the first tasks. A pattern that solves none, or is only ReAct, earns no points."""
    tasks, tools, react_runs = _town(FIRST_SEED)
    runs = [_play(pattern, task, tools) for task in tasks]
    expect(
        any(task.answer and _is_right(task, run) for task, run in zip(tasks, runs, strict=True)),
        Phrase("This part counts only once the pattern finds the answer to a task."),
    )
    _expect_it_differs(runs, react_runs)
    return runs


def _is_right(task: Task, run: Run) -> bool:
    return task.is_answered_by(run.answer or "")


def _score(tasks: list[Task], runs: list[Run]) -> Score:
    return Score(sum(map(_is_right, tasks, runs)), sum(len(run.log.replies) for run in runs))


def _expect_it_is_done(run: Run) -> None:
    expect_no_failure(show_with_verdict(run))
    expect(run.status == "done", Phrase("The run is {status}, and not done.", status=run.status))


def _expect_it_differs(runs: list[Run], react_runs: list[Run]) -> None:
    expect(
        list(map(_requests_and_answer, runs)) != list(map(_requests_and_answer, react_runs)),
        Phrase("It asks and answers just as ReAct does. Add something of your own."),
    )


def _requests_and_answer(run: Run) -> object:
    return [reply.request.fingerprint for reply in run.log.replies], run.answer
