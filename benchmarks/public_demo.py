"""Measure a real public demo's memory, as visitors fill their room and crowds come and go."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from itertools import count

import httpx2
import psutil
from tabulate import tabulate

from agentkit.page.state.demo import DEFAULT_MAX_VISITORS, MAX_TYPED_CHARS
from agentkit.page.state.visits import RELOAD_SECONDS
from agentkit.run.examples import EXAMPLES

CROWDS = 5
CROWD_SIZE = 3 * DEFAULT_MAX_VISITORS
HOARDERS = 10


class Visitor:
    def __init__(self, http: httpx2.Client) -> None:
        self._http = http
        self._tab = {"tab": secrets.token_hex(16)}
        self._presses = count(1)

    def press(self, action: str, *values: object) -> bool:
        """Press a button, and return False if the demo is full."""
        body = {"load": "1", "number": next(self._presses), "action": action, "values": values}
        response = self._http.post("/ak/press", params=self._tab, json=body)
        if response.status_code != 503:
            response.raise_for_status()
        return response.is_success

    def screen(self) -> str:
        """Return what the page shows, once the server has carried out every press."""
        while True:
            parts = self._http.post("/ak/watch", params=self._tab, json={}).json()["changed"]
            buttons = {part["ak"].get("action"): part for part in parts.values() if "ak" in part}
            if not buttons["stop"]["interactive"]:
                return str(parts)

    def play_and_fork(self) -> bool:
        if not self.press("finish"):
            return False
        self.screen()
        self.press("fork", 3, EXAMPLES[0].what_if)
        self.press("finish")
        assert "75 crowns" in self.screen()
        return True

    def fill_the_room(self) -> None:
        """Reply as the model, always at the greatest length, until the demo refuses."""
        self.press("type", "max_steps", "100")
        self.press("be_the_model")
        while "fill the room" not in self.screen():
            self.press("finish")
            self.screen()
            thought = "😀" + secrets.token_hex(MAX_TYPED_CHARS // 2 - 30)  # 4 bytes a character
            self.press("type", "reply", f"Thought: {thought}\nAction: calculator[1]")
            self.press("send_reply")

    def leave(self) -> None:
        self._http.post("/ak/leave", params=self._tab)


def measure(http: httpx2.Client, server: psutil.Process) -> list[dict[str, object]]:
    def row(moment: str) -> dict[str, object]:
        return {"After": moment, "Memory": f"{server.memory_info().rss / 1e6:.0f} MB"}

    rows = [row("Starting")]
    hoarders = [Visitor(http) for _ in range(HOARDERS)]
    for hoarder in hoarders:
        hoarder.fill_the_room()
    rows.append(row(f"{HOARDERS} visitors filled their room"))
    present = hoarders
    for number in range(1, CROWDS + 1):
        for visitor in present:
            visitor.leave()
        time.sleep(RELOAD_SECONDS + 1)
        crowd = [Visitor(http) for _ in range(CROWD_SIZE)]
        present = [visitor for visitor in crowd if visitor.play_and_fork()]
        rows.append(row(f"Crowd {number}: {len(present)} of {CROWD_SIZE} were let in"))
    return rows


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "agentkit", "app", "--public", f"--port={port}"]
    with tempfile.TemporaryDirectory() as home:
        settings = {"AGENTKIT_HOME": home, "GRADIO_SERVER_NAME": "127.0.0.1"}
        server = psutil.Popen(command, stdout=subprocess.PIPE, env=os.environ | settings)
        try:
            server.stdout.readline()
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
                print(tabulate(measure(http, server), "keys", "github"))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
