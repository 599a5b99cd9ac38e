"""Files as people have them become runs, or get a message that says what is wrong."""

import json
from collections import Counter
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.core import assistant, user
from agentkit.host.textfiles import FileError
from agentkit.logs import read_logs
from agentkit.views.bylines import byline
from agentkit.views.inside import inside
from agentkit.widgets import Stepper
from tests.helpers import kinds, of_kind
from tests.logs.samples import RELEASED_RUNS, as_lines, call, calling, chat, result, trials, written

CHAT_KINDS = ["message", "message", "action", "observation", "text", "message", "end"]


def run_of(content):
    (logged,) = read_logs(written(content))
    return logged.run


def results_by_call(run):
    actions = {action.place: action.args for action in of_kind(run, "action")}
    return [(actions.get(each.place), each.text) for each in of_kind(run, "observation")]


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (chat(), 1),
        ({"messages": chat()}, 1),
        (as_lines(chat()), 1),
        ([chat(), chat()], 2),
        ([{"messages": chat()}, {"traj": chat()}], 2),
        (as_lines([chat(), {"messages": chat()}]), 2),
        (json.dumps({"messages": chat()}, indent=2) * 2, 2),
        (as_lines(message | {"session_id": id} for message in chat() for id in "ab"), 2),
    ],
    ids=range(8),
)
def test_each_shape_of_file_gives_the_same_run(content, count):
    assert [kinds(each.run) for each in read_logs(written(content))] == [CHAT_KINDS] * count


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(encoding):
    file = written(as_lines(chat()).replace("\n", "\r\n"), encoding=encoding)
    assert read_logs(file)[0].key == read_logs(written(chat(), "clean.json"))[0].key


def test_each_card_says_who_wrote_it_and_nothing_is_invented():
    (logged,) = read_logs(written(chat()))
    run = logged.run
    assert [byline(event) for event in run.events] == [
        *("the log's program", "the log's user", "the log's assistant", "tool: look_up"),
        *("the log's assistant", "the log's user", "agentkit"),
    ]
    assert (run.answer, run.stop_reason, logged.reward, logged.passed) == (None,) * 4
    assert "Model:" not in run._repr_html_()
    assert "The real request may have differed" in inside(run.events[2], run.events, run.task)
    assert Stepper(run).meter.value == "Model calls 2 · Tool calls 1"

    named = run_of({"model": "big-1", "messages": chat()[:-1]})
    assert "Model: big-1" in named._repr_html_()
    assert named.answer == "It is in Leeds."


def test_an_anthropic_request_keeps_its_thinking_errors_and_other_blocks():
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AA"}}
    reply = [
        {"type": "thinking", "thinking": "I should look."},
        {"type": "container_upload", "file_id": "cats"},
        {"type": "tool_use", "id": "t1", "name": "zoom", "input": {"by": 2}},
    ]
    failure = {"type": "tool_result", "tool_use_id": "t1", "content": "Too dark", "is_error": True}
    messages = [
        user([{"type": "text", "text": "What is this?"}, image]),
        assistant(reply),
        user([failure, {"type": "text", "text": "Try again."}]),
    ]
    run = run_of({"system": [{"type": "text", "text": "Be brief."}], "messages": messages})
    prompt, question, thought, text, action, observation, turn, _ = run.events
    assert (prompt.text, question.text) == ("Be brief.", "What is this?\n[image_url]")
    assert (thought.kind, thought.text, action.args) == ("thought", "I should look.", {"by": 2})
    assert "cats" in text.text
    assert (observation.tool, observation.text, observation.error) == ("zoom", "Too dark", True)
    assert (turn.by, turn.text) == ("user", "Try again.")


