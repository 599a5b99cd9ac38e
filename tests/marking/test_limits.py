"""A notebook's time, memory and output are bounded, and no worker outlives the command."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import ANY

import psutil
import pytest

from tests.conftest import DOWNLOADS
from tests.marking.helpers import EITHER_WAY, feedback, marks
from tests.marking.small_lesson import DOUBLE, SHOUT, by_student, hand_in_cells, write_lesson

ENDLESS = "sum(range(10**15))"  # No signal and no trace function can break into this.
HOARD = "hoard = []\nwhile True: hoard.append(b'x' * 20_000_000)"


@EITHER_WAY
def test_a_step_that_crashes_or_passes_a_limit_is_named_and_costs_nothing_else(way):
    write_lesson()
    folder = hand_in_cells(
        prints=[DOUBLE, f"while True: print('x' * 999)\n{SHOUT}"],
        exits=[f"{DOUBLE}\nimport os; os._exit(1)\n{SHOUT}", "input()"],
        grows=[DOUBLE, HOARD, SHOUT],
        falls=["def double(number):\n    import os; os._exit(1)", SHOUT],
    )
    rows = marks(folder, "--memory", "900", *way)
    assert by_student(rows, "total", "remarks") == {
        "prints": ("7", "Cell 2: It printed over 3,000,000 characters. Does a loop never end?"),
        "exits": (
            "7",
            "Cell 1: It crashed Python. | "
            "Cell 2: EOFError: Nobody can type an answer while a notebook is marked.",
        ),
        "grows": ("7", "Cell 2: It used over 900 MB of memory."),
        "falls": ("4", ""),
    }
    assert "It crashed Python." in feedback(rows["falls.ipynb"])


@EITHER_WAY
def test_a_cell_and_a_whole_notebook_have_time_limits(way):
    write_lesson()
    folder = hand_in_cells(
        loops=[f"{DOUBLE}\n{ENDLESS}\n{SHOUT}"],
        sleeps=["import time", *["time.sleep(999)"] * 5, DOUBLE],
    )
    assert by_student(marks(folder, "--seconds", "12", *way), "total", "remarks") == {
        "loops": ("7", "Cell 1: It was stopped after 3 seconds. Does a loop never end?"),
        "sleeps": ("", ANY),
    }
    assert "It ran for over 12 seconds in all." in Path("marks.csv").read_text("utf-8")


@pytest.mark.slow
def test_files_and_output_that_go_round_python_are_bounded_too():
    write_lesson()
    folder = hand_in_cells(
        writes=["for n in range(10**6): open(f'{n}', 'wb').write(b'x' * 20_000_000)", DOUBLE],
        floods=[
            "import gc\n"
            "(session,) = [each for each in gc.get_objects() if type(each).__name__ == 'Session']\n"
            "while True: session._write_line('x' * 100_000)",
            DOUBLE,
        ],
    )
    assert by_student(marks(folder, "--memory", "900"), "total", "remarks") == {
        "writes": ("3", "Cell 1: It used over 900 MB of memory."),
        "floods": ("3", "Cell 1: It wrote more output than marking allows."),
    }


@pytest.mark.skipif(sys.platform == "win32", reason="It has no process groups.")
def test_a_program_that_a_notebook_starts_ends_with_it():
    write_lesson()
    sleeper = [sys.executable, "-c", "import time; time.sleep(300)"]
    log = Path("started.txt").resolve()
    start = f"with open({str(log)!r}, 'a') as log: print(subprocess.Popen({sleeper}).pid, file=log)"
    folder = hand_in_cells(mia=["import os, subprocess", start, "os._exit(1)", DOUBLE])
    assert marks(folder, "--no-sandbox")["mia.ipynb"]["total"] == "3"
    first, second = map(int, log.read_text("utf-8").split())  # before the crash, and after it
    wait_until(lambda: not (is_running(first) or is_running(second)))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(is_so):
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a terminal's signals.")
@EITHER_WAY
@pytest.mark.parametrize("name", ["SIGINT", pytest.param("SIGKILL", marks=pytest.mark.slow)])
def test_a_stopped_command_keeps_its_marks_leaves_no_worker_and_goes_on(way, name, capsys):
    write_lesson()
    folder = hand_in_cells(ann=[DOUBLE, SHOUT], bo=[ENDLESS, DOUBLE])
    command = [sys.executable, "-m", "agentkit", "mark", folder, "--seconds", "60", *way]
    environment = os.environ | {"AGENTKIT_DOWNLOADS": str(DOWNLOADS), "TMPDIR": str(Path.cwd())}
    with subprocess.Popen(
        command,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A background job, as in CI, would otherwise pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("ann.ipynb" in line for line in process.stderr)
        wait_until(psutil.Process(process.pid).children)
        workers = [child.pid for child in psutil.Process(process.pid).children()]
        time.sleep(3)  # so that the loop has begun
        os.killpg(process.pid, getattr(signal, name))
        told = process.stderr.read()
    wait_until(lambda: not any(map(is_running, workers)))
    assert ("the same command goes on" in told) == (name == "SIGINT")
    if name == "SIGINT":
        sheet = Path("marks.csv").read_text("utf-8")
        assert "ann.ipynb" in sheet and "crashed" not in sheet

    hand_in_cells(bo=[DOUBLE])
    rows = marks(folder, "--seconds", "60", *way)
    assert by_student(rows, "total") == {"ann": ("7",), "bo": ("3",)}
    assert "already marked: 1." in capsys.readouterr().err
