"""The summarizer writes the best answer that the work so far allows. Any pattern can use it."""

from collections.abc import Sequence

from agentkit.core import Ask, Message, Phrase, Steps
from agentkit.parsing import read_prose
from agentkit.patterns.parts.conversation import bullets, initial_messages

PROMPT = """\
You write the answer to a task from a report of the work done on it. Invent no results. \
If the task is unfinished, say what is known and what is still missing. Be brief, and \
write in the language of the task."""

REPORT = """\
Status: {status}
Reason: {reason}
Work done:
{done}
Work left:
{left}

Now answer the task: {task}"""


def summarize(
    task: str,
    status: str,
    work_done: Sequence[object],
    work_left: Sequence[object],
    reason: str,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[str]:
    """Ask the model to answer the task from a report. `reason` says why the work ended."""
    done = bullets(work_done)
    report = REPORT.format(
        task=task, status=status, reason=reason, done=done, left=bullets(work_left)
    )
    messages = initial_messages(PROMPT, system_prompt, history, report)
    reply = yield Ask(messages, purpose="summarizer")
    return read_prose(reply) or Phrase(
        "{reason} The model gave no summary. Work done:\n{done}", reason=reason, done=done
    )
