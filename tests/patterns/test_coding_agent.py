import pytest

from agentkit import Run, ToolError
from agentkit.models import Scripted
from agentkit.patterns import coding_agent
from agentkit.tools.builtin.project import SAMPLE, edit_file, run_tests
from tests.helpers import act, finish, of_kind

FIX = act("edit_file", path="fares.py", old="children * ADULT", new="children * CHILD")


def test_a_claim_is_not_believed_and_a_real_edit_is():
    run = Run(coding_agent, "Fix it", model=Scripted([finish("Done!"), FIX, finish("Now.")]))
    tests = [
        event.error for event in of_kind(run.finish(), "observation") if event.tool == "run_tests"
    ]
    assert (tests, run.answer) == ([True, True, False], "Now.")
    edit = next(event for event in of_kind(run, "observation") if event.tool == "edit_file")
    assert "+    return adults * ADULT + children * CHILD</ins>" in edit._repr_html_()
    assert run.rewind(edit.seq - 1).state == {} and "CHILD\n" in run.state["files"]["fares.py"]
    run.rewind(edit.seq).save("run.json")
    assert Run.load("run.json", model=Scripted([finish("Now.")])).finish().stop_reason == "finished"


def test_it_says_when_the_tests_still_fail():
    run = Run(coding_agent, "Fix it", model=Scripted(lambda _: finish("Done!"))).finish()
    assert run.stop_reason == "tests_fail" and "Done!" not in run.answer


@pytest.mark.parametrize(
    ("path", "old", "cause"),
    [
        ("test_fares.py", "26", "cannot be edited"),
        ("fares.py", "ADULT", "one place"),
        ("fares.py", "", "one place"),
        ("fares.py", "nothing like it", "is not in"),
        ("other.py", "a", "no file"),
        ("../up.py", "", "names such as"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(path, old, cause):
    with pytest.raises(ToolError, match=cause):
        edit_file(path, old, "new", {})


def test_files_as_windows_saves_them_and_a_broken_one():
    files = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in SAMPLE.items()}
    with pytest.raises(ToolError, match="1 of 2 tests failed"):
        run_tests({"files": files})
    with pytest.raises(ToolError, match=r"(?s)2 of 2.*SyntaxError"):
        run_tests({"files": SAMPLE | {"fares.py": "def fare(:"}})


@pytest.mark.parametrize(
    ("path", "source", "report"),
    [
        ("test_a.py", "class TestFare:\n    def test_it(self):\n        assert 0", "1 of 2 tests"),
        ("a_test.py", "def test_it():\n    assert 0", "1 of 2 tests"),
        ("test_a.py", "if True:\n    def test_it():\n        assert 0", "1 of 2 tests"),
        ("test_a.py", "async def test_it():\n    assert 0", "1 of 2 tests"),
        ("test_a.py", "def test_it(tmp_path):\n    pass", "test_it was not run"),
        ("test_a.py", "@mark\ndef test_it():\n    pass", "test_it was not run"),
        ("test_a.py", "class A(TestCase):\n    def test_it(self): 0", "A.test_it was not run"),
        ("test_a.py", "def test_it(:", "test_a.py was not run"),
    ],
)
def test_whatever_pytest_would_collect_is_run_or_named(path, source, report):
    with pytest.raises(ToolError, match=report):
        run_tests({"files": {"test_good.py": "def test_good():\n    pass", path: source}})


def test_an_edit_changes_only_what_its_diff_shows():
    state = {"files": {"a.py": "\ufeffa = 1\r\nb = 2\r\nc = 3\nd = 4", "b.py": "x = 1\r\n"}}
    diff = edit_file("a.py", "a = 1\nb = 2", "a = 5\nb = 6", state)
    assert state["files"] == {"a.py": "\ufeffa = 5\r\nb = 6\r\nc = 3\nd = 4", "b.py": "x = 1\r\n"}
    changed = [line for line in diff.splitlines()[2:] if line.startswith(("+", "-"))]
    assert changed == ["-a = 1", "-b = 2", "+a = 5", "+b = 6"]
