import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agentkit import Ask, Call, Run, Thought, tool
from agentkit.host.textfiles import FileError
from agentkit.models import Scripted
from agentkit.patterns import function_calling, plan_execute, react, reflection
from agentkit.storage import saved_run
from agentkit.tools import calculator
from tests.helpers import SpyTools, act, finish
from tests.run.test_time_travel import approve_all_that_is_certain, does_everything

SEEDED = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
FILE = Path("my runs 运行/run.json")


def all_of(run):
    return [(event.to_dict(), event.reply) for event in run.events], run.status, run.task


def half_way(task="库存 ✅ café"):
    run = Run(react, task, [calculator], Scripted([act("calculator", expression="6*7")]))
    run.step(3)
    run.save(FILE)
    return run


@SEEDED
@given(st.text(min_size=1).filter(str.strip), st.text(st.characters()), st.text())
def test_any_text_comes_back_as_it_was(task, result, answer):
    @tool
    def echo(text: str) -> str:
        return text

    script = Scripted([Call("echo", {"text": result}), f"It is {answer}"])
    run = Run(function_calling, task, [echo], script).finish()
    run.save(FILE)
    assert all_of(Run.load(FILE)) == all_of(run)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
def test_a_file_saved_again_by_an_editor_still_opens(encoding):
    run = half_way("仓库里还有多少库存？")
    FILE.write_bytes(FILE.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    loaded = Run.load(FILE, model=Scripted([finish("42")]))
    assert all_of(loaded) == all_of(run)
    assert loaded.finish().answer == "42"


def test_the_file_grows_linearly():
    def size(steps):
        script = [act("calculator", expression=f"{n}+1") for n in range(steps)] + [finish("ok")]
        Run(react, "task", [calculator], Scripted(script), max_steps=999).finish().save(FILE)
        return FILE.stat().st_size

    assert size(200) < 10.5 * size(20)


def test_an_unknown_pattern_or_tool_opens_for_viewing_and_nothing_is_imported():
    def react(task, tools):
        yield Thought("Mine, though it has a built-in's name.")
        return (yield Ask(task))

    spy = SpyTools()
    run = Run(react, "task", spy.tools[:1], Scripted([]))
    next(run)
    run.save(FILE)
    viewed = Run.load(FILE)
    viewed.save(FILE)
    assert "built-in&#x27;s name" in viewed._repr_html_()
    with pytest.raises(ValueError, match=r"viewing only.*pattern=react, tools=\[order\]"):
        next(viewed)
    assert Run.load(FILE, spy.tools[:1], Scripted(["ok"]), react).finish().answer == "ok"

    Path("trap.py").write_text("open('sprung', 'w')", "utf-8")
    FILE.write_text(FILE.read_text("utf-8").replace("custom:react", "trap.py:go"), "utf-8")
    assert Run.load(FILE).recipe.missing
    assert not Path("sprung").exists()


def test_a_function_among_the_options_must_be_passed_again():
    Run(reflection, "task", [], Scripted([]), critic=lambda draft: True).save(FILE)
    with pytest.raises(ValueError, match="critic="):
        next(Run.load(FILE))
    assert Run.load(FILE, model=Scripted(["a"]), critic=lambda draft: True).finish().answer == "a"


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[1, 2]", "not a saved agentkit run"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer agentkit.*Update"),
        (lambda text: text.replace('"seconds"', '"secs"'), 'log entry 5 has no "seconds"'),
        (
            lambda text: text.replace('"state": {}', f'"state": {{"a": {"[" * 200}{"]" * 200}}}'),
            "nested",
        ),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_message(damage, complaint):
    half_way()
    FILE.write_text(damage(FILE.read_text("utf-8")), "utf-8")
    with pytest.raises(FileError, match=f"run.json.*{complaint}"):
        Run.load(FILE)


@SEEDED
@given(st.data())
def test_damage_anywhere_is_refused_or_harmless(data):
    run = Run(plan_execute, "task", SpyTools().tools, Scripted(does_everything))
    whole = node = json.loads(json.dumps(approve_all_that_is_certain(run).to_saved().to_json()))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, 7, "x", [], {}, [7], {"x": 1}]))
    Path("run.json").write_text(json.dumps(whole), "utf-8")
    try:
        loaded = Run.load("run.json")
    except FileError:
        return
    assert "ak-trace" in loaded._repr_html_()
    assert len(loaded.events) >= len(run.events)


def test_a_failed_save_leaves_the_old_file_whole(monkeypatch):
    run = half_way()
    before = FILE.read_bytes()

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(FileError, match="No space left"):
        run.rewind(1).save(FILE)
    assert (FILE.read_bytes(), list(FILE.parent.iterdir())) == (before, [FILE])


def test_the_size_limit_holds_both_ways(monkeypatch):
    run = half_way()
    monkeypatch.setattr(saved_run, "MAX_BYTES", 100)
    with pytest.raises(FileError, match="limit"):
        run.save("other.json")
    with pytest.raises(FileError, match=r"run\.json"):
        Run.load(FILE)
