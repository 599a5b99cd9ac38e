"""The parser for a ReAct reply, which has a Thought and then an Action."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from agentkit.core import Call, Json, Phrase, Tool
from agentkit.parsing.actions import Action, find_tool, parse_action
from agentkit.parsing.arguments import as_answer, as_arguments
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.labels import find_labels, first_label, split_at_next_label, without_stop_word
from agentkit.parsing.reasoning import split_reasoning

STEP_FORMAT = """\
To use a tool, reply:
Thought: what you know and what you need next
Action: {"type":"tool","name":"tool_name","args":{"parameter":"value"}}

To give the final answer, reply:
Thought: why you can answer now
Action: {"type":"finish","answer":"your answer"}"""

_UNLABELLED_ACTION = re.compile(r"^[ \t`]*(?:json\s*)?(?:\{|([\w.]+)[\[(])", re.MULTILINE)
_NO_ACTION = re.compile(r"\s*(None|N/A)\W*?\n")  # "Action: None" often precedes a final answer
_STANDARD_LAYOUT = re.compile(r"(Thought:.*\n)?Action: ?\{.*", re.DOTALL)


@dataclass(frozen=True)
class Step:
    """One ReAct reply: a thought, and then either a tool call or the final answer."""

    thought: str
    tool: str = ""
    args: Json = field(default_factory=dict)
    answer: str | None = None
    repairs: list[str] = field(default_factory=list)
    # The names of the tools that the model could choose from, if they are known.
    offered: list[str] | None = field(default=None, repr=False, compare=False)

    @property
    def is_finish(self) -> bool:
        return self.answer is not None

    @property
    def call(self) -> Call:
        """The tool call to yield. The runner refuses it if the model was not offered that tool."""
        return Call(self.tool, self.args, offered=self.offered)

    @property
    def text(self) -> str:
        """The step in the standard form, which is what goes into the history."""
        action: Json
        if self.is_finish:
            action = {"type": "finish", "answer": self.answer}
        else:
            action = {"type": "tool", "name": self.tool, "args": self.args}
        line = f"Action: {json.dumps(action, ensure_ascii=False, separators=(',', ':'))}"
        return f"Thought: {self.thought}\n{line}" if self.thought else line


def parse_step(text: str, tools: Sequence[Tool | Json] = (), cut_off: bool = False) -> Step:
    """Read the first action in a reply, or raise Unreadable.

    `cut_off` says that the reply reached the token limit, so its last words may be incomplete.
    """
    specs = [tool.spec if isinstance(tool, Tool) else tool for tool in tools]
    _, text = split_reasoning(text.replace("\r\n", "\n"))
    text = without_stop_word(text).strip()
    before, action = _first_action(text, specs, cut_off)
    thought = _last_thought(before) or action.thought
    repairs = _list_repairs(text, action)
    if action.is_finish(specs):
        return Step(thought, answer=as_answer(action.argument), repairs=repairs)

    tool = find_tool(action.name, specs)
    name = tool["name"] if tool else action.name
    if name != action.name:
        repairs.append(
            Phrase("Took {written} to mean the tool {name}.", written=action.name, name=name)
        )
    offered = [spec["name"] for spec in specs] if specs else None
    args = as_arguments(action.argument, tool)
    return Step(thought, name, args, repairs=repairs, offered=offered)


def begins_as_a_step(text: str) -> bool:
    """Say whether a reply is in ReAct's form, and not prose that only mentions "Action" or JSON."""
    label = first_label(text.strip())
    if label and label.start == 0:
        return True
    return bool(re.match(r'\s*\{\s*"type": ?"finish"', text))


def _first_action(text: str, tools: list[Json], cut_off: bool) -> tuple[str, Action]:
    """Return the text before the first action, and that action."""
    # Try the labels that begin a line before those inside a sentence.
    for label in sorted(find_labels(text), key=lambda label: not label.begins_line):
        before = text[: label.start]
        after = text[label.end :]
        if label.name == "action" and not _NO_ACTION.match(after):
            return before, parse_action(after, cut_off)
        if label.name == "answer":
            answer, rest = split_at_next_label(after)
            repair = Phrase("Took Final Answer as the finish action.")
            return before, Action("", answer, rest, [repair])
    # Without a label, accept a line that begins with JSON or with the name of a tool.
    for match in _UNLABELLED_ACTION.finditer(text):
        name = match[1]
        if not name or name.lower() == "finish" or find_tool(name, tools):
            start = match.start(1) if name else match.end() - 1
            return text[: match.start()], parse_action(text[start:], cut_off)
    if not text:
        raise Unreadable(Phrase("Your reply was empty."))
    raise Unreadable(Phrase("Your reply has no Action."))


def _last_thought(text: str) -> str:
    """Return the thought in the text that comes before an action."""
    labels = list(find_labels(text))
    if labels and labels[-1].name == "observation":
        raise Unreadable(Phrase("You wrote an Observation yourself. Only a tool can give one."))
    thoughts = [label for label in labels if label.name == "thought"]
    thought = text[thoughts[-1].end :] if thoughts else text
    return re.sub(r"```\w{0,12}\Z", "", thought.strip()).strip()  # the action's opening fence


def _list_repairs(text: str, action: Action) -> list[str]:
    repairs = list(action.repairs)
    if not repairs and not _STANDARD_LAYOUT.fullmatch(text):
        repairs.append(Phrase("Read a reply that was not in the standard layout."))
    if tail := action.rest.strip("`*\n\t ."):
        repairs.append(
            Phrase("Discarded what the model wrote after its first action:\n{text}", text=tail)
        )
    return repairs
