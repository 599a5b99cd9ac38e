import sys
from functools import partial
from pathlib import Path

import pydantic_monty
import pytest

from agentkit import Run, ToolError
from agentkit.core import PatternError
from agentkit.models import Scripted
from agentkit.patterns import passes_tests, reflection
from agentkit.tools import python, script_tool
from agentkit.tools.sandbox import run_script
from tests.helpers import of_kind, text_sent_in


def test_the_python_tool_shows_what_is_printed_and_the_last_value():
    assert python("print('库存')\nsum(range(101))") == "库存\n5050"
    assert python("x = 1") == "It ran, and printed nothing."


def test_the_modules_named_to_the_model_are_there():
    modules = python.description.partition("may import ")[2].partition(".")[0].replace(" and", ",")
    assert python(f"import {modules}\nmath.isqrt(17)") == "4"


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n    yield 1\nlist(f())",
        "x = [1]\ndel x[0]",
        "class A:\n    @property\n    def b(self): return 1\nA().b",
        "class Mine(Exception): pass",
        "import numpy",
    ],
)
def test_what_the_sandbox_lacks_is_named_as_the_cause(code):
    with pytest.raises(ToolError, match="subset of Python"):
        python(code)


@pytest.mark.parametrize(
    "code",
    [
        "open({file!r}).read()",
        "open({file!r}, 'w').write('changed')",
        "from pathlib import Path\nPath({file!r}).read_text()",
        "import os\nos.environ['MARKER']",
        "import socket",
        "import subprocess",
    ],
)
def test_no_files_network_or_environment(code, monkeypatch):
    monkeypatch.setenv("MARKER", "marker")
    file = Path("notes.txt").resolve()
    file.write_text("marker", "utf-8")
    with pytest.raises(ToolError):
        python(code.format(file=str(file)))
    assert file.read_text("utf-8") == "marker"


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("while True: pass", "limits|stopped"),
        ("import time\nwhile True: time.sleep(0.4)", "limits"),
        ("x = 'a' * 10**9", "limits|stopped"),
        ("while True: print('a' * 999)", "limits"),
        ("def f(): return f()\nf()", "RecursionError"),
        ("list(range(200000))", "too large"),
        ("x = [1]\nfor _ in range(40): x = [x, x]\nx", "too large|stopped|limits|could not"),
        ("x = 1\n1 / 0", "ZeroDivisionError.*\nLine 2: 1 / 0"),
        ("def f(:", "SyntaxError"),
    ],
)
def test_limits_and_errors_are_named_and_the_next_script_runs(code, complaint):
    with pytest.raises(ToolError, match=complaint):
        run_script(code, seconds=0.5)
    assert run_script("1 + 1").value == 2


def test_an_argument_is_a_value_and_never_code():
    parameters = {"text": "string", "times": {"type": "integer", "default": 2}}
    repeat = script_tool("repeat", "text * times", parameters)
    assert repeat(**repeat.convert({"text": "'); 1/0 #"})) == "'); 1/0 #" * 2
    with pytest.raises(ToolError, match="times: 'x' is not of type"):
        repeat.convert({"text": "a", "times": "x"})


def test_a_critic_that_runs_tests():
    drafts = [f"Here:\n```python\ndef double(x):\n    return x {op} 2\n```" for op in "+*"]
    critic = passes_tests("assert double(5) == 10")
    run = Run(reflection, "Write double", [python], Scripted(drafts), critic=critic).finish()
    assert [verdict.passed for verdict in of_kind(run, "critique")] == [False, True]
    assert "assert double(5) == 10" in text_sent_in(run.model.requests[1])
    with pytest.raises(PatternError, match="add `python`"):
        Run(reflection, "Write double", [], Scripted(drafts), critic=critic).finish()


def test_a_draft_cannot_pass_by_ending_early():
    critic = passes_tests("assert False")
    model = Scripted(["raise SystemExit(0)"])
    run = Run(reflection, "task", [python], model, critic=critic, max_reflections=0).finish()
    assert run.stop_reason == "max_reflections"


def test_a_sandbox_that_cannot_start_is_a_tool_error(monkeypatch, tmp_path):
    missing = partial(pydantic_monty.Monty, binary_path=str(tmp_path / "missing"))
    monkeypatch.setattr(pydantic_monty, "Monty", missing)
    with pytest.raises(ToolError, match="could not run this"):
        run_script("1")
    monkeypatch.setitem(sys.modules, "pydantic_monty", None)
    with pytest.raises(ToolError, match="could not run this"):
        run_script("1")
