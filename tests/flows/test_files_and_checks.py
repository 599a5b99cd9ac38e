import json
import re
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.cli import main
from agentkit.flows import Flow, FlowError
from agentkit.host.textfiles import FileError
from tests.cli.test_cli import events
from tests.flows.building import edges, finished, in_line, node

GREET = """
nodes:
  - {id: start, type: var, config: {name: 世界, times: 2, answer: no, day: 2027-01-31}}
  - {id: say, type: python, config: {code: name * times, inputs: "{{start}}"}}
  - {id: end, type: var, config: "{{say}} {{start.answer}} {{start.day}}"}
edges: [[start, say], [say, end]]
"""


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (node("x", "selctor"), "'x', field 'type': There is no type 'selctor'. Did you mean 'selector'"),
        (node("x", "llm", promt="Hi"), "'x', field 'promt': There is no such field. Did you mean 'prompt'"),
        (node("x", "llm", prompt="{{strat.task}}"), "field 'prompt': There is no node 'strat'. Did you mean 'start'"),
        (node("x", v=["{{start.tsk}}"]), "field 'v': start has no field 'tsk'. Did you mean 'task'"),
        (node("x", "llm", prompt="{{x.txt}}"), "Did you mean 'text'"),
        (node("x", "llm", messages="Hi"), "field 'messages': It must be a list"),
        (node("x", "selector", vars=[1, "==", 1], true_goto="stat"), "field 'true_goto': There is no node 'stat'. Did"),
        (node("x", "selector", vars=[1, "contains", 1], true_goto="x"), "field 'vars': 'contains' is not a comparator. Did you mean 'contain'"),
        (node("x", "selector", vars=[1, "{{start.task}}", 1], true_goto="x"), "not a comparator"),
        (node("x", "selector", vars=[1, "=="], true_goto="x"), "needs a right side"),
        (node("x", "injector", from_=1, to="strt.task"), "field 'to': There is no node 'strt'"),
        (node("x", "injector", from_=1, to="x.to"), "cannot be changed"),
        (node("x", "injector", from_=1, to="start.task", operate="apend"), "Did you mean 'append'"),
        (node("x", "injector", to="start.task"), "field 'from': It is missing"),
        (node("x", "python", code="print({{start.task}})"), "never pasted into code"),
        (node("x", "agent", pattern="reakt", task="Hi"), "Did you mean 'react'"),
        (node("x", "agent", task="Hi", options={"max_step": 1}), "Did you mean 'max_steps'"),
        (node("x", "workflow", flow={"nodes": []}), "field 'flow': A flow begins"),
        (node("x", "tool", name="calculater"), "field 'name': There is no tool 'calculater'. Did you mean 'calculator'"),
        (node("x", v="{{start.task|upper}}"), "is not of the form"),
        (node("x", v="{{x.v}}"), "never runs before this node"),
        (node("x", "injector", from_=1, to="start.taskk"), "Did you mean 'task'"),
        (node("start"), "Two nodes have this id"),
    ],
)  # fmt: skip
def test_a_flow_is_refused_before_it_runs(bad, complaint):
    with pytest.raises(FlowError, match=re.escape(complaint)):
        Run(in_line(node("start", task="t"), bad))


@pytest.mark.parametrize(
    ("edge_list", "complaint"),
    [
        (edges("start>ned"), "Did you mean 'end'"),
        ([], "can never run"),
        ([["start"]], "An edge is"),
    ],
)
def test_wrong_edges(edge_list, complaint):
    with pytest.raises(FlowError, match=complaint):
        Flow([node("start"), node("end")], edge_list)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_yaml_json_and_python_give_the_same_flow(encoding):
    Path("a flow.yml").write_bytes(GREET.replace("\n", "\r\n").encode(encoding))
    data = Flow.load("a flow.yml").to_dict()
    Path("a.json").write_bytes(json.dumps(data, ensure_ascii=False).encode(encoding))
    assert Flow.load("a.json").to_dict() == Flow(**data).to_dict() == data
    assert finished(Flow(**data)).answer == "世界世界 no 2027-01-31"


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (GREET.replace('"{{start}}"', "{{start}}"), 'line 4.*Put "quotes"'),
        (GREET + "edges: []", "'edges' appears twice"),
        (GREET + "version: 2\nfuture: 1", "Upgrade agentkit"),
        (GREET + "max_visit: 2", "Did you mean 'max_visits'"),
        ("nodes: !!python/name:os.getcwd", "line 1"),
        ("", "A flow is an object"),
        (BOMB, "limits are"),
        ("nodes: [{id: a, type: workflow, config: {flow: bad.yaml}}]", "contains itself"),
        ("nodes: [{id: a, type: workflow, config: {flow: bda.yaml}}]", "Did you mean 'bad.yaml'"),
    ],
    ids=range(9),
)
def test_a_bad_file_names_the_cause(text, complaint):
    Path("bad.yaml").write_text(text, "utf-8")
    with pytest.raises((FlowError, FileError), match=complaint):
        Flow.load("bad.yaml")


def test_the_command(capsys):
    def agentkit(*arguments):
        return main(arguments), *capsys.readouterr()

    Path("greet.yaml").write_text(GREET, "utf-8")
    status, out, _ = agentkit("flow", "greet.yaml", "--input", "name=07=", "times=3", "--json")
    assert (status, events(out)[-1]["text"]) == (0, "07=07=07= no 2027-01-31")
    status, out, err = agentkit("flow", "greet.yaml", "--save", "run.json")
    assert "Node say (python)" in out
    assert "say = 世界世界" in err
    Path("greet.yaml").unlink()
    assert agentkit("resume", "run.json")[1] == out
    for wrong, advice in [("tsak=1", "Did you mean 'task'"), ("task", "NAME=VALUE")]:
        status, _, err = agentkit("flow", "router", "--input", wrong)
        assert (status, advice in err) == (2, True)


def test_plugins_are_found_beside_the_flow():
    Path("lesson/plugins").mkdir(parents=True)
    Path("lesson/plugins/maths.json").write_text('{"tools": {"one": {"script": "1"}}}', "utf-8")
    flow = {
        "nodes": [node("start"), node("a", "tool", name="maths.one")],
        "edges": edges("start>a"),
    }
    Path("lesson/flow.json").write_text(json.dumps(flow), "utf-8")
    assert finished(Flow.load("lesson/flow.json")).answer == "1"
