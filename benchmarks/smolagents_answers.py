"""Run by local_model.py in the peers' Python: smolagents' CodeAgent on the same local server."""

import json
import sys
import time

from smolagents import CodeAgent, OpenAIModel

job = json.load(sys.stdin)  # the server's key stays off the command line
model = OpenAIModel("local", job["url"], job["key"], temperature=0, max_tokens=200)
for question in job["questions"]:
    began = time.perf_counter()
    try:
        answer = str(CodeAgent([], model, max_steps=3, verbosity_level=-1).run(question))
    except Exception as error:
        answer = f"({type(error).__name__})"
    print(json.dumps([answer, time.perf_counter() - began]), flush=True)
