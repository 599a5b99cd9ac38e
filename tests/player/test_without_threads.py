"""Python in a browser cannot start a thread. The examples and the stepper must work there too."""

import _thread
import asyncio
import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from agentkit import Call, Run, tool
from agentkit.models import Scripted
from agentkit.run.examples import EXAMPLES
from agentkit.widgets import Stepper, approval
from tests.helpers import SpyTools, act, finish, kinds

# The MCP client runs its event loop on a thread, so the example with this tool is left out.
# CodeAct and the coding agent need no thread, but a browser could not start their sandbox.
MCP_TOOL = "find_book"


def forbid_threads():
    def refuse(*args, **kwargs):
        raise RuntimeError("can't start new thread")  # as Pyodide does

    assert threading.active_count() == 1
    threading.Thread.start = refuse
    _thread.start_new_thread = refuse


def call_with_settings(function, args, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    return function(*args)


@pytest.fixture(scope="module")
def process():
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=forbid_threads) as executor:
        yield executor


@pytest.fixture
def without_threads(process, tmp_path):
    """Give a function that calls another one in a process that cannot start a thread."""

    def call(function, *args):
        environment = {**os.environ, "AGENTKIT_HOME": str(tmp_path / "home")}
        return process.submit(call_with_settings, function, args, environment, Path.cwd()).result()

    return call


def start_a_thread():
    threading.Thread(target=print).start()


def test_the_process_really_has_no_threads(without_threads):
    with pytest.raises(RuntimeError, match="can't start new thread"):
        without_threads(start_a_thread)


def events_of_example(index):
    run = EXAMPLES[index].start().finish()
    while run.pending:
        run.approve(run.pending[0].id)
        run.finish()
    assert run.status == "done", run.events[-1]
    return [repr(event) for event in run.events]


@pytest.mark.parametrize(
    "index",
    [index for index, example in enumerate(EXAMPLES) if MCP_TOOL not in example.tools],
    ids=lambda index: EXAMPLES[index].pattern,
)
def test_an_example_gives_the_same_events(without_threads, index):
    assert without_threads(events_of_example, index) == events_of_example(index)


def call_an_endless_tool():
    @tool(timeout=0.3, repeatable=True)
    def spin() -> str:
        """Never return."""
        while True:
            pass

    return Run("function-calling", "task", [spin], Scripted([Call("spin", {})])).step(2).text


def test_a_tool_that_never_returns_times_out(without_threads):
    assert without_threads(call_an_endless_tool) == "Error: spin timed out after 0.3 s."


def click(stepper, *labels):
    for label in labels:
        stepper.buttons[label].click()
        assert not stepper.player.presses.is_busy
        assert stepper.player.presses.problem == ""


def stamping_stepper(spy):
    script = Scripted([act("stamp", text="x"), finish("ok")])
    return Stepper(Run("react", "task", spy.tools, script))


def step_and_go_back():
    spy = SpyTools()
    stepper = stamping_stepper(spy)
    click(stepper, "Step", "Step")
    assert (kinds(stepper.run), spy.ran) == (["thought", "action"], [])
    click(stepper, "Back")
    assert kinds(stepper.run) == ["thought"]
    click(stepper, "To the end")
    assert (stepper.run.answer, spy.ran) == ("ok", [("stamp", "x")])
    assert "5. Answer" in stepper.trace.value
    click(stepper, "Reset")
    assert stepper.run.events == []


def play_without_an_event_loop():
    stepper = stamping_stepper(SpyTools())
    stepper.player.play(pace=0.01)
    assert (stepper.run.answer, stepper.player.is_playing) == ("ok", False)


def edit_one_call_and_reject_the_next():
    approval.DOUBLE_CLICK_SECONDS = -1
    spy = SpyTools()
    script = Scripted([act("refund", amount=50), act("refund", amount=60), finish("ok")])
    stepper = Stepper(Run("react", "task", spy.tools, script))
    click(stepper, "To the end")
    stepper.approval.args.value = '{"amount": 5}'
    click(stepper, "Edit and run", "Reject")
    assert (stepper.run.answer, spy.ran) == ("ok", [("refund", 5)])


def fork_an_example():
    stepper = Stepper(EXAMPLES[0].start())
    click(stepper, "To the end")
    assert stepper.what_if.text.value == EXAMPLES[0].what_if
    click(stepper, "Fork", "To the end")
    fork, parent = stepper.player.run_list.in_view
    assert (fork.status, parent.status) == ("done", "done")
    assert fork.answer != parent.answer
    stepper.runs.value = 0
    assert stepper.run is parent


def be_the_model():
    stepper = Stepper(Run("react", "A task that nobody recorded", model="recorded"))
    click(stepper, "Step", "Be the model")
    stepper.reply.value = finish("mine")
    click(stepper, "Send reply", "To the end")
    assert stepper.run.answer == "mine"


@pytest.mark.parametrize(
    "scenario",
    [
        step_and_go_back,
        play_without_an_event_loop,
        edit_one_call_and_reject_the_next,
        fork_an_example,
        be_the_model,
    ],
)
def test_the_steppers_buttons_work(without_threads, scenario):
    without_threads(scenario)


async def until_paused(player):
    async with asyncio.timeout(30):
        while player.is_playing:
            await asyncio.sleep(0.001)


async def pause_during_play():
    spy = SpyTools()
    stepper = stamping_stepper(spy)
    stepper.player.play(pace=0.01)
    assert (kinds(stepper.run), stepper.player.is_playing) == (["thought"], True)
    assert stepper.buttons["Pause"].layout.display == ""
    click(stepper, "Pause")
    await asyncio.sleep(0.05)
    assert (kinds(stepper.run), stepper.player.is_playing) == (["thought"], False)

    stepper.breakpoint.value = "stamped"
    stepper.player.play(pace=0.01)
    await until_paused(stepper.player)
    assert kinds(stepper.run) == ["thought", "action", "observation"]


async def hurry_play_to_the_end():
    stepper = stamping_stepper(SpyTools())
    stepper.player.play(pace=600)
    click(stepper, "To the end")
    await until_paused(stepper.player)
    assert stepper.run.answer == "ok"
    assert stepper.buttons["Pause"].layout.display == "none"


async def play_on_after_an_approval():
    script = Scripted([act("refund", amount=5), finish("ok")])
    stepper = Stepper(Run("react", "task", SpyTools().tools, script))
    stepper.player.play(pace=0.01)
    await until_paused(stepper.player)
    click(stepper, "Approve")
    await until_paused(stepper.player)
    assert stepper.run.answer == "ok"


def run_on_an_event_loop(scenario):
    asyncio.run(scenario())


@pytest.mark.parametrize(
    "scenario", [pause_during_play, hurry_play_to_the_end, play_on_after_an_approval]
)
def test_play_does_not_block_the_event_loop_that_delivers_clicks(without_threads, scenario):
    without_threads(run_on_an_event_loop, scenario)
