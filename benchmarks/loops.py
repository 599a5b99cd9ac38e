"""The same tool loop in each kit.

`python loops.py KIT URL STEPS` runs a bare loop and the kit's in turn, and prints the seconds of
a step for each pair of runs, as JSON.
"""

import gc
import json
import sys
import time
from collections.abc import Callable
from typing import Any

from scripted_endpoint import ANSWER

TASK = "Keep adding."
Loop = Callable[[], object]  # runs the task once, and returns the answer
calls_made = 0


def add(a: int, b: int) -> str:
    """Add two numbers.

    Args:
        a: The first
        b: The second
    """
    global calls_made
    calls_made += 1
    return f"sum={a + b}"


def bare_openai(url: str, steps: int) -> Loop:
    from openai import OpenAI

    client = OpenAI(base_url=url, api_key="none")
    schema = {"type": "object", "properties": {name: {"type": "integer"} for name in "ab"}}
    tools: Any = [{"type": "function", "function": {"name": "add", "parameters": schema}}]

    def loop() -> object:
        messages: Any = [{"role": "user", "content": TASK}]
        while True:
            reply = client.chat.completions.create(model=str(steps), messages=messages, tools=tools)
            message: Any = reply.choices[0].message
            if not message.tool_calls:
                return message.content
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                result = add(**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    return loop


def agentkit(url: str, steps: int) -> Loop:
    from agentkit import Run, tool
    from agentkit.models import Remote

    model = Remote(str(steps), url)
    tools = [tool(add)]
    return lambda: Run("function_calling", TASK, tools, model, max_steps=steps + 1).finish().answer


def smolagents(url: str, steps: int) -> Loop:
    from smolagents import OpenAIModel, ToolCallingAgent, tool

    model = OpenAIModel(str(steps), api_base=url, api_key="none")
    agent = ToolCallingAgent([tool(add)], model, max_steps=steps + 1, verbosity_level=-1)
    return lambda: agent.run(TASK)


def langchain(url: str, steps: int) -> Loop:
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent = create_agent(ChatOpenAI(model=str(steps), base_url=url, api_key="none"), [add])
    start = {"messages": [("user", TASK)]}
    limit = {"recursion_limit": 3 * steps}
    return lambda: agent.invoke(start, limit)["messages"][-1].content


def pydantic_ai(url: str, steps: int) -> Loop:
    from pydantic_ai import Agent, UsageLimits
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel(str(steps), provider=OpenAIProvider(base_url=url, api_key="none"))
    agent = Agent(model, tools=[add])
    limits = UsageLimits(request_limit=None)
    return lambda: agent.run_sync(TASK, usage_limits=limits).output


KITS = {kit.__name__: kit for kit in (bare_openai, agentkit, smolagents, langchain, pydantic_ai)}


def seconds_per_step(loop: Loop, steps: int) -> float:
    gc.collect()  # so that no run pays for the garbage of the one before
    before = calls_made
    start_time = time.perf_counter()
    answer = loop()
    seconds = time.perf_counter() - start_time
    if (answer, calls_made - before) != (ANSWER, steps):
        sys.exit(f"The loop went wrong: {calls_made - before} calls, and then {answer!r}.")
    return seconds / steps


if __name__ == "__main__":
    kit, url, steps = sys.argv[1], sys.argv[2], int(sys.argv[3])
    loops = [bare_openai(url, steps), KITS[kit](url, steps)]
    runs = 6 if steps <= 20 else 2
    pairs = [[seconds_per_step(loop, steps) for loop in loops] for _ in range(runs)]
    print(json.dumps(pairs[1:]))  # the first pair warms up
