"""Time `agentkit open` on a file: until its page can be used, and until --json has ended."""

import argparse
import shutil
import subprocess
import sys
import time
from statistics import median

from playwright.sync_api import Browser, sync_playwright

ROUNDS = 5


def seconds_for_json(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([*command, "--json"], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def seconds_for_the_page(command: list[str], browser: Browser) -> tuple[float, float]:
    """Return the time until the list and the first run are drawn, and the time for the next run."""
    page = browser.new_context(locale="en").new_page()
    start = time.perf_counter()
    with subprocess.Popen([*command, "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline().split()[-1])
            page.locator("#run-list button").first.wait_for()
            page.locator(".ak-card").first.wait_for()
            opened = time.perf_counter()
            page.locator("#next_run").click()
            page.get_by_text("Run 2 of").wait_for()
            return opened - start, time.perf_counter() - opened
        finally:
            page.close()
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a file with several runs")
    command = [sys.executable, "-m", "agentkit", "open", parser.parse_args().file]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [
            (seconds_for_json(command), *seconds_for_the_page(command, browser))
            for _ in range(ROUNDS)
        ]
    for name, times in zip(("--json", "page", "next run"), zip(*rounds, strict=True), strict=True):
        print(f"{name}: {median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    main()
