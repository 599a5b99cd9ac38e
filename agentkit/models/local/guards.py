"""A second try, when a small model makes one of its usual slips. The trace says when it has."""

import re
from collections.abc import Callable
from dataclasses import replace

from agentkit.core import Ask, Json, Message, Reply
from agentkit.models.local import ways
from agentkit.models.local.advice import may_pass
from agentkit.models.local.grammar import Way
from agentkit.models.local.kinds import CALCULATE, LOOK_UP, tools_of_kind
from agentkit.models.local.transcript import latest_task, step_in, work_done
from agentkit.parsing import Step

REPEATED = "The model repeated a call to {tool}, so it was asked again and had to {instead}."
INVENTED = "The model made a number up, so it was asked again and had to search."
GUESSED = "The model guessed a result, so it was asked again and had to write the sum."
MOST_TRIES = 3


def guarded(write_step: Callable[[str, list[Way]], Reply], request: Ask, kind: str) -> Reply:
    messages, tools = request.messages, request.actions or []
    reply = write_step(kind, ways.ways_after(messages, tools, kind))
    for tries_left in range(MOST_TRIES - 2, -1, -1):
        step = step_in(reply.text)
        if not step or not (slip := _slip(step, messages, tools if tries_left else [], kind)):
            break
        kind = LOOK_UP if slip[1] == INVENTED else kind
        reply = added_up(reply, write_step(kind, slip[0]), slip[1])
    return reply


def _slip(
    step: Step, messages: list[Message], tools: list[Json], kind: str
) -> tuple[list[Way], str] | None:
    """If this step is a slip: the ways to take instead, and what to tell the viewer."""
    work = work_done(messages)
    if tools and not work and kind == CALCULATE:
        if tools_of_kind(LOOK_UP, tools) and _rests_on_an_invented_number(step, messages):
            return ways.beginnings(LOOK_UP, tools), INVENTED
        if step.is_finish:
            return [Way(f"{CALCULATE}.", tools_of_kind(CALCULATE, tools))], GUESSED
    if tools and work and kind == CALCULATE and _answer_is_a_guess(step, messages):
        return [Way("*", tools_of_kind(CALCULATE, tools))], GUESSED
    same = [n for n, (old, _) in enumerate(work) if (old.tool, old.args) == (step.tool, step.args)]
    if not same:
        return None
    result = work[same[-1]][1]
    if result.startswith("Error"):
        has_done_more = any(not later.startswith("Error") for _, later in work[same[-1] :])
        if len(same) < 3 and (may_pass(result) or has_done_more):
            return None
        changes = ways.change_it(step, result, tools)
        allowed, instead = (changes, "change it") if changes else ([ways.GIVE_UP], "give up")
    elif failed := [tool for tool in tools if tool["name"] in ways.still_failing(work)]:
        allowed, instead = [Way("The result says… Now I can try again.", failed)], "go back"
    else:  # offered the other tools, it would call one for no reason
        allowed, instead = ways.wrapping_up(step, tools), "go on"
    return allowed, REPEATED.format(tool=step.tool, instead=instead)


def added_up(first: Reply, second: Reply, *why: str) -> Reply:
    """The second reply, at the cost of both."""
    return replace(
        second,
        repairs=[*first.repairs, *why, *second.repairs],
        prompt_tokens=first.prompt_tokens + second.prompt_tokens,
        completion_tokens=first.completion_tokens + second.completion_tokens,
        seconds=round(first.seconds + second.seconds, 3),
    )


def _rests_on_an_invented_number(step: Step, messages: list[Message]) -> bool:
    """The task names something and gives too few numbers for a sum, yet the first step is one."""
    task = latest_task(messages)
    if not re.search(r"[a-z,] [A-Z][a-z]", task):
        return False
    return len(_numbers(task)) < 2 and not _numbers(step.thought) <= _numbers_in(messages)


def _answer_is_a_guess(step: Step, messages: list[Message]) -> bool:
    """It has worked a sum out in its head, inside the answer."""
    answer = step.answer or ""
    return "=" in answer and not _numbers(answer) <= _numbers_in(messages)


def _numbers_in(messages: list[Message]) -> set[str]:
    return _numbers(" ".join(str(turn["content"]) for turn in messages if turn["role"] != "system"))


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:\.\d+)?", text.replace(",", "")))
