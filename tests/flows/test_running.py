import json
import threading
from dataclasses import replace

import pytest

from agentkit import Ask, Call, Run, tool
from agentkit.flows import NODE_TYPES, Flow, FlowError, node_type
from agentkit.flows.conditions import holds
from agentkit.host.language import in_language, translate
from agentkit.models import Scripted
from tests.flows.building import edges, end, finished, in_line, node, visited
from tests.helpers import SpyTools, act, finish, kinds, of_kind

LOOKS_LIKE_CODE = "{{start.secret}} '); 1/0 # is_null"


def test_references_reach_fields_and_items_and_keep_their_type():
    start = node("start", n=7, box={"items": [{"名": "笔"}, 2], "a b": True})
    wanted = ["{{start.n}}", "{{ start.box.items[0].名 }}!", "{{start.box.items.-1}}"]
    wanted += ['{{start.box["a b"]}}', "n={{start.n}} {{start.box.items}}", '{"a": {"b": 1}}']
    assert json.loads(finished(in_line(start, end(wanted))).answer) == [
        7, "笔!", 2, True, 'n=7 [{"名": "笔"}, 2]', '{"a": {"b": 1}}',
    ]  # fmt: skip


def test_what_a_user_a_tool_or_the_model_wrote_is_never_expanded_or_run():
    @tool
    def echo(text: str) -> str:
        return text

    flow = in_line(
        node("start", said="", secret="LEAKED"),
        node("call", "tool", name="echo", args={"text": "{{start.said}}"}),
        node("put", "injector", from_="{{call.text}}", to="ask.prompt", operate="append"),
        node("ask", "llm", prompt=""),
        node("code", "python", code="text + '!'", inputs={"text": "{{ask.text}}"}),
        node(
            "sub",
            "workflow",
            flow=in_line(node("start", x="", secret="LEAKED"), end("{{start.x}}")),
            inputs={"x": "{{code}}"},
        ),
        end("<{{sub}}>"),
    )
    run = finished(flow, lambda messages: messages[-1]["content"], [echo], said=LOOKS_LIKE_CODE)
    assert run.answer == f"<{LOOKS_LIKE_CODE}!>"


@pytest.mark.parametrize(
    ("items", "result"),
    [
        (["42", "==", 42], True),
        (["007", "==", "7"], False),
        ([1, "==", True], False),
        (["a", "!=", "b"], True),
        (["10", ">", "9"], True),
        ([2, ">=", 2.0, 1, "<", 2, 2, "<=", 2], True),
        (["pens", "contain", "pen", [1, 2], "contain", "2", {"a": 1}, "no_contain", "b"], True),
        ([None, "is_null", 0, "no_null", "", "no_null"], True),
        ([None, "no_null", None, ">", 3], False),
        (["is_null", "==", "is_null"], True),
    ],
)
def test_comparators(items, result):
    assert holds("and", items) == holds("且", items) == result


def test_or():
    assert holds("or", [1, "==", 2, 1, "==", 1])
    assert not holds("或", [1, "==", 2, 1, "is_null"])


def test_a_join_runs_once_with_both_results():
    nodes = [
        node("start"),
        node("a", v=1),
        node("b"),
        node("c", v=2),
        node("j", v="{{a.v}}{{c.v}}"),
    ]
    run = finished(Flow(nodes, edges("start>a>j start>b>c>j")))
    assert (visited(run), run.answer) == (["start", "a", "b", "c", "j"], '{"v": "12"}')


@pytest.mark.parametrize(("go", "answer"), [(True, "AC"), (False, "AD")])
def test_a_join_does_not_wait_for_a_skipped_branch(go, answer):
    pick = node(
        "pick", "selector", vars=["{{start.go}}", "==", True], true_goto="c", false_goto="d"
    )
    nodes = [node("start", go=True), pick, *(node(id, v=id.upper()) for id in "acd")]
    flow = Flow([*nodes, end("{{a.v}}{{c.v}}{{d.v}}")], edges("start>a>end start>pick c>end d>end"))
    run = finished(flow, go=go)
    assert (run.answer, visited(run).count("end")) == (answer, 1)


def counter(to, **options):
    """A loop in one branch, beside a branch that is over at once."""
    nodes = [
        node("start", n=0, seen=[]),
        node("add", "python", code="n + 1", inputs={"n": "{{start.n}}"}),
        node("set", "injector", from_="{{add}}", to="start.n"),
        node("log", "injector", from_="{{add}}", to="start.seen", operate="append"),
        node("more", "selector", vars=["{{start.n}}", "<", to], true_goto="add", false_goto="end"),
        node("quick"),
        end("{{start.seen}}"),
    ]
    return Flow(nodes, edges("start>add>set>log>more start>quick>end"), **options)


