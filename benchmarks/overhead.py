"""Measure what agentkit itself costs, with the model's time taken out. See docs/measurements.md."""

import json
import os
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from loops import TASK, add
from tabulate import tabulate

from agentkit import Run
from agentkit.models import Remote

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)  # so that every kit gets compiled bytecode
ROUNDS = 5
IMPORTS = {
    "agentkit": "import agentkit, agentkit.patterns, agentkit.tools",
    "smolagents": "import smolagents",
}


def json_from(*command: object) -> Any:
    output = subprocess.check_output([str(part) for part in command], env=ENVIRONMENT, text=True)
    return json.loads(output.splitlines()[-1])


def step_times(pythons: dict[str, str], url: str, steps: int) -> list[dict[str, str]]:
    """Compare each kit with a bare loop in its own process. The kits take turns, round by round."""
    pairs: dict[str, list[list[float]]] = {kit: [] for kit in pythons}
    for _ in range(ROUNDS):
        for kit, python in pythons.items():
            pairs[kit] += json_from(python, HERE / "loops.py", kit, url, steps)
    rows = []
    for kit, runs in pairs.items():
        ratios = [own / bare for bare, own in runs]
        rows.append(
            {
                f"{steps} steps": kit,
                "A step": f"{statistics.median(own for _, own in runs) * 1e3:.1f} ms",
                "Bare": f"{statistics.median(bare for bare, _ in runs) * 1e3:.1f} ms",
                "Median ratio": f"{statistics.median(ratios):.2f}×",
                "Range": f"{min(ratios):.2f} to {max(ratios):.2f}",
            }
        )
    return rows


def growth(url: str, steps: int, file: Path) -> dict[str, str]:
    run = Run("function_calling", TASK, [add], Remote(str(steps), url), max_steps=steps + 1)
    run.finish().save(file)
    last_result = run.events[-2].seq
    return {
        "Steps": str(steps),
        "Saved run": f"{file.stat().st_size / 1000:.0f} kB",
        "Fork": milliseconds(partial(run.fork, last_result, "sum=0")),
        "Fork and finish": milliseconds(lambda: run.fork(last_result, "sum=0").finish()),
        "Load": milliseconds(partial(Run.load, file, model="you")),
    }


def milliseconds(work: Callable[[], object]) -> str:
    times = []
    for _ in range(5):
        start_time = time.perf_counter()
        work()
        times.append(time.perf_counter() - start_time)
    return f"{statistics.median(times) * 1e3:.1f} ms"


def import_times(pythons: dict[str, str]) -> list[dict[str, str]]:
    """Time the imports in turn. The first round only compiles the bytecode, for every kit."""
    seconds: dict[str, list[float]] = {kit: [] for kit in IMPORTS if kit in pythons}
    for _ in range(10):
        for kit, times in seconds.items():
            code = f"import time; t = time.time(); {IMPORTS[kit]}; print(time.time() - t)"
            times.append(json_from(pythons[kit], "-c", code))
    return [
        {"Import": kit, "Time": f"{statistics.median(times[1:]) * 1e3:.0f} ms"}
        for kit, times in seconds.items()
    ]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has peers.txt installed")
    peers = parser.parse_args().peers
    pythons = {"agentkit": sys.executable}
    if peers:
        pythons |= dict.fromkeys(["langchain", "smolagents", "pydantic_ai"], peers)
    command = [sys.executable, str(HERE / "scripted_endpoint.py")]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as server,
        TemporaryDirectory() as folder,
    ):
        try:
            url = server.stdout.readline().decode().strip() if server.stdout else ""
            tables = [
                *(step_times(pythons, url, steps) for steps in (20, 200)),
                [
                    growth(url, steps, Path(folder, f"{steps}.json"))
                    for steps in (20, 100, 200, 400)
                ],
                import_times(pythons),
            ]
        finally:
            server.kill()
    print(*(tabulate(table, "keys", "github") for table in tables), sep="\n\n")


if __name__ == "__main__":
    main()
