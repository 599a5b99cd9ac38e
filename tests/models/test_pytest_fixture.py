"""The fixture `recorded_model`, in real pytest runs against a server on loopback."""

import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from agentkit import Ask, Parallel, Run
from agentkit.host.keys import forget_key, remember_key
from agentkit.models import Recorded, Remote, Scripted
from agentkit.models.cassette import Cassette, CassetteModel
from tests.endpoint import refusal
from tests.helpers import act, finish

FILE = Path("tape.json")
TESTS = """
import os
import pytest
from agentkit.lessons import ask
from agentkit import Run

def test_careless(recorded_model):
    Run("react", os.environ.get("TASK", "What is 6 * 7?"), model=recorded_model).finish()

@pytest.mark.parametrize("name", ["a", "A", "a:/?*", "你好", "long" * 80])
def test_names(recorded_model, name):
    assert "42" in ask(name, recorded_model).text

def test_ending(recorded_model):
    ask("One", recorded_model)
    if os.environ.get("ENDING") == "interrupt":
        raise KeyboardInterrupt
    assert not os.environ.get("ENDING")
"""


def run_pytest(*arguments, **variables):
    Path("test_mine.py").write_text(TESTS, "utf-8")
    variables = os.environ | {"CI": "", "PYTEST_ADDOPTS": "", "PYTHONUTF8": "1"} | variables
    variables["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # the other plugins take seconds to load
    command = [sys.executable, "-m", "pytest", "-p", "pytest_agentkit", *arguments]
    done = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout


def recorded_files():
    return {file.name: file.read_bytes() for file in Path("recordings/test_mine").glob("*")}


def test_pytest_finds_the_plugin_and_loading_it_does_not_import_agentkit():
    assert entry_points(group="pytest11")["agentkit"].module == "pytest_agentkit"
    code = "import sys, pytest_agentkit; sys.exit('agentkit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_calls_are_recorded_once_and_a_changed_request_fails_with_the_difference(endpoint):
    endpoint.always = finish("42")
    status, output = run_pytest("-p", "xdist", "-n", "1")
    assert status == 0 and output.count("Model calls recorded in") == 7
    files = recorded_files()
    assert len({name.lower() for name in files}) == len(endpoint.bodies) == 7
    assert all(len(name) < 70 and name.isascii() and ":" not in name for name in files)

    status, output = run_pytest(TASK="What is 6 * 8?", OPENAI_API_KEY="", OPENAI_BASE_URL="")
    assert "1 failed, 6 passed" in output
    assert "was: What is 6 * «7»?\n  now: What is 6 * «8»?" in output
    assert (recorded_files(), len(endpoint.bodies)) == (files, 7)


def test_only_a_test_that_passes_writes_its_file_and_ci_calls_no_model(endpoint):
    endpoint.always = "First."
    status, output = run_pytest("-k", "ending", CI="true", AGENTKIT_LANGUAGE="zh")
    assert (status, endpoint.bodies) == (1, []) and "不允许调用模型" in output
    run_pytest("-k", "ending", ENDING="interrupt")
    assert list(recorded_files()) == ["test_ending.draft.json"]
    run_pytest("-k", "ending")
    assert (list(recorded_files()), len(endpoint.bodies)) == (["test_ending.json"], 1)
    first = recorded_files()["test_ending.json"]
    endpoint.always = "Second."
    _, output = run_pytest("-k", "ending", "--agentkit-record=again", ENDING="fail")
    assert recorded_files()["test_ending.json"] == first and "only a draft" in output
    endpoint.always = "Third."
    run_pytest("-k", "ending", "--agentkit-record=again")
    assert recorded_files()["test_ending.earlier-1.json"] == first
    assert b"Third." in recorded_files()["test_ending.json"]


def record_and_replay(test, to_record=None):
    """Return what the test returns when it is recorded, and when it is replayed."""
    cassette = Cassette(FILE, "once")
    recorded = test(CassetteModel(cassette, to_record))
    cassette.save()
    return recorded, test(CassetteModel(Cassette(FILE, "once")))


def test_equal_requests_in_parallel_keep_their_own_replies(endpoint):
    def branch():
        return (yield Ask("Pick a number.", temperature=1)).text

    def pick(task, tools, count):
        return " ".join((yield Parallel([branch() for _ in range(count)])))

    endpoint.replies = [str(number) for number in range(12)]
    answers = record_and_replay(lambda model: Run(pick, "?", [], model, count=12).finish().answer)
    assert answers == ("0 1 2 3 4 5 6 7 8 9 10 11",) * 2
    run = Run(pick, "?", [], CassetteModel(Cassette(FILE, "once")), count=13).finish()
    assert "makes it 13 times" in run.events[-1].text


def test_the_clock_stands_still_and_a_script_is_never_called_a_recording():
    def test(model):
        run = Run("react", "What time is it?", model=model).finish()
        return run.events[2].text, {reply.source for reply in run.log.replies}

    recorded, replayed = record_and_replay(test, Scripted([act("current_time"), finish("Late.")]))
    assert recorded == replayed == test(Recorded(FILE))
    assert replayed[1] == {"scripted"}


def test_a_second_model_is_made_only_for_recording_and_no_key_is_stored(endpoint):
    made = []

    def judge():
        made.append(Remote("judge-1"))
        return made[-1]

    def test(model):
        request = Ask("My key is sk-of-the-user-0123.")
        replies = [each(request, print) for each in (model, model.using(judge))]
        return [(reply.text, reply.source) for reply in replies]

    endpoint.replies, endpoint.models = ["Agent.", "Judge."], ["mock-1", "judge-1"]
    remember_key("sk-of-the-user-0123")
    recorded, replayed = record_and_replay(test)
    forget_key("sk-of-the-user-0123")
    assert recorded == replayed == [("Agent.", "recorded"), ("Judge.", "recorded")]
    assert len(made) == 1 and "sk-" not in FILE.read_text("utf-8")


def test_a_failure_of_the_live_model_is_a_problem_until_a_retry_succeeds(endpoint):
    endpoint.replies = [refusal(401, "Wrong key."), finish("42")]
    cassette = Cassette(FILE, "once")
    run = Run("react", "6 * 7?", model=CassetteModel(cassette)).finish()
    assert "not complete" in "".join(cassette.problems.values())
    assert run.finish().answer == "42" and not cassette.problems


def test_a_damaged_file_is_refused_and_not_recorded_over():
    FILE.write_text('{"seal": "ab', "utf-8")
    with pytest.raises(Exception, match="damaged"):
        Cassette(FILE, "once")


def test_a_recording_that_was_begun_again_is_finished_without_paying_twice(endpoint):
    def run_test(mode, task):
        cassette = Cassette(Path("test.json"), mode)
        return cassette, Run("no_tools", task, model=CassetteModel(cassette)).finish().answer

    endpoint.replies = ["Old.", "New."]
    run_test("once", "The old prompt.")[0].save()
    run_test("again", "The new prompt.")  # an assertion fails, so nothing is saved
    cassette, answer = run_test("once", "The new prompt.")
    cassette.save()
    assert answer == run_test("never", "The new prompt.")[1] == "New."
