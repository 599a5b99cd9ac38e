"""Measure what a call costs through `agentkit watch`, and how its memory grows."""

import gc
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path
from statistics import median

from openai import OpenAI

from agentkit import watching
from agentkit.models import Remote

PARAMETERS = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}
TOOLS = [{"type": "function", "function": {"name": "add", "parameters": PARAMETERS}}]


def loop(url: str, key: str, steps: int) -> list[float]:
    """Run a tool loop of this many steps, and return the seconds that each call took."""
    client = OpenAI(base_url=url, api_key=key)
    seconds = []
    messages: list = [{"role": "user", "content": "Add."}]
    while True:
        start_time = time.perf_counter()
        reply = client.chat.completions.create(model=str(steps), messages=messages, tools=TOOLS)
        seconds.append(time.perf_counter() - start_time)
        if not (calls := reply.choices[0].message.tool_calls):
            return seconds
        messages.append(reply.choices[0].message.model_dump(exclude_none=True))
        messages.append(
            {"role": "tool", "tool_call_id": calls[0].id, "content": "sum=" + "1" * 200}
        )


def compare(url: str) -> None:
    for steps, runs in ((20, 10), (100, 3)):
        direct, watched = [], []
        for _ in range(runs):
            direct += loop(url, "none", steps)
            with watching(Remote(str(steps), url)) as watcher:
                watched += loop(watcher.base_url, watcher.api_key, steps)
        alone, through = 1000 * median(direct), 1000 * median(watched)
        print(f"{steps} steps: {alone:.1f} ms direct, {through:.1f} ms through us")
    for steps in (50, 100, 200):
        tracemalloc.start()
        with watching(Remote(str(steps), url)) as watcher:
            loop(watcher.base_url, watcher.api_key, steps)
            gc.collect()
            held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        saved = len(watcher.run.to_saved().to_text())
        print(f"{steps} steps: {held / 1000:,.0f} kB held, for a log of {saved / 1000:,.0f} kB")


if __name__ == "__main__":
    command = [sys.executable, Path(__file__).with_name("scripted_endpoint.py")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as endpoint:
        try:
            compare(endpoint.stdout.readline().strip())
        finally:
            endpoint.kill()