def test_a_join_waits_for_a_loop():
    run = finished(counter(3))
    assert (run.answer, visited(run).count("end")) == ("[1, 2, 3]", 1)
    assert run.variables["start"] == {"n": 3, "seen": [1, 2, 3]}


def test_reaching_the_limit_of_a_loop_is_an_error_that_says_so():
    run = finished(counter(99, max_visits=2))
    assert (run.status, run.stop_reason, visited(run).count("add")) == ("failed", "max_visits", 2)
    assert "'add' has run 2 times" in run.events[-1].text
    assert run.finish().status == "failed"


def test_branches_really_overlap_and_their_changes_merge_in_order():
    second_is_done = threading.Event()

    @tool
    def slow() -> bool:
        return second_is_done.wait(20)

    @tool
    def signal() -> None:
        second_is_done.set()

    nodes = [
        node("start", log=""),
        node("a", "tool", name="slow"),
        node("b"),
        node("c", "tool", name="signal"),
    ]
    nodes += [node(f"{x}2", "injector", from_=x, to="start.log", operate="append") for x in "ac"]
    flow = Flow([*nodes, end("{{a.text}} {{start.log}}")], edges("start>a>a2>end start>b>c>c2>end"))
    assert finished(flow, tools=[slow, signal]).answer == "true ac"


def test_with_no_end_the_last_node_answers():
    assert (
        finished(in_line(node("start"), node("ask", "llm", prompt="Hi")), ["Hello"]).answer
        == "Hello"
    )


def test_the_shipped_react_flow_talks_as_function_calling_does():
    def script():
        return Scripted([[Call("calculator", {"expression": e}) for e in ("6*7", "1/0")], "42"])

    as_a_flow, as_a_pattern = (
        Run(p, "task", model=script()).finish() for p in ("flow:react", "function_calling")
    )
    assert (as_a_flow.answer, len(of_kind(as_a_flow, "observation"))) == ("42", 2)
    assert as_a_flow.model.requests[0].content() == as_a_pattern.model.requests[0].content()
    said = [
        [m["content"] for m in run.model.requests[1].messages] for run in (as_a_flow, as_a_pattern)
    ]
    assert said[0] == said[1]


def test_any_pattern_is_a_node():
    def mine(task, tools):
        return (yield Ask(task)).text.upper()

    flow = in_line(
        node("start"),
        node("first", "agent", task="6*7", tools=["calculator"], options={"max_steps": 2}),
        node("second", "agent", pattern=mine, task="{{first.text}}"),
    )
    assert finished(flow, [act("calculator", expression="6*7"), finish("42"), "ok"]).answer == "OK"


def test_a_student_adds_a_type(monkeypatch):
    monkeypatch.setitem(NODE_TYPES, "shout", None)  # so that it is gone afterwards
    node_type("shout")(lambda config: {"text": config["text"].upper()})
    flow = in_line(node("start", a="hi"), node("s", "shout", text="{{start.a}}"), end("{{s.text}}"))
    assert finished(flow).answer == "HI"


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (
            node("x", v="{{start.box.itms}}"),
            "Node 'x', field 'v': start.box has no field 'itms'. Did",
        ),
        (node("x", v="{{start.box.items[3]}}"), "no item 3"),
        (node("x", "python", code="1 / 0"), "Node 'x': ZeroDivisionError"),
        (node("x", "llm", messages="{{start.box}}"), "field 'messages': It must be a list"),
    ],
)
def test_a_fault_at_run_time_fails_the_run_with_its_place(bad, complaint):
    run = finished(in_line(node("start", box={"items": []}), bad))
    assert (run.status, run.stop_reason) == ("failed", "flow_error")
    assert complaint in run.events[-1].text


def test_a_fault_is_translated_after_saving_but_the_scripts_own_error_is_not():
    finished(in_line(node("start"), node("x", "python", code="1 / 0"))).save("run.json")
    with in_language("zh"):
        lines = translate(Run.load("run.json").events[-1].text).splitlines()
    assert lines == ["节点 'x'：ZeroDivisionError: division by zero", "第 1 行：1 / 0"]


def test_an_error_names_its_node_whatever_its_first_word_is(monkeypatch):
    def fails(config):
        raise FlowError("Node modules are missing.")

    monkeypatch.setitem(NODE_TYPES, "build", None)  # so that it is gone afterwards
    node_type("build")(fails)
    run = finished(in_line(node("start"), node("x", "build")))
    assert run.events[-1].text == "Node 'x': Node modules are missing."


def test_a_value_that_doubles_for_ever_is_stopped():
    grow = node("grow", "injector", from_="{{start.text}}", to="start.text", operate="append")
    run = finished(Flow([node("start", text="ab"), grow], edges("start>grow>grow")))
    assert "past the limit" in run.events[-1].text


