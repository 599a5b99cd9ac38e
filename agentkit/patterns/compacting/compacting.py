"""The tool loop in a small window: when the conversation grows long, notes replace its past."""

from collections.abc import Sequence

from agentkit.core import Answer, Ask, Call, Message, Result, Steps, Tool, user
from agentkit.parsing import read_prose
from agentkit.patterns.function_calling import PROMPT, one_by_one, tool_loop
from agentkit.patterns.parts.conversation import initial_messages
from agentkit.patterns.plan_execute import Compression

NOTE_TAKER = "You take notes on a conversation, which will then be deleted."
PAST = """\
{turns}

Write the notes, in 40 words at most: what the user wants, what has been done, and the names and \
numbers that matter."""
WITH_NOTES = "Notes on what went before:\n{notes}\n\n{task}"


def compacting(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    context_char_limit: int = 4000,  # for the conversation, without the instructions and tools
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Function calling that boils its past down to notes whenever it grows too long."""
    messages = initial_messages(PROMPT, system_prompt, history, task)

    def make_room(coming: int = 0) -> Steps[None]:
        # The instructions stay, and so does the last message: a result must follow its call.
        instructions, *past, last = messages
        if not past or count_characters([*past, last]) + coming <= context_char_limit:
            return
        if notes := (yield from take_notes(past)):
            brief = user(WITH_NOTES.format(notes=notes, task=task))
            messages[:] = [instructions, brief] + [last] * (last["role"] == "assistant")

    def run_calls(calls: list[Call]) -> Steps[list[Result]]:
        results = yield from one_by_one(calls)
        if len(messages) > 3:  # else its whole past is the task
            yield from make_room(sum(len(result.excerpt) for result in results))
        return results

    yield from make_room()
    return (yield from tool_loop(messages, tools, max_steps, run_calls))


def take_notes(past: list[Message]) -> Steps[str]:
    turns = "\n".join(f"{message['role']}: {message_text(message)}" for message in past)
    request = initial_messages(NOTE_TAKER, "", (), PAST.format(turns=turns))
    reply = yield Ask(request, purpose="compressor")
    notes, before = read_prose(reply), count_characters(past)
    if reply.cut_off:  # the part that is missing may have held a fact
        yield Compression("The notes were cut off, so they are not used.", before, before)
        return ""
    if not 0 < len(notes) < before:
        yield Compression(
            "The notes were empty or no shorter, so they are not used.", before, before
        )
        return ""
    yield Compression(notes, before, len(notes))
    return notes


def count_characters(messages: Sequence[Message]) -> int:
    return sum(len(message_text(message)) for message in messages)


def message_text(message: Message) -> str:
    calls = [call["function"] for call in message.get("tool_calls") or []]
    return str(message.get("content") or "") + "".join(
        f"{c['name']}({c['arguments']})" for c in calls
    )
