"""Whatever a student's pattern yields can be saved and loaded, and a stuck one is broken out of."""

import gc
import heapq
import json
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from agentkit import Answer, Ask, Parallel, Run, Thought
from agentkit.core import Critique, Note, Observation, PatternError, Plan
from agentkit.host.textfiles import FileError
from agentkit.lessons import check, checking
from agentkit.lessons.writing import CHECKS, Exercise
from agentkit.models import Scripted
from agentkit.player import Player, panes
from agentkit.player import player as player_module
from agentkit.run import recipe, runner


@dataclass
class Decision(Note):
    choice: int


@dataclass
class Action(Note):
    verb: str


@pytest.mark.parametrize(
    ("note", "kind", "shown"),
    [
        (Thought(6 * 7), "thought", "42"),
        (Thought({"a": None}), "thought", "null"),
        (Critique(1, None), "critique", "passed"),
        (Observation(4.5, error=0), "observation", "4.5"),
        (Plan(["Look", "Leap"]), "plan", "2. [○ waiting] Leap"),
        (Decision(3), "own decision", "choice"),
        (Action("jump"), "own action", "jump"),
    ],
)
def test_whatever_saves_loads(note, kind, shown):
    def pattern(task, tools):
        yield note
        return Answer(42)

    run = Run(pattern, "task", [], Scripted([]))
    next(run)
    run.save("run.json")
    loaded = Run.load("run.json", model=Scripted([]), pattern=pattern).finish()
    assert (loaded.events[0].kind, loaded.answer) == (kind, "42")
    assert shown in loaded._repr_html_()

    as_released = json.loads(Path("run.json").read_bytes())
    as_released["log"][0] |= {"kind": note.kind, "fields": note.fields()}
    Path("old.json").write_text(json.dumps(as_released), "utf-8")
    assert Run.load("old.json").events[0].to_dict() == run.events[0].to_dict()


def test_what_could_not_be_loaded_is_not_saved():
    def pattern(task, tools):
        return (yield Ask([{"role": 7}]))

    with pytest.raises(FileError, match='cannot be saved: "role"'):
        Run(pattern, "task", [], Scripted(["ok"])).finish().save("run.json")
    assert not Path("run.json").exists()


IS_SPINNING = threading.Event()


def spins(task, tools):
    yield Thought("Here I go.")
    IS_SPINNING.set()
    while True:
        time.sleep(0)


def spins_in_a_branch(task, tools):
    return (yield Parallel([spins(task, tools)]))


@pytest.mark.parametrize("pattern", [spins, spins_in_a_branch])
@pytest.mark.parametrize("is_stopped", [True, False])
def test_the_player_breaks_out_of_a_loop_and_names_its_line(pattern, is_stopped, monkeypatch):
    monkeypatch.setattr(player_module, "BUSY_SECONDS", 600 if is_stopped else 0)
    monkeypatch.setattr(runner, "REPLAY_BUSY_SECONDS", 0)
    IS_SPINNING.clear()
    player = Player(Run(pattern, "task", [], Scripted([])))
    player.finish()
    assert IS_SPINNING.wait(30)
    if is_stopped:
        player.stop()
    assert player.presses.wait(30)
    assert player.run.stop_reason == "stuck"
    assert "spins() is stuck at line" in panes.trace(player)
    assert "spins" in repr(Run.load(player.run.to_saved(), pattern=pattern).code(1))


def test_a_slow_model_is_not_taken_for_a_stuck_pattern():
    def slow(messages):
        time.sleep(0.5)
        return "ok"

    def pattern(task, tools):
        return (yield Ask(task)).text

    run = Run(pattern, "task", [], Scripted(slow))
    run.patience = 0
    assert run.finish().answer == "ok"


def test_check_and_a_pattern_with_no_yield_do_not_hang(monkeypatch):
    def is_looping(events, tools=()):
        while True:
            pass

    monkeypatch.setitem(CHECKS, "is_looping", None)  # so that it is removed afterwards
    Exercise("is_looping").part("It ends.")(lambda work: work([]))
    monkeypatch.setattr(checking, "BUSY_SECONDS", 0)
    assert "is_looping() is stuck at line" in check(is_looping).text
    monkeypatch.setattr(recipe, "BUSY_SECONDS", 0)
    with pytest.raises(PatternError, match="stuck at line"):
        Run(is_looping, "task", [], Scripted([]))


