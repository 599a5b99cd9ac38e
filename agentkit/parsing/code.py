"""Find the Python in a reply: between <code> tags, or in a fence."""

import re
import textwrap
from typing import NamedTuple

from agentkit.parsing.near_json import Unreadable

CODE_FORMAT = """\
Thought: what you will do
<code>
Python code
</code>"""
# A stop word may have taken the closing tag.
_TAGGED = re.compile(
    r"(?:^[ \t]*<code>|<code>(?=[^\n]*\Z|[ \t]*\n))(.*?)(?:</code>|\Z)", re.S | re.M
)
_FENCED = re.compile(
    r"```(?:py\w*|tool_code)?[ \t]*\n(.*?)(?:^[ \t]*```|```\s*\Z|\Z)", re.S | re.M | re.I
)
_INLINE = re.compile(r"<code>(.*?)(?:</code>|\Z)", re.S)


class Script(NamedTuple):
    thought: str
    code: str

    @property
    def text(self) -> str:
        """In the standard form, which is what goes into the history."""
        return f"Thought: {self.thought}\n" * bool(self.thought) + f"<code>\n{self.code}\n</code>"


def parse_script(text: str, cut_off: bool = False) -> tuple[Script, list[str]]:
    """The first block of code, and the repairs that it took."""
    text = text.replace("\r\n", "\n")
    blocks = [found for found in (_TAGGED.search(text), _FENCED.search(text)) if found]
    block = min(blocks, key=lambda found: found.start(), default=_INLINE.search(text))
    if not block or not block[1].strip():
        raise Unreadable("Your reply has no code. To answer, call final_answer(value) in code.")
    if cut_off and block.end(1) == len(text):  # half a script may well run, and do the wrong thing
        raise Unreadable("Your code was cut off. Write less at a time.")
    fenced = _FENCED.match(block[1].strip())
    code = textwrap.dedent(fenced[1] if fenced else block[1]).strip()
    thought = re.sub(r"(?i)^\s*Thought:|Code:\s*\Z", "", text[: block.start()]).strip()
    tail = text[block.end() :].strip()
    repairs = [f"Discarded what the model wrote after its first code:\n{tail}"] * bool(tail)
    return Script(thought, code), repairs
