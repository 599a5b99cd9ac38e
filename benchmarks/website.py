"""Time a first and a second visit to a built site in Chromium, and count the bytes that arrive.

    agentkit site site
    python benchmarks/website.py site

The browser is closed between the two visits, and keeps only what it has on disk.
"""

import argparse
import shutil
import socket
import socketserver
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from playwright.sync_api import Page, Playwright, sync_playwright
from tabulate import tabulate

from agentkit.site import paths

LESSON = PurePosixPath("04_react_as_a_generator.ipynb")
OUR_SERVER = """import pathlib, sys, uvicorn
from agentkit.site.serving import site_app
uvicorn.run(site_app(pathlib.Path(sys.argv[1])), port=int(sys.argv[2]))"""
HOSTS = {
    "gzip (--serve)": ["-c", OUR_SERVER],
    "none (http.server)": ["-m", "http.server", "--bind", "127.0.0.1", "--directory"],
}
# The cell is run as soon as the notebook appears, and so it waits for Python to start.
RUN_FIRST_CELL = """async () => {
    const { content, model, sessionContext } = jupyterapp.shell.currentWidget;
    await sessionContext.ready;
    content.activeCellIndex = [...model.cells].findIndex((cell) => cell.type === "code");
    await jupyterapp.commands.execute("notebook:clear-cell-output");
    await jupyterapp.commands.execute("notebook:run-cell");
    return content.activeCell.model.outputs.toJSON().map((output) => output.output_type);
}"""


class Relay(socketserver.ThreadingTCPServer):
    """It stands between the browser and the server, counts bytes, and can limit their rate."""

    daemon_threads = True
    request_queue_size = 100

    def __init__(self, port: int, megabits: float | None) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.port, self.megabits, self.bytes = port, megabits, 0
        self._link = threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, browser: socket.socket, address: object) -> None:
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            for each in (browser, server):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._copy, args=(browser, server), daemon=True).start()
            self._copy(server, browser)

    def _copy(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while chunk := source.recv(65_536):
                with self._link:
                    self.bytes += len(chunk)
                    if self.megabits:
                        time.sleep(len(chunk) * 8 / self.megabits / 1e6)
                target.sendall(chunk)


@contextmanager
def hosted(command: list[str], folder: Path, megabits: float | None) -> Iterator[Relay]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    arguments = [sys.executable, *command, str(folder), str(port)]
    with subprocess.Popen(arguments, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield Relay(port, megabits)
        finally:
            server.terminate()


def press_step(page: Page, site: str) -> None:
    page.goto(site + paths.FRONT_PAGES["en"], wait_until="commit")
    page.get_by_role("button", name="Step").click()
    page.locator(".ak-card:visible").first.wait_for()


def run_first_cell(page: Page, site: str) -> None:
    page.goto(site + paths.running_notebook(LESSON), wait_until="commit")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady", timeout=0)
    assert page.evaluate(RUN_FIRST_CELL) == ["stream"]


def visit(playwright: Playwright, profile: str, relay: Relay) -> list[float]:
    """Return the seconds to the first card, the seconds to a cell's result, and the megabytes."""
    options = ["--disable-background-networking", "--disable-component-update"]
    site = f"http://127.0.0.1:{relay.server_address[1]}/"
    relay.bytes, seconds = 0, []
    with playwright.chromium.launch_persistent_context(
        profile, executable_path=shutil.which("chromium"), args=options
    ) as browser:
        time.sleep(2)  # the browser's own start is not ours
        for action in (press_step, run_first_cell):
            began = time.perf_counter()
            action(browser.pages[0], site)
            seconds.append(time.perf_counter() - began)
        time.sleep(2)  # so that the notebook is saved
    return [*seconds, relay.bytes / 1e6]


def summary(values: tuple[float, ...]) -> str:
    return f"{statistics.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--megabits", type=float, help="limit the link to this many Mbit/s")
    options = parser.parse_args()
    rows = []
    with sync_playwright() as playwright:
        for compression, command in HOSTS.items():
            visits: dict[str, list[list[float]]] = {"first": [], "second": []}
            with hosted(command, options.site, options.megabits) as relay:
                for _ in range(options.trials):
                    with tempfile.TemporaryDirectory() as profile:
                        for results in visits.values():
                            results.append(visit(playwright, profile, relay))
            for name, results in visits.items():
                rows.append([compression, name, *map(summary, zip(*results, strict=True))])
    print(
        tabulate(rows, ["Compression", "Visit", "First card, s", "First cell, s", "MB"], "github")
    )


if __name__ == "__main__":
    main()