def swallows_everything(task, tools):
    yield Thought("Here I go.")
    while True:
        try:
            while True:
                pass
        except:  # noqa: E722
            continue


def spins_on_one_line(task, tools):
    yield Thought("Here I go.")
    while True: pass  # fmt: skip  # noqa: E701


def spins_in_a_comprehension(task, tools):
    yield Thought(str(sum(1 for _ in iter(int, 1))))


def spins_in_a_library(task, tools):
    yield Thought(str(max(heapq.merge(count(), count()))))


@pytest.mark.parametrize(
    "pattern",
    [swallows_everything, spins_on_one_line, spins_in_a_comprehension, spins_in_a_library],
)
def test_any_kind_of_endless_loop_is_broken_out_of(pattern):
    run = Run(pattern, "task", [], Scripted([]))
    run.patience = 0
    assert run.finish().stop_reason == "stuck"
    assert sys.gettrace() is None


class SlowToFree:
    def __del__(self):
        self.wait()
        self.wait()  # the time is up before this call, so the watchdog breaks in here

    def wait(self):
        time.sleep(0.3)


@pytest.mark.parametrize("is_in_a_cycle", [False, True])
def test_a_break_that_lands_in_a_finalizer_is_not_lost(is_in_a_cycle, monkeypatch):
    def frees_and_spins(task, tools):
        garbage = [SlowToFree()]
        if is_in_a_cycle:
            garbage.append(garbage)
        del garbage
        gc.collect()
        give_up = time.monotonic() + 20
        while time.monotonic() < give_up:
            pass
        yield Thought("Nothing stopped me.")
        return "done"

    reported = []  # like pytest's own hook, this one keeps the errors that it is given
    monkeypatch.setattr(sys, "unraisablehook", lambda report: reported.append(report.exc_value))
    run = Run(frees_and_spins, "task", [], Scripted([]))
    run.patience = 0
    assert (run.finish().stop_reason, reported) == ("stuck", [])

    other = ValueError("Another finalizer's error is still reported.")
    sys.unraisablehook(SimpleNamespace(exc_value=other))
    assert reported == [other]


def test_a_debugger_keeps_its_trace_function():
    def debugger(frame, event, argument):
        return None

    def pattern(task, tools):
        yield Thought(str(sys.gettrace() is debugger))
        return "done"

    sys.settrace(debugger)
    try:
        event = next(Run(pattern, "task", [], Scripted([])))
    finally:
        sys.settrace(None)
    assert event.text == "True"


def test_the_line_that_is_named_is_the_students_and_not_a_generated_one():
    def builds_notes(task, tools):
        while True:
            Thought("Never yielded.")
        yield

    for _ in range(3):
        run = Run(builds_notes, "task", [], Scripted([]))
        run.patience = 0
        assert run.finish().events[-1].text.startswith("builds_notes() is stuck")


COLLECTS_WHILE_TRACING = """
import contextvars, gc, heapq
from agentkit.host.watchdog import watchdog

for number in range(5):
    contextvars.ContextVar(str(number)).set(1)

def leave_a_paused_generator():
    cycle = []
    cycle.append(heapq.merge([1, 2], [3], key=lambda item, cycle=cycle: item))
    next(cycle[0])

for number in range(20_000):
    gc.set_threshold(1 + number % 29)
    with watchdog(10):
        leave_a_paused_generator()
"""


def test_collecting_an_abandoned_generator_while_tracing_does_not_crash_python():
    subprocess.run([sys.executable, "-c", COLLECTS_WHILE_TRACING], check=True)


def test_a_students_critic_is_watched_inside_a_built_in_pattern():
    def critic(draft):
        while True:
            pass

    run = Run("reflection", "task", [], Scripted(["A draft."]), critic=critic)
    run.patience = 0
    assert "critic() is stuck" in run.finish().events[-1].text
