from functools import partial
from pathlib import Path

import psutil
import pytest

from agentkit import Run, tool
from agentkit.core import Reply
from agentkit.models import Scripted
from agentkit.parsing.code import parse_script
from agentkit.patterns import code_act
from agentkit.tools import calculator, read_file, sandbox
from agentkit.views import bylines
from tests.helpers import SpyTools, kinds, of_kind


def scripted(*scripts, tools=(calculator,)):
    return Run(code_act, "Go", tools, Scripted([f"<code>\n{code}\n</code>" for code in scripts]))


@pytest.mark.parametrize(
    "reply",
    [
        "Thought: Add.\n<code>\nx = 1\n</code>",
        "Thought: Add.\n<code>\nx = 1\n",
        "Add. <code>x = 1</code>",
        "Add.\r\n```python\r\nx = 1\r\n```",
        "Thought: Add.\nCode:\n```py\n    x = 1\n```",
        "Add.\n<code>\n```python\nx = 1\n```\n</code>",
    ],
)
def test_code_is_found_in_tags_or_a_fence(reply):
    assert parse_script(reply) == (("Add.", "x = 1"), [])


@pytest.mark.parametrize(
    "reply",
    [
        "The file has:\n```\nname,age\n```\n<code>\nx = 1\n</code>",
        "Not this:\n```python\nx = 0\n```\nBut this:\n<code>\nx = 1\n</code>",
        "I will set <code>x</code> now.\n<code>\nx = 1\n</code>",
        "It gave:\n```json\n{}\n```\nSo:\n```python\nx = 1\n```",
        "<code>\nx = 1\n</code>\nObservation: 7\n<code>\nfinal_answer(7)\n</code>",
    ],
)
def test_what_a_reply_only_quotes_is_not_run(reply):
    assert parse_script(reply)[0].code == "x = 1"


def test_a_script_may_hold_a_fence_or_a_tag():
    code = 'text = """\n```python\nx\n```\n"""\nprint("<code>x</code>", text)'
    assert parse_script(f"<code>\n{code}\n</code>")[0].code == code


@pytest.mark.parametrize("form", ["<code>\n{}\n</code>", "```python\n{}\n```"])
def test_a_reply_with_two_scripts_is_sent_back_unrun(form):
    both = "\nOr else:\n".join(form.format(f"calculator('{n}')") for n in (1, 2))
    run = Run(code_act, "Go", [calculator], Scripted([both, "<code>final_answer(4)"])).finish()
    assert "several blocks" in run.events[0].text and "action" not in kinds(run)


def test_a_script_counts_every_row_of_a_long_file():
    Path("rows.csv").write_text("".join(f"{n},pupil {n}\n" for n in range(2000)), "utf-8")
    code = "final_answer(len(read_file('rows.csv').splitlines()))"
    run = scripted(code, tools=[read_file]).finish()
    assert run.answer == "2000"
    run.rewind(len(run.events) - 1).save("run.json")
    assert Run.load("run.json", [read_file], Scripted([])).finish().answer == "2000"


@pytest.mark.parametrize("value", ["3.10", "007", "null", "[1]", "", 3.5, True, None, {"a": "1"}])
def test_a_script_gets_a_tools_value_with_its_type(value):
    run = scripted("final_answer(repr(get()))", tools=[tool(name="get")(lambda: value)])
    assert run.finish().answer == repr(value)


def test_prose_and_half_a_script_are_sent_back_unrun():
    half = Reply("<code>\ncalculator('1')", cut_off=True)
    run = Run(code_act, "Go", [calculator], Scripted(["It is 4.", half, "<code>final_answer(4)"]))
    assert run.finish().answer == "4" and "action" not in kinds(run)


def test_variables_and_functions_last_also_past_an_error():
    run = scripted(
        "def double(n): return 2 * n\nx = 20\nprint('a')\n1 / 0", "final_answer(double(x + 1))"
    )
    assert run.finish().answer == "42" and bylines.author(run.events[-1]) == "the model's code"
    assert run.events[1].error and run.events[1].text.startswith("a\nError: ZeroDivisionError")


def test_it_pauses_inside_a_loop_holds_no_process_and_resumes_from_a_file():
    spy, children = SpyTools(), psutil.Process().children()
    code = "for n in (1, 2):\n    print(refund(n * 111))\nprint('end')"
    run = scripted(code, tools=spy.tools).finish()
    run.approve(run.pending[0].id)
    assert run.finish().pending[0].args == {"amount": 222}
    assert set(psutil.Process().children()) <= set(children)
    assert bylines.author(of_kind(run, "action")[-1]) != "scripted"  # no model wrote 222
    run.save("run.json")
    loaded = Run.load("run.json", spy.tools, Scripted(["<code>final_answer('ok')"]))
    loaded.approve(loaded.pending[0].id)
    assert loaded.finish().answer == "ok" and spy.ran == [("refund", 111), ("refund", 222)]
    assert of_kind(loaded, "observation")[-1].text == "refunded 111\nrefunded 222\nend"


def test_a_rejection_stops_the_script_at_its_line():
    spy = SpyTools()
    run = scripted("refund(5)\nstamp('paid')", "final_answer('no')", tools=spy.tools).finish()
    run.reject(run.pending[0].id, "No receipt.")
    assert "No receipt." in of_kind(run.finish(), "observation")[-1].text and spy.ran == []


def test_a_fork_changes_what_the_script_gets_and_random_numbers_repeat():
    run = scripted(
        "import random\nfinal_answer([calculator('6 * 7') + 1, random.random()])"
    ).finish()
    forked = run.fork(3, "9").finish()
    assert run.answer.startswith("[43, 0.") and forked.answer == run.answer.replace("43", "10", 1)


def test_a_tool_is_a_function_whatever_its_name():
    tools = [tool(name=name)(lambda name=name: name) for name in ("shop.get-it", "sum", "print")]
    run = scripted("final_answer([shop_get_it(), sum(), print_()])", tools=tools).finish()
    assert run.answer == '["shop.get-it", "sum", "print"]'


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("search('a')", "NameError"),
        ("calculator('1', '2')", "too many arguments"),
        ("calculator(sum='1')", "Wrong arguments"),
        ("open('a.txt').read()", "PermissionError"),
        ("import time\ntime.time()", "not supported"),
        ("list(map(calculator, ['1']))", "cannot be called from inside map"),
        ("sorted(['2', '1'], key=lambda x: calculator(x))", "cannot be called from inside map"),
        ("def (", "SyntaxError"),
        ("final_answer()", "takes one value"),
        ("while True: calculator('1')", "50 times"),
        ("x = 'a' * 10**9", "MemoryError"),
        ("x = 'a' * 10**9", "limits are 5 s"),
    ],
)
def test_a_scripts_error_is_reported_and_the_variables_survive(code, cause):
    assert_fails_and_keeps_variables(code, cause)


@pytest.mark.parametrize(
    ("code", "cause"), [("while True: print('a' * 1000)", "limit"), ("while True: pass", "0.3 s")]
)
def test_an_endless_script_is_stopped_and_the_variables_survive(monkeypatch, code, cause):
    monkeypatch.setattr(sandbox, "session", partial(sandbox.session, seconds=0.3))
    assert_fails_and_keeps_variables(code, cause)


def assert_fails_and_keeps_variables(code, cause):
    run = scripted("kept = 7", code, "final_answer(kept)").finish()
    observation = of_kind(run, "observation")[-1]
    assert (
        observation.error
        and cause in observation.text
        and len(observation.text) < 20_000
        and run.answer == "7"
    )