def test_results_find_their_calls_when_ids_are_reused_or_missing():
    first, second = '{"n": 1}', '{"n": 2}'
    messages = [
        *(
            calling(call("f", first, "a"), call("f", second, "b")),
            result("2", "b"),
            result("1", "a"),
        ),
        *(
            calling(call("f", first, "a"), call("f", second, "a")),
            result("1", "a"),
            result("2", "a"),
        ),
        *(calling(call("f", first), call("g", second)), result("2", name="g"), result("1")),
        {"role": "assistant", "function_call": {"name": "f", "arguments": first}},
        {"role": "function", "name": "f", "content": "1"},
    ]
    assert results_by_call(run_of(messages)) == [({"n": n}, str(n)) for n in (2, 1, 1, 2, 2, 1, 1)]


def test_broken_and_unmatched_calls_are_shown_as_they_are():
    messages = [
        *(calling(call("lost", "{}", "a")), user("Hello?")),
        *(calling(call("f", '{"n": ', "a")), result("x" * 9000, "a"), result("Stray", "z")),
        {"role": "assistant", "content": None, "refusal": "I cannot."},
    ]
    run = run_of(messages)
    assert results_by_call(run) == [('{"n": ', "x" * 9000), (None, "Stray")]
    assert "x" * 9000 in run._repr_html_()
    assert of_kind(run, "warning")[0].text == "The log has no call for the next result."
    assert run.events[-1].text.endswith("It has no result for these calls: lost.")
    assert run.answer == "I cannot."


