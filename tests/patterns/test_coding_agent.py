import pytest

from agentkit import Run, ToolError
from agentkit.models import Scripted
from agentkit.patterns import coding_agent
from agentkit.tools.builtin.project import SAMPLE, edit_file, run_tests
from tests.helpers import act, finish, of_kind

MEND = act("edit_file", path="fares.py", old="children * ADULT", new="children * CHILD")


def test_a_claim_is_not_believed_and_a_real_edit_is():
    run = Run(coding_agent, "Mend it", model=Scripted([finish("Done!"), MEND, finish("Now.")]))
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
    run = Run(coding_agent, "Mend it", model=Scripted(lambda _: finish("Done!"))).finish()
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
