"""Somebody's agent, on Anthropic's tool runner. Its tool writes to ran.txt each time it runs."""

import os
from pathlib import Path

from anthropic import Anthropic, beta_tool


@beta_tool
def pay(amount: int) -> str:
    """Pay a bill."""
    with Path("ran.txt").open("a", encoding="utf-8") as ran:
        print(amount, file=ran)
    return f"paid {amount}"


Path("environment.txt").write_text(ascii(dict(os.environ)), "utf-8")
messages = [{"role": "user", "content": "Pay the bill."}]
runner = Anthropic().beta.messages.tool_runner(
    model="m", max_tokens=99, messages=messages, tools=[pay], stream=True
)
print(runner.until_done().content[0].text)
