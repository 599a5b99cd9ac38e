"""Time a real class server on loopback, while students step their own runs or follow and vote."""

import asyncio
import csv
import os
import random
import re
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import httpx2
import psutil
from tabulate import tabulate

from agentkit.patterns.about import about_of
from agentkit.run import examples
from agentkit.views.markup import escape

PAUSE_SECONDS = 2.0  # between one person's presses
STEPS = 15
GRACE_SECONDS = 2  # how long the server keeps a visit after its tab has closed
VOTING_SECONDS = 5  # the votes are spread over this time
EXAMPLES = [example for example in examples.EXAMPLES if not about_of(example.pattern).runs_code]
LENGTHS = {
    example.task + example.pattern: len(example.start().finish().events) for example in EXAMPLES
}
TLS = httpx2.create_ssl_context()  # made once, or it would be most of the client's work
LIMITS = httpx2.Limits(keepalive_expiry=4)  # the server closes an idle connection after 5 s


class Student:
    """A client that, like page.js, sends presses in order and keeps one request waiting."""

    def __init__(self, url: str, number: int) -> None:
        self.http = httpx2.AsyncClient(
            base_url=url, trust_env=False, timeout=60, verify=TLS, limits=LIMITS
        )
        self.tab = {"tab": secrets.token_hex(16)}
        self.presses = count(1)
        self.example = EXAMPLES[number % len(EXAMPLES)]
        self.marker = f"marker-{number}-end"  # no other student must ever see this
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
        await self.http.get("/", params={"code": code, "name": self.marker})
        await self.until("ak-")

    async def work_alone(self) -> None:
        await self.press("work_alone")
        await self.press("pick_pattern", self.example.pattern)
        await self.press("pick_example", self.example.task)
        await self.press("type", "task", self.marker)
        await self.press("pick_example", self.example.task)  # the marker stays in the list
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
        """Close the tab, and say whether its page showed anybody else's marker or task."""
        self.watching = {}
        self.screen = {}
        await self.until(self.marker)
        trace = next(part for part in self.screen.values() if "ak-trace" in part)
        markers = set(re.findall(r"marker-\d+-end", str(self.screen)))
        crossed = markers != {self.marker} or escape(self.example.task) not in trace
        await self.http.post("/ak/leave", params=self.tab)
        await self.http.aclose()
        return crossed


def spread(times: list[float]) -> dict[str, str]:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return {"Median": f"{statistics.median(times) * 1e3:.0f} ms", "p95": f"{p95 * 1e3:.0f} ms"}


async def votes(url: str, code: str, teachers_link: str, size: int) -> list[dict[str, Any]]:
    """Time a poll before each event of an example: the question, votes, tally and event."""
    teacher = Student(url, 0)
    students = [Student(url, number) for number in range(size)]
    await teacher.http.get(teachers_link)
    for student in students:
        await student.join(code)
    times: dict[str, list[float]] = defaultdict(list)

    async def seen_at(student: Student, text: str) -> float:
        await asyncio.wait_for(student.until(text), 60)
        return time.perf_counter()

    async def for_all(what: str, action: str, text: str) -> None:
        for student in students:
            student.screen = {}
        seen = asyncio.gather(*(seen_at(student, text) for student in students))
        await asyncio.sleep(PAUSE_SECONDS)
        began = time.perf_counter()
        await teacher.press(action)
        times[what] += [moment - began for moment in await seen]

    async def vote(student: Student, poll: int) -> None:
        option = random.choice(["Thought", "Action", "Observation", "Answer"])
        counted = asyncio.create_task(seen_at(student, f"Counted: {option}"))
        await asyncio.sleep(random.uniform(0, VOTING_SECONDS))
        began = time.perf_counter()
        await student.press("vote", f"{poll}:{option}")
        times["A vote is counted"].append(await counted - began)

    polls = LENGTHS[teacher.example.task + teacher.example.pattern]
    for poll in range(1, polls + 1):
        await for_all("A question arrives", "ask_the_class", f"{poll}:Thought")
        counting = teacher.until(f"Answered: {size} of")
        await asyncio.wait_for(asyncio.gather(counting, *(vote(s, poll) for s in students)), 60)
        await for_all("The tally arrives", "step", "ak-tally")
        await for_all("The next event arrives", "step", f"· {poll} event")
        teacher.screen = {}
    sheet = (await teacher.http.get("/ak/results.csv", params=teacher.tab)).content
    rows = csv.DictReader(sheet.decode("utf-8-sig").splitlines())
    print(f"Votes cast: {size * polls}; in the results: {sum(bool(row['vote']) for row in rows)}")
    for student in (teacher, *students):
        await student.http.post("/ak/leave", params=student.tab)
        await student.http.aclose()
    return [
        {"Timed": what, "Count": len(seconds), **spread(seconds)} for what, seconds in times.items()
    ]


async def lesson(
    url: str, code: str, size: int, steps: int, server: psutil.Process
) -> dict[str, Any]:
    """Time the steps of `size` students who each work on a run of their own."""
    students = [Student(url, number) for number in range(size)]
    for student in students:
        await student.join(code)
        await student.work_alone()
    stepping = [student.step(steps) for student in students]
    errors = await asyncio.gather(*stepping, return_exceptions=True)
    for student, error in zip(students, errors, strict=True):
        if error:
            print(f"{student.example.pattern}, at step {len(student.times) + 1}: {error!r}")
    memory_in_use = server.memory_info().rss
    crossed = [await student.leave() for student in students]
    await asyncio.sleep(GRACE_SECONDS * 2.5)
    times = [seconds for student in students for seconds in student.times]
    reply_sizes = [size for student in students for size in student.sizes]
    return {
        "Visitors": size,
        "Steps": len(times),
        **spread(times),
        "A reply": f"{statistics.median(reply_sizes) / 1e3:.1f} kB",
        "Errors": sum(error is not None for error in errors),
        "Crossed": sum(crossed),
        "Memory": f"{memory_in_use / 1e6:.0f} MB",
        "After": f"{server.memory_info().rss / 1e6:.0f} MB",
    }


@contextmanager
def class_server() -> Iterator[tuple[psutil.Process, str, str, str]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "agentkit", "app", "--class", "--no-browser", f"--port={port}"]
    command.append("--no-course")
    with tempfile.TemporaryDirectory() as home:
        settings = {
            "AGENTKIT_VISIT_SECONDS": str(GRACE_SECONDS),
            "AGENTKIT_HOME": home,
            "AGENTKIT_LANGUAGE": "en",  # the code and the link are read from what it prints
        }
        server = psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | settings)
        try:
            code, teachers_link = (server.stdout.readline().split()[-1] for _ in range(2))
            yield server, f"http://127.0.0.1:{port}", code, teachers_link
        finally:
            server.kill()
            server.wait()


def main() -> None:
    with class_server() as (_, url, code, teachers_link):
        print(tabulate(asyncio.run(votes(url, code, teachers_link, 100)), "keys", "github"))
    with class_server() as (server, url, code, _):
        asyncio.run(lesson(url, code, len(EXAMPLES), 8, server))  # to warm up
        print(f"Before: {server.memory_info().rss / 1e6:.0f} MB")
        sizes = [(1, 2 * STEPS), (30, STEPS), (100, STEPS), (100, STEPS)]
        rows = [asyncio.run(lesson(url, code, size, steps, server)) for size, steps in sizes]
    print(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main()
