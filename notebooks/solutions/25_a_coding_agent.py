"""Solutions. 25. A coding agent"""

from dataclasses import replace

from agentkit.tools.builtin.project import TOOLS


def my_project():
    return {
        "marks.py": "def mean(marks):\n    return sum(marks) / 2\n",
        "test_marks.py": (
            "from marks import mean\n\n"
            "def test_two():\n    assert mean([2, 4]) == 3\n\n"
            "def test_three():\n    assert mean([1, 2, 3]) == 2\n"
        ),
    }


def reviewed_tools():
    return [replace(each, needs_approval=each.name == "edit_file") for each in TOOLS]


def mend_the_edit(run):
    edit = 'edit_file(path="fares.py", old="children * ADULT", new="children * CHILD")'
    return run.fork(9, f"Action: {edit}")
