"""CodeAct: the model's action is a Python script, in which the tools are functions."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import (
    Answer,
    Ask,
    Call,
    Message,
    Note,
    Notice,
    Observation,
    Phrase,
    Steps,
    Thought,
    Tool,
    assistant,
    user,
)
from agentkit.parsing.code import CODE_FORMAT
from agentkit.parsing.reading import read_script
from agentkit.patterns.parts.conversation import initial_messages
from agentkit.patterns.parts.summarize import summarize
from agentkit.tools.interpreter import Ended, Interpreter

PROMPT = """\
Solve the task by writing Python. Each reply is one short Thought and one script:

{code_format}

You then see what it printed, and its variables are kept. Call final_answer(value) to finish. \
Take facts from the functions, not from memory. If a function gives text, print it and read it \
before you go on. You may import math, re, json, itertools and collections.

Two examples, whose functions you may not have:

Task: What is the sum of the squares from 1 to 50?
Thought: A loop does it.
<code>
final_answer(sum(n * n for n in range(1, 51)))
</code>

Task: What do 5 copies of Salt Road cost?
Thought: I need the price first.
<code>
print(search("Salt Road price"))
</code>
Observation: Salt Road costs 8 euros.
Thought: One costs 8 euros.
<code>
final_answer(f"{{5 * 8}} euros")
</code>

Your functions, which exist already, so call them and do not define them:
{functions}"""
STOP = ["</code>", "\nObservation:"]
NO_OUTPUT = Phrase("It ran, and printed nothing. Print what you need, or call final_answer(value).")


@dataclass
class Code(Note):
    text: str


def code_act(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """The model writes Python, which runs in the sandbox and may call the tools."""
    python = Interpreter(tools)
    prompt = PROMPT.format(code_format=CODE_FORMAT, functions=python.functions())
    messages = initial_messages(prompt, system_prompt, history, task)
    start = len(messages)
    for _ in range(max_steps):
        reply = yield Ask(messages, stop=STOP)
        script = yield from read_script(reply)
        if script is None:
            text = reply.text or Phrase("The model's reply was empty.")
            return Answer(text, "bad_format", reply=reply)
        yield Thought(script.thought)
        yield Code(script.code)
        ended = yield from run_code(python, script.code)
        if ended.answer is not None:
            return Notice(ended.answer, by=Phrase("the model's code"))
        output = ended.shown or NO_OUTPUT
        observation = yield Observation(output, error=ended.error, by=Phrase("the sandbox"))
        messages += [assistant(script.text), user(f"Observation: {observation.text}")]

    done = [message["content"] for message in messages[start:]]
    reason = Phrase("The limit of {limit} steps was reached.", limit=max_steps)
    summary = yield from summarize(task, "unfinished", done, [], reason, system_prompt, history)
    return Answer(summary, "max_steps")


def run_code(python: Interpreter, code: str) -> Steps[Ended]:
    """Run a script. It pauses at each tool call, which is logged and gated like any other call."""
    step = python.start(code)
    while isinstance(step, Call):
        result = yield step
        step = python.resume(result)
    return step