def refund_flow():
    pay = in_line(
        node("start", amount=0),
        node("pay", "tool", name="refund", args={"amount": "{{start.amount}}"}),
    )
    nodes = [node("start"), node("look", "tool", name="order", args={"id": 7})]
    nodes += [
        node("sub", "workflow", flow=pay, inputs={"amount": 5}),
        end("{{look.text}}; {{sub.text}}"),
    ]
    return Flow(nodes, edges("start>look>end start>sub>end"))


def test_a_flow_is_approved_saved_and_forked_like_any_pattern():
    spy = SpyTools()
    run = finished(refund_flow(), tools=spy.tools)
    assert (run.status, spy.ran) == ("waiting", [("order", 7)])
    assert "Now at: sub" in repr(run.flowchart())
    run.save("run.json")
    run = Run.load("run.json", spy.tools, Scripted([]))
    run.approve(run.pending[0].id, {"amount": 4})
    assert run.finish().answer.endswith("refunded 4")
    fork = run.fork(of_kind(run, "observation")[-1].seq, "declined").finish()
    assert (fork.answer.endswith("declined"), spy.ran) == (True, [("order", 7), ("refund", 4)])


def test_a_log_cut_at_any_entry_resumes():
    whole = finished(counter(2))
    saved = whole.to_saved()
    for cut in range(len(saved.entries)):
        run = Run.load(replace(saved, entries=saved.entries[:cut]), model=Scripted([])).finish()
        assert (run.answer, kinds(run)) == (whole.answer, kinds(whole))


def test_the_picture_lights_the_node_and_shows_text_as_text():
    run = Run(in_line(node("start", a="<b>$1 & C:\\new"), end("x")), model=Scripted([]))
    run.step(1)
    picture = run.flowchart()._repr_html_()
    assert "► start" in picture
    assert "&lt;b&gt;$1 &amp; C:\\new" in picture


def test_inside_a_loop_a_join_waits_for_an_inner_loop():
    def choose(id, value, true_goto, false_goto):
        return node(
            id, "selector", vars=[value, "==", ""], true_goto=true_goto, false_goto=false_goto
        )

    nodes = [node("start", done=""), *map(node, ["head", "a", "x", "y", "j"]), end("ok")]
    nodes += [choose("while", "{{start.done}}", "if", "j"), choose("if", "", "x", "y")]
    nodes += [
        node("k", "injector", from_="yes", to="start.done"),
        choose("again", "no", "head", "end"),
    ]
    run = finished(Flow(nodes, edges("start>head>a>j>again head>while x>k y>k k>while")))
    assert (run.answer, visited(run).count("j")) == ("ok", 1)


def test_a_loop_back_to_start_keeps_its_variables():
    add = node("add", "injector", from_="x", to="start.text", operate="append")
    more = node("more", "selector", vars=["{{start.text}}", "!=", "xx"], true_goto="start")
    assert finished(in_line(node("start", text=""), add, more)).variables["start"] == {"text": "xx"}


def test_two_patterns_of_one_name_stay_apart():
    def saying(word):
        def pattern(task, tools):
            yield Ask(task)
            return word

        return node(word, "agent", pattern=pattern, task="Hi")

    flow = in_line(node("start"), saying("a"), saying("b"), end("{{a.text}}{{b.text}}"))
    assert finished(flow, ["", ""]).answer == "ab"


@pytest.mark.parametrize(
    "nodes",
    [
        [node("x", "agent", pattern="hitl", task="Go", tools=["order"])],
        [
            node("x", "llm", prompt="Go", tools=["order"]),
            node("y", "tool", calls="{{x.tool_calls}}"),
        ],
    ],
)
def test_a_model_can_use_only_its_nodes_tools(nodes):
    spy, calls = SpyTools(), [Call("stamp", {"text": "a"}), Call("order", {"id": 7})]
    run = finished(in_line(node("start"), *nodes), [calls, "Done."], spy.tools)
    assert (run.status, spy.ran) == ("done", [("order", 7)])


def test_a_node_gets_a_tools_whole_value_with_its_type():
    @tool
    def rows() -> list:
        return ["3.10"] * 5000

    flow = in_line(
        node("start"),
        node("call", "tool", name="rows", args={}),
        node("count", "python", code="[len(rows), rows[-1]]", inputs={"rows": "{{call.value}}"}),
        end("{{count}}"),
    )
    assert json.loads(finished(flow, tools=[rows]).answer) == [5000, "3.10"]


def test_a_models_call_that_no_node_runs_is_refused_visibly():
    flow = in_line(node("start"), node("ask", "llm", prompt="Go", tools=["stamp"]), end("Done."))
    spy = SpyTools()
    run = finished(flow, [Call("stamp", {"text": "it"})], spy.tools)
    assert "No tool node ran the model's call of stamp." in run._repr_html_().replace("&#x27;", "'")
    assert spy.ran == []
