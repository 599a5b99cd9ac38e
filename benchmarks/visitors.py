"""Students who step recorded runs every two seconds, on a real class server on loopback."""

import asyncio
import os
import random
import secrets
import socket
import statistics
import subprocess
import sys
import time
from itertools import count
from typing import Any

import httpx2
import psutil
from tabulate import tabulate

from agentkit.run.examples import EXAMPLES

PAUSE_SECONDS, STEPS, GRACE_SECONDS = 2.0, 15, 2
LENGTHS = {
    example.task + example.pattern: len(example.start().finish().events) for example in EXAMPLES
}
TLS = httpx2.create_ssl_context()  # made once, or it would be most of the client's work


class Student:
    """Does what page.js does: presses go in order, and one request waits for changes."""

    def __init__(self, url: str, number: int) -> None:
        self.http = httpx2.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=TLS)
        self.tab, self.presses = {"tab": secrets.token_hex(16)}, count(1)
        self.example, self.marker = EXAMPLES[number % len(EXAMPLES)], f"marker-{number}-end"
        self.watching: dict[str, Any] = {}
        self.screen: dict[str, str] = {}
        self.times: list[float] = []
        self.sizes: list[int] = []

    async def press(self, action: str, *values: object) -> None:
        body = {"load": "1", "number": next(self.presses), "action": action, "values": values}
        (await self.http.post("/ak/press", params=self.tab, json=body)).raise_for_status()

    async def until(self, text: str) -> None:
        while not any(text in part for part in self.screen.values()):
            response = await self.http.post("/ak/watch", params=self.tab, json=self.watching)
            reply = response.raise_for_status().json()
            self.watching = {"version": reply["version"], "seen": reply["seen"]}
            self.screen |= {number: str(part) for number, part in reply["changed"].items()}
            self.sizes.append(response.num_bytes_downloaded)

    async def join(self, code: str) -> None:
        await self.http.get(f"/?code={code}")
        await self.press("work_alone")
        await self.press("pick_pattern", self.example.pattern)
        await self.press("pick_example", self.example.task)
        await self.press("type", "address", self.marker)
        await self.until(self.marker)

    async def step(self, steps: int) -> None:
        await asyncio.sleep(random.uniform(0, PAUSE_SECONDS))
        length = LENGTHS[self.example.task + self.example.pattern]
        for step in range(steps):
            if step and not step % length:
                await asyncio.gather(self.until("ak-welcome"), self.press("reset"))
            began = time.perf_counter()
            drawn = self.until(f"· {step % length + 1} event")
            await asyncio.wait_for(asyncio.gather(drawn, self.press("step")), 60)
            self.times.append(time.perf_counter() - began)
            await asyncio.sleep(max(0, PAUSE_SECONDS - self.times[-1]))

    async def leave(self) -> bool:
        """Whether anybody else's marker or task is on a fresh draw of this student's page."""
        self.watching, self.screen = {}, {}
        await self.until(self.marker)
        trace = next(part for part in self.screen.values() if "ak-trace" in part)
        crossed = str(self.screen).count("marker-") != 1 or self.example.task not in trace
        await self.http.post("/ak/leave", params=self.tab)
        await self.http.aclose()
        return crossed


async def lesson(
    url: str, code: str, size: int, steps: int, server: psutil.Process
) -> dict[str, Any]:
    students = [Student(url, number) for number in range(size)]
    for student in students:
        await student.join(code)
    ends = await asyncio.gather(*(each.step(steps) for each in students), return_exceptions=True)
    during = server.memory_info().rss
    crossed = [await student.leave() for student in students]
    await asyncio.sleep(GRACE_SECONDS * 2.5)
    times = [seconds for student in students for seconds in student.times]
    return {
        "Visitors": size,
        "Steps": len(times),
        "Median": f"{statistics.median(times) * 1e3:.0f} ms",
        "p95": f"{statistics.quantiles(times, n=20, method='inclusive')[-1] * 1e3:.0f} ms",
        "A reply": f"{statistics.median(n for each in students for n in each.sizes) / 1e3:.1f} kB",
        "Errors": sum(end is not None for end in ends),
        "Crossed": sum(crossed),
        "Memory": f"{during / 1e6:.0f} MB",
        "After": f"{server.memory_info().rss / 1e6:.0f} MB",
    }


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "agentkit", "app", "--class", "--no-browser", f"--port={port}"]
    environment = os.environ | {"AGENTKIT_VISIT_SECONDS": str(GRACE_SECONDS)}
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            url, code = f"http://127.0.0.1:{port}", server.stdout.readline().split()[-1]
            asyncio.run(lesson(url, code, len(EXAMPLES), 8, server))  # to warm up
            print(f"Before: {server.memory_info().rss / 1e6:.0f} MB")
            sizes = [(1, 2 * STEPS), (30, STEPS), (100, STEPS), (100, STEPS)]
            rows = [asyncio.run(lesson(url, code, size, steps, server)) for size, steps in sizes]
        finally:
            server.kill()
    print(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main()
