"""The parser for a reply with Python in it, between <code> tags or in a Markdown fence."""

import re
import textwrap
from typing import NamedTuple

from agentkit.core import Phrase
from agentkit.parsing.errors import Unreadable

CODE_FORMAT = """\
Thought: what you will do
<code>
Python code
</code>"""
# The closing tag is optional, because a stop word may have removed it.
_BLOCK = re.compile(
    r"<code>[ \t]*\n(?P<tagged>.*?)(?:</code>[ \t]*$|\Z)"
    r"|^[ \t]*<code>(?P<on_its_line>.*?)(?:</code>|\Z)"
    r"|<code>(?P<inline>.*?)(?:</code>|\Z)"
    r"|(?P<fence>`{3,})(?P<language>[\w+-]*)[ \t]*\n"
    r"(?P<fenced>.*?)(?:^[ \t]*(?P=fence)|(?P=fence)\s*\Z|\Z)"
    r"|(?P<observation>^Observation:)",
    re.DOTALL | re.MULTILINE,
)
_PYTHON = re.compile(r"|i?py\w*|tool_code", re.IGNORECASE)  # a fence may also name no language
_ONLY_A_FENCE = re.compile(r"\s*```\w*[ \t]*\n((?:(?!\n[ \t]*```).)*?)(?:\s*```)?\s*", re.DOTALL)


class Script(NamedTuple):
    thought: str
    code: str

    @property
    def text(self) -> str:
        """The script in the standard form, which is what goes into the history."""
        block = f"<code>\n{self.code}\n</code>"
        return f"Thought: {self.thought}\n{block}" if self.thought else block


def parse_script(text: str, cut_off: bool = False) -> tuple[Script, list[str]]:
    """Return the reply's one script and the repairs that were made, or raise Unreadable."""
    text = text.replace("\r\n", "\n")
    blocks = _possible_scripts(text)
    if len(blocks) > 1:
        raise Unreadable(
            Phrase(
                "Your reply has several blocks of code, so none was run. Send exactly one script."
            )
        )
    if not blocks or not _code_in(blocks[0]).strip():
        raise Unreadable(
            Phrase("Your reply has no code. To answer, call final_answer(value) in code.")
        )
    block = blocks[0]
    code = _code_in(block)
    if cut_off and text.endswith(code):  # half a script may well run, and do the wrong thing
        raise Unreadable(Phrase("Your code was cut off. Write less at a time."))
    if fenced := _ONLY_A_FENCE.fullmatch(code):
        code = fenced[1]
    thought = re.sub(r"(?i)^\s*Thought:|Code:\s*\Z", "", text[: block.start()]).strip()
    repairs: list[str] = []
    if tail := text[block.end() :].strip():
        repairs.append(
            Phrase("Discarded what the model wrote after its first code:\n{text}", text=tail)
        )
    return Script(thought, textwrap.dedent(code).strip()), repairs


def _code_in(block: re.Match[str]) -> str:
    """Return a block's code, which is the last group in each alternative of `_BLOCK`."""
    return block[str(block.lastgroup)]


def _possible_scripts(text: str) -> list[re.Match[str]]:
    """Find the blocks that the model may have meant to run."""
    tagged: list[re.Match[str]] = []
    fenced: list[re.Match[str]] = []
    inline: list[re.Match[str]] = []
    for block in _BLOCK.finditer(text):
        if block.lastgroup == "observation":
            if tagged or fenced:  # the later code depends on a result that the model made up
                break
        elif block.lastgroup == "inline":
            inline.append(block)
        elif block.lastgroup != "fenced":
            tagged.append(block)
        elif _PYTHON.fullmatch(block["language"]):
            fenced.append(block)
    # The prompt asks for tags, so a fence beside them only quotes something. Tags in the middle
    # of a sentence usually just mark a name, so they count only if there is nothing else.
    at_the_end = [block for block in inline if not text[block.end() :].strip()]
    return tagged or (fenced + at_the_end) or inline
