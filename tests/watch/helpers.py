import sys
from pathlib import Path

from agentkit import Call

AGENT = [sys.executable, str(Path(__file__).with_name("agent.py"))]


def pays(messages):
    last = messages[-1]
    return f"It says {last['content']}" if last["role"] == "tool" else Call("pay", {"amount": 5})


def ran():
    return Path("ran.txt").read_text("utf-8").split() if Path("ran.txt").exists() else []
