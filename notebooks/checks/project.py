"""Lesson 17: a vote to warm up, and the project."""

from dataclasses import replace
from typing import Any

from agentkit.lessons.project.tasks import draw_tasks
from agentkit.lessons.writing import (
    Wrong,
    exercise,
    expect,
    played,
    show_with_verdict,
    text_of,
    vary,
)
from agentkit.patterns import react
from agentkit.run import Run

from .simulated_model import SimulatedModel


@exercise
def vote(work: Any) -> None:
    yes = vary("yes")
    votes = ["No", yes.title(), f"{yes}."]
    run, requests = played(work, f"Is it {vary('so')}?", votes)
    expect(len(requests) == 3, f"It should ask 3 times, not {len(requests)}.")
    expect(all(run.task in text_of(request) for request in requests), "Each voter needs the task.")
    expect(len(set(map(text_of, requests))) == 3, "The same prompt gets the same reply. Vary them.")
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 3, "The voters wait for one another. Use Parallel.")
    for replies in (votes[turn:] + votes[:turn] for turn in range(3)):
        answer = played(work, run.task, replies)[0].answer
        expect(answer == yes, f"Of {replies}, it should answer {yes!r}, not {answer!r}.")


@exercise
def my_pattern(work: Any) -> str:
    tasks, tools = draw_tasks(vary(1, range(2, 10**9)), each=2)
    student_runs = [
        show_with_verdict(Run(work, task.question, tools, SimulatedModel(task))).finish()
        for task in tasks
    ]
    react_runs = [Run(react, task.question, tools, SimulatedModel(task)).finish() for task in tasks]
    expect(all(run.log.replies for run in student_runs), "It never asks the model.")
    expect(work.__doc__, "Give it a docstring. The page shows its first line.")
    for run in student_runs:
        _expect_it_resumes(show_with_verdict(run), work)
    endless = replace(tasks[0], steps=[(tasks[0].steps[0][0], "never shown")])
    run = show_with_verdict(Run(work, endless.question, tools, SimulatedModel(endless)))
    try:
        run.finish()
    except AttributeError as error:
        raise Wrong(f"It crashes when the steps run out: {error}") from None
    expect(run.status == "done", "It must end even if the model never stops calling tools.")
    right, reacts = (
        [task.is_answered_by(run.answer or "") for task, run in zip(tasks, runs, strict=True)]
        for runs in (student_runs, react_runs)
    )
    requests, react_requests = (
        sum(len(run.log.replies) for run in runs) for runs in (student_runs, react_runs)
    )
    score = (
        f"Of {len(tasks)} tasks on a scripted model, it gets {sum(right)} right in {requests} "
        f"requests, and ReAct {sum(reacts)} in {react_requests} requests."
    )
    for run, is_right, has_react in zip(student_runs, right, reacts, strict=True):
        if has_react and not is_right:
            raise Wrong(f"For {show_with_verdict(run).task!r} it answers {run.answer!r}. {score}")
    expect(
        list(map(_requests_and_answer, student_runs))
        != list(map(_requests_and_answer, react_runs)),
        "It asks and answers just as ReAct does. Add something of your own.",
    )
    show_with_verdict(student_runs[-1])
    is_ahead = (sum(right), -requests) > (sum(reacts), -react_requests)
    return f"{score} {'It is ahead of ReAct.' if is_ahead else 'It is not yet ahead of ReAct.'}"


def _expect_it_resumes(run: Run, pattern: Any) -> None:
    expect(run.status == "done", f"The run failed: {run.events[-1].fields.get('text')}")
    unfinished = run.to_saved()
    unfinished.entries.pop()  # the answer
    again = Run.load(unfinished, run.recipe.tools, run.model, pattern).finish()
    expect(
        again.stop_reason != "mismatch" and again.answer == run.answer,
        "Resumed, it did something else. Leave clocks, chance and globals to tools.",
    )


def _requests_and_answer(run: Run) -> object:
    return [reply.request.fingerprint for reply in run.log.replies], run.answer
