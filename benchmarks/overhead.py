"""What agentkit itself costs, with the model's time taken out. See docs/measurements.md."""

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

from loops import TASK, add
from tabulate import tabulate

from agentkit import Run
from agentkit.models import Remote

HERE = Path(__file__).parent
ENVIRONMENT = os.environ | {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1"}
IMPORTS = {
    "agentkit": "import agentkit, agentkit.patterns, agentkit.tools",
    "smolagents": "import smolagents",
}


def number_from(*command: object) -> float:
    output = subprocess.check_output([str(part) for part in command], env=ENVIRONMENT, text=True)
    return float(output.split()[-1])


def step_times(pythons: dict[str, str], url: str) -> list[dict[str, str]]:
    """Each kit is set against a bare loop on its own version of the openai package."""
    rows = {kit: {"Kit": kit} for kit in pythons}
    for steps in (20, 200):
        for kit, python in pythons.items():
            bare, own = (
                number_from(python, HERE / "loops.py", name, url, steps)
                for name in ("bare_openai", kit)
            )
            rows[kit][f"{steps} steps"] = (
                f"{own * 1e3:.1f} / {bare * 1e3:.1f} ms = {own / bare:.2f}×"
            )
    return list(rows.values())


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
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return f"{statistics.median(times) * 1e3:.1f} ms"


def import_time(kit: str, python: str) -> dict[str, str]:
    code = f"import time; t = time.perf_counter(); {IMPORTS[kit]}; print(time.perf_counter() - t)"
    seconds = statistics.median(number_from(python, "-c", code) for _ in range(9))
    return {"Import": kit, "Time": f"{seconds * 1e3:.0f} ms"}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON", help="a Python that has peers.txt installed")
    peers = parser.parse_args().peers
    pythons = {"agentkit": sys.executable}
    pythons |= dict.fromkeys(["langchain", "smolagents", "pydantic_ai"], peers) if peers else {}
    command = [sys.executable, str(HERE / "scripted_endpoint.py")]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as server,
        TemporaryDirectory() as folder,
    ):
        try:
            url = server.stdout.readline().decode().strip() if server.stdout else ""
            tables = [
                step_times(pythons, url),
                [growth(url, steps, Path(folder, "run.json")) for steps in (20, 100, 200, 400)],
                [import_time(kit, pythons[kit]) for kit in IMPORTS if kit in pythons],
            ]
        finally:
            server.kill()
    print(*(tabulate(table, "keys", "github") for table in tables), sep="\n\n")


if __name__ == "__main__":
    main()
