"""Somebody's agent, on the openai package. Its tool writes a line to ran.txt each time it runs."""

import json
import os
import sys
import time
from pathlib import Path

from openai import OpenAI

PARAMETERS = {"type": "object", "properties": {"amount": {"type": "integer"}}}
TOOLS = [{"type": "function", "function": {"name": "pay", "parameters": PARAMETERS}}]
sys.tracebacklimit = 0  # so that any traceback is agentkit's
Path("pid.txt").write_text(str(os.getpid()), "utf-8")
client = OpenAI(timeout=float(os.environ.get("PATIENCE", 60)), max_retries=8)
messages = [{"role": "user", "content": os.environ.get("TASK", "Pay the bill.")}]
while True:
    reply = client.chat.completions.create(model="m", messages=messages, tools=TOOLS)
    messages.append(message := reply.choices[0].message)
    if not message.tool_calls:
        break
    for call in message.tool_calls:
        amount = json.loads(call.function.arguments)["amount"]
        with Path("ran.txt").open("a", encoding="utf-8") as ran:
            print(amount, file=ran)
        result = f"paid {amount}" + (f" at {time.time()}" if "CLOCK" in os.environ else "")
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
print(message.content)
sys.exit(int(os.environ.get("STATUS", 0)))
