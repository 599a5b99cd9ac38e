"""Measure the local model's memory and speed. This ends any local server that is running."""

import time

import httpx2
import psutil

from agentkit import Ask, system, user
from agentkit.models import Local
from agentkit.models.local.server import serve, stop
from agentkit.patterns.react import react_prompt
from agentkit.settings import Settings
from agentkit.toolsets import lesson_tools

model = Local()
home = Settings().home
tools = lesson_tools()
path = model.weights.fetch()
stop(home)
start_time = time.perf_counter()
server = serve(path, home)
print(f"{model.weights.label}: {path.stat().st_size / 1e9:.1f} GB on disk")
print(f"Starting: {time.perf_counter() - start_time:.0f} s")

request = Ask([system(react_prompt(tools)), user("How long is the River Olm?")], actions=tools)
reply = httpx2.post(
    f"{server.base_url}/chat/completions",
    json=model.body_for(request) | {"stream": False},
    headers={"Authorization": f"Bearer {server.api_key}"},
    trust_env=False,
    timeout=600,
)
timings = reply.json()["timings"]
print(
    f"Read {timings['prompt_n']} tokens at {timings['prompt_per_second']:.0f}/s, "
    f"wrote at {timings['predicted_per_second']:.1f}/s"
)

processes = psutil.process_iter(["cmdline"])
daemon = next(
    process for process in processes if str(path.resolve()) in (process.info["cmdline"] or [])
)
print(f"Resident memory: {daemon.memory_info().rss / 1e9:.1f} GB")
