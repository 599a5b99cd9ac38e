"""Compaction: when a conversation grows too long, the model's notes replace its earlier turns."""

from collections.abc import Sequence

from agentkit.core import Answer, Ask, Call, Message, Result, Steps, Tool, user
from agentkit.patterns.function_calling import PROMPT, run_in_order, tool_loop
from agentkit.patterns.parts.compression import read_compressed
from agentkit.patterns.parts.conversation import initial_messages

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
    """Call tools, and replace the earlier turns with notes whenever they grow too long."""
    messages = initial_messages(PROMPT, system_prompt, history, task)

    def make_room(incoming_chars: int = 0) -> Steps[None]:
        instructions, *past, last = messages
        if not past or count_characters([*past, last]) + incoming_chars <= context_char_limit:
            return
        notes = yield from take_notes(past)
        if notes:
            # This changes the list in place, because tool_loop holds the same list.
            messages[:] = [instructions, user(WITH_NOTES.format(notes=notes, task=task))]
            if (
                last["role"] == "assistant"
            ):  # its calls stay, since each result must follow its call
                messages.append(last)

    def run_calls(calls: list[Call]) -> Steps[list[Result]]:
        results = yield from run_in_order(calls)
        if len(messages) > 3:  # otherwise there are only the instructions, the task and these calls
            yield from make_room(sum(len(result.excerpt) for result in results))
        return results

    yield from make_room()
    return (yield from tool_loop(messages, tools, max_steps, run_calls))


def take_notes(past: list[Message]) -> Steps[str]:
    """Ask the model for notes on these turns. Return "" if the notes are unusable."""
    turns = "\n".join(f"{message['role']}: {message_text(message)}" for message in past)
    messages = initial_messages(NOTE_TAKER, "", (), PAST.format(turns=turns))
    reply = yield Ask(messages, purpose="compressor")
    return (yield from read_compressed(reply, before=count_characters(past)))


def count_characters(messages: Sequence[Message]) -> int:
    return sum(len(message_text(message)) for message in messages)


def message_text(message: Message) -> str:
    """Return a message's content, followed by its tool calls."""
    text = str(message.get("content") or "")
    for call in message.get("tool_calls") or []:
        text += f"{call['function']['name']}({call['function']['arguments']})"
    return text