def test_other_fields_are_shown_but_keys_are_not(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-my-own-secret-key")
    record = {
        "info": {"goal": "A refund", "api_key": "sk-theirs"},
        "messages": chat("sk-my-own-secret-key"),
    }
    run = run_of(record)
    for text in (run._repr_html_(), run.to_saved().to_text()):
        assert "A refund" in text
        assert "sk-" not in text


def test_a_log_is_saved_exported_and_stepped_in_a_notebook():
    run = run_of(chat())
    run.save("saved.json")
    run.export("run.html")
    assert "It is in Leeds." in Path("run.html").read_text("utf-8")
    for copy in (Run.load("saved.json"), read_logs("saved.json")[0].run):
        assert [each.to_dict() for each in copy.events] == [each.to_dict() for each in run.events]
    stepper = Stepper(run)
    for button in ("Reset", "Step", "Step", "Step"):
        stepper.buttons[button].click()
        stepper.player.presses.wait()
    assert kinds(stepper.run) == CHAT_KINDS[:3]


def test_released_runs_open_whole_and_never_go_on():
    runs = read_logs(RELEASED_RUNS)
    assert {logged.outcome for logged in runs} == {"answered", "unfinished"}
    for logged in runs:
        events = [event.to_dict() for event in Run.load(logged.file).events]
        assert [event.to_dict() for event in logged.run.finish().events] == events
        assert len(logged.run.rewind(1).finish().events) == 1
        assert Stepper(logged.run).approval.widget.layout.display == "none"
        with pytest.raises(ValueError, match="viewing only"):
            logged.run.fork(1, "Something else")


def test_a_folder_of_trials_is_listed_by_task():
    Path("runs").mkdir()
    for name, task_id in (("a", 10), ("b", 9)):
        written({"task_id": task_id, "messages": chat()}, f"runs/{name}.json")
    assert [each.task_id for each in read_logs(".")] == [9, 10]


def test_rewards_give_outcomes_and_a_trial_with_no_messages_counts():
    records = [*trials(1.0, 0, 0.5, 7, None), {"task_id": 5, "reward": 0, "traj": []}]
    runs = read_logs(written(records))
    assert [each.passed for each in runs] == [True, False, False, None, None, False]
    assert (runs[0].name, kinds(runs[-1].run)) == ("task 0, trial 0", ["end"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no runs"),
        ("[]\n", "holds no runs"),
        ("id,question\n1,Why?\n", "line 1 is not valid JSON"),
        (json.dumps(trials(1, 0), indent=1)[:-90], "is cut off"),
        ([{"question": "Why?", "answer": 1}], 'item 1: .*"messages".* only: question, answer'),
        ({"messages": [user("Hi"), {"from": "gpt"}]}, "message 2: `role` is missing"),
        ([{"role": "model", "parts": ["Hi"]}], "message 1: `content` is missing"),
        ([calling({"function": {"arguments": "{}"}})], "message 1: `function.name` is missing"),
        ([user("Hi")] * 5001, "more than 5,000 messages"),
        ({"format": "agentkit-run", "version": 1}, "is damaged"),
        ("[" * 100_000, "line 1"),
    ],
    ids=range(11),
)
def test_a_file_of_another_shape_is_told_what_is_missing(content, message):
    with pytest.raises(FileError, match=message):
        read_logs(written(content))


def test_a_damaged_line_is_an_error_unless_the_caller_takes_the_problems():
    first, second, third = as_lines(trials(1, 0, 1)).replace("Question", "问题").splitlines()
    content = f"{first}\n{second[:50]}\n{second}\n{third}".encode()
    Path("log.jsonl").write_bytes(content[: content.rindex("问".encode()) + 1])
    with pytest.raises(FileError, match="line 2 is not valid JSON"):
        read_logs("log.jsonl")
    problems = []
    assert [each.task for each in read_logs("log.jsonl", problems.append)] == ["问题 0", "问题 1"]
    assert "line 4 does not end" in str(problems[1])


def test_the_public_airline_runs_lose_no_message(pytestconfig):
    folder = pytestconfig.getoption("--data")
    if not folder:
        pytest.skip("give --data, a folder with tau_airline_gpt4o.json")
    file = pytestconfig.invocation_params.dir / folder / "tau_airline_gpt4o.json"
    runs = read_logs(file)
    assert Counter(each.passed for each in runs) == {True: 84, False: 116}
    for logged, record in zip(runs, json.loads(file.read_bytes()), strict=True):
        messages, events = record["traj"], logged.run.events[:-1]
        texts = [event.text for event in events if event.kind != "action"]
        assert texts == [each["content"] for each in messages if each["content"] is not None]
        tools = [event.tool for event in of_kind(logged.run, "observation")]
        assert tools == [each["name"] for each in messages if each["role"] == "tool"]


def test_a_key_is_hidden_wherever_the_log_has_put_it():
    key = "sk-logged-0123456789"
    messages = [{"role": "user", "content": "Hi.", "api_key": key}]
    [logged] = read_logs(written({"config_list": [{"api_key": key}], "messages": messages}))
    saved = logged.run.to_saved().to_text()
    assert (key in saved, saved.count("[key hidden]")) == (False, 2)


def test_the_result_of_anthropics_own_tool_is_not_the_assistants():
    found = [{"type": "web_search_result", "title": "Error rates"}]
    blocks = [
        {"type": "server_tool_use", "id": "s1", "name": "web_search", "input": {"query": "rate"}},
        {"type": "web_search_tool_result", "tool_use_id": "s1", "content": found},
        {"type": "mcp_tool_use", "id": "m1", "name": "rate", "input": {}},
        {"type": "mcp_tool_result", "tool_use_id": "m1", "content": "Error: 3%", "is_error": False},
        {"type": "text", "text": "It is 3%."},
    ]
    run = read_logs(written([{"role": "assistant", "content": blocks}]))[0].run
    assert [event.kind for event in run.events] == [*["action", "observation"] * 2, "text", "end"]
    assert "Error rates" in run.events[1].text
    assert (run.events[3].error, run.answer) == (False, "It is 3%.")


def test_loose_messages_are_grouped_by_task_and_a_tools_list_stays_whole():
    files = [{"type": "file", "name": "a.txt"}]
    lines = [
        {"role": "user", "content": "One.", "task_id": 1},
        {"role": "user", "content": "Two.", "task_id": 2},
        result(files, task_id=1, reward=1),
    ]
    first, second = read_logs(written(as_lines(lines)))
    assert (first.task_id, first.passed, second.task_id, second.passed) == (1, True, 2, None)
    assert "a.txt" in first.run.events[-2].text
