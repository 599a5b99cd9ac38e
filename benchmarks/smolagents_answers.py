"""Run one of smolagents' agents on one question. local_model.py starts this in the peers' Python.

The job arrives on standard input, so that the server's key stays off the command line. Each tool
call goes out as a line on standard output, so that both kits use the very same tools.
"""

import json
import sys
import time
from contextlib import redirect_stdout

import smolagents

job = json.loads(sys.stdin.readline())
pipe = sys.stdout  # the agent's own output is redirected below


def tool_from(spec: dict) -> smolagents.Tool:
    schema = spec["parameters"]

    class Borrowed(smolagents.Tool):
        name, description, output_type = spec["name"], spec["description"], "string"
        skip_forward_signature_validation = True
        inputs = {  # noqa: RUF012
            key: {"description": "", **about, "nullable": key not in schema.get("required", [])}
            for key, about in schema["properties"].items()
        }

        def forward(self, *values: object, **named: object) -> str:
            args = dict(zip(self.inputs, values, strict=False)) | named
            print(json.dumps({"tool": self.name, "args": args}), file=pipe, flush=True)
            return json.loads(sys.stdin.readline())

    return Borrowed()


model = smolagents.OpenAIModel("local", job["url"], job["key"], **job["options"])
tools = [tool_from(spec) for spec in job["tools"]]
agent = getattr(smolagents, job["agent"])(
    tools, model, max_steps=job["max_steps"], verbosity_level=-1
)
start_time = time.perf_counter()
try:
    with redirect_stdout(sys.stderr):
        answer = str(agent.run(job["question"]))
except Exception as error:
    answer = f"({type(error).__name__})"
print(json.dumps({"answer": answer, "seconds": time.perf_counter() - start_time}), flush=True)
