"""A benchmark of the service under load: 100 sessions at once, and a chain of 1,000 turns.

It starts a real worker on a scratch SQLite file, or on AGENTKIT_DATABASE_URL, with a model that
answers at once. Each turn is one tool call and an answer.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from agentkit import Call
from agentkit.core import Message
from agentkit.models import Scripted
from agentkit.server.app import create_app, listen, server_for


def reply(messages: list[Message]) -> Call | str:
    last = messages[-1]
    if last["role"] == "tool":
        return str(last["content"])
    return Call("calculator", {"expression": last["content"]})


def time_turn(http: httpx2.Client, session: str, number: int) -> float:
    began = time.perf_counter()
    response = http.post(f"{session}/run", json={"message": f"{number} * 2"})
    outcome = response.raise_for_status().json()
    if outcome["answer"] != str(2 * number):
        sys.exit(f"A wrong answer: {outcome}")
    return time.perf_counter() - began


def new_session(http: httpx2.Client) -> str:
    return f"/sessions/{http.post('/sessions').json()['id']}"


def time_visitor(http: httpx2.Client, visitor: int) -> list[float]:
    """Time five turns, and check that the session's stream holds only their five answers."""
    session = new_session(http)
    numbers = range(10 * visitor, 10 * visitor + 5)
    with http.stream("GET", f"{session}/stream") as response:
        times = [time_turn(http, session, number) for number in numbers]
        events = (json.loads(event.data) for event in httpx2.EventSource(response))
        answers = (event["text"] for event in events if event["kind"] == "answer")
        if [next(answers) for _ in numbers] != [str(2 * number) for number in numbers]:
            sys.exit("A stream held another session's answer.")
    return times


def measure(http: httpx2.Client) -> None:
    began = time.perf_counter()
    with ThreadPoolExecutor(100) as pool:
        visits = pool.map(lambda visitor: time_visitor(http, visitor), range(100))
        times = [seconds for visit in visits for seconds in visit]
    rate = len(times) / (time.perf_counter() - began)
    p95 = statistics.quantiles(times, n=20)[-1]
    median = statistics.median(times)
    print(f"100 sessions: {rate:.0f} turns/s; median {median:.2f} s, p95 {p95:.2f} s")
    session = new_session(http)
    times = [time_turn(http, session, number) for number in range(1000)]
    for end in (20, 500, 1000):
        median = statistics.median(times[end - 20 : end])
        print(f"Turns {end - 19} to {end}: median {median * 1e3:.0f} ms")
    print(f"Its tree: {http.get(f'{session}/tree').elapsed.total_seconds() * 1e3:.0f} ms")


def serve(database: str) -> None:
    listener = listen("127.0.0.1", 0)
    app = create_app(database, Scripted(reply))
    print(listener.getsockname()[1], flush=True)
    server_for(app).run([listener])


def main() -> None:
    with TemporaryDirectory() as folder:
        database = os.environ.get("AGENTKIT_DATABASE_URL") or str(Path(folder, "sessions.db"))
        environment = os.environ | {"AGENTKIT_DATABASE_URL": database}
        command = [sys.executable, __file__, "serve"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as worker:
            try:
                url = f"http://127.0.0.1:{int(worker.stdout.readline() if worker.stdout else 0)}"
                limits = httpx2.Limits(max_connections=None)
                with httpx2.Client(
                    base_url=url, trust_env=False, timeout=300, limits=limits
                ) as http:
                    measure(http)
            finally:
                worker.kill()
        if size := sum(file.stat().st_size for file in Path(folder).iterdir()):
            print(f"SQLite, after all 1,500 turns: {size / 1e6:.0f} MB")


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        serve(os.environ["AGENTKIT_DATABASE_URL"])
    else:
        main()
