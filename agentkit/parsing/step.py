"""The one parser of the ReAct text protocol: a Thought, then an Action."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agentkit.core import Call, Json, Tool
from agentkit.parsing.actions import Action, find_tool, parse_action
from agentkit.parsing.arguments import as_answer, as_arguments
from agentkit.parsing.labels import find_labels, split_at_next_label, without_stop_word
from agentkit.parsing.lenient_json import Unreadable
from agentkit.parsing.reasoning import split_reasoning

STEP_FORMAT = """\
To use a tool, reply:
Thought: what you know and what you need next
Action: {"type":"tool","name":"tool_name","args":{"parameter":"value"}}

To give the final answer, reply:
Thought: why you can answer now
Action: {"type":"finish","answer":"your answer"}"""

_UNLABELLED_ACTION = re.compile(r"^[ \t`]*(?:json\s*)?(?:\{|([\w.]+)[\[(])", re.MULTILINE)
_STANDARD_LABELS = re.compile(r"(Thought:.*\n)?Action: ?\{.*", re.DOTALL)


@dataclass(frozen=True)
class Step:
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
        action: Json = {"type": "tool", "name": self.tool, "args": self.args}
        if self.is_finish:
            action = {"type": "finish", "answer": self.answer}
        line = f"Action: {json.dumps(action, ensure_ascii=False, separators=(',', ':'))}"
        return f"Thought: {self.thought}\n{line}" if self.thought else line


def parse_step(text: str, tools: Sequence[Tool | Json] = (), cut_off: bool = False) -> Step:
    """Read the first action in a reply, or raise Unreadable."""
    specs = [tool.spec if isinstance(tool, Tool) else tool for tool in tools]
    text = without_stop_word(split_reasoning(text.replace("\r\n", "\n"))[1]).strip()
    before, action = _first_action(text, specs, cut_off)
    repairs = action.repairs
    if not repairs and not _STANDARD_LABELS.fullmatch(text):
        repairs = ["Read a reply that was not in the standard layout."]
    if tail := action.rest.strip("`*\n\t ."):
        repairs = [*repairs, f"Discarded what the model wrote after its first action:\n{tail}"]
    offered = [spec["name"] for spec in specs] if specs else None
    step = Step(_last_thought(before) or action.thought, repairs=repairs, offered=offered)
    if action.is_finish(specs):
        return replace(step, answer=as_answer(action.argument))
    tool = find_tool(action.name, specs)
    name = tool["name"] if tool else action.name
    if name != action.name:
        repairs = [*repairs, f"Took {action.name} to mean the tool {name}."]
    return replace(step, tool=name, args=as_arguments(action.argument, tool), repairs=repairs)


def _first_action(text: str, tools: list[Json], cut_off: bool) -> tuple[str, Action]:
    """Return what stands before the first action, and the action."""
    # A label that begins a line counts for more than one inside a sentence.
    for label in sorted(find_labels(text), key=lambda label: not label.begins_line):
        before, after = text[: label.start], text[label.end :]
        if label.name == "action" and not re.match(r"\s*(None|N/A)\W*?\n", after):
            return before, parse_action(after, cut_off)
        if label.name == "answer":
            answer, rest = split_at_next_label(after)
            return before, Action("", answer, rest, ["Took Final Answer as the finish action."])
    for match in _UNLABELLED_ACTION.finditer(text):
        name = match[1]
        if not name or name.lower() == "finish" or find_tool(name, tools):
            start = match.start(1) if name else match.end() - 1
            return text[: match.start()], parse_action(text[start:], cut_off)
    raise Unreadable("Your reply has no Action." if text else "Your reply was empty.")


def _last_thought(text: str) -> str:
    labels = list(find_labels(text))
    if labels and labels[-1].name == "observation":
        raise Unreadable("You wrote an Observation yourself. Only a tool can give one.")
    thoughts = [label for label in labels if label.name == "thought"]
    thought = text[thoughts[-1].end :] if thoughts else text
    return re.sub(r"```\w{0,12}\Z", "", thought.strip()).strip()


def begins_as_a_step(text: str) -> bool:
    """As against prose that merely has the word "Action" or some JSON in it."""
    label = next(find_labels(text.strip()), None)
    return bool(label and label.start == 0) or bool(re.match(r'\s*\{\s*"type": ?"finish"', text))
