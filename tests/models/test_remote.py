"""What real endpoints send, through the real client."""

import json
from dataclasses import replace

import pytest

from agentkit import Run, tool
from agentkit.models import Remote
from agentkit.patterns import function_calling, react, reflection
from agentkit.tools import calculator, current_time
from tests.endpoint import Endpoint, Raw, call, calls, delta, refusal, sse, stream, text, whole
from tests.helpers import SpyTools, act, finish, kinds, of_kind, verdict

ARGUMENTS = '{"expression": "6*7"}'


def results(run):
    return [event.text for event in of_kind(run, "observation")]


def test_tokens_stream_to_the_viewer_and_the_reply_is_counted_and_signed(endpoint, monkeypatch):
    monkeypatch.setenv("AGENT_TEMPERATURE", "0.3")
    endpoint.replies, tokens = [finish("a\u2028b 库存")], []
    run = Run(react, "task", on_token=lambda scope, token: tokens.append(token)).finish()
    (reply,) = run.log.replies
    assert (len(tokens) > 5, "".join(tokens), run.answer) == (True, reply.text, "a\u2028b 库存")
    assert (reply.source, reply.model, reply.prompt_tokens, reply.completion_tokens) == (
        "live",
        "mock-1",
        11,
        5,
    )
    assert (reply.sent, reply.sent["temperature"]) == (endpoint.bodies[0], 0.3)
    assert endpoint.keys_seen == [endpoint.key]


def piece(arguments, index=None, id=None, name=None):
    return delta(
        tool_calls=[{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]
    )


@pytest.mark.parametrize(
    "pieces",
    [
        [
            piece("", 0, "a", "calculator"),
            piece("", 1, "b", "calculator"),
            piece(ARGUMENTS, 0),
            piece(ARGUMENTS[:5], 1),
            piece(ARGUMENTS[5:], 1),
        ],
        [
            piece(ARGUMENTS[:5], 0, "a", "calculator"),
            piece(ARGUMENTS[5:], 0, "a", "calculator"),
            piece(ARGUMENTS, 1, "b", "calculator"),
        ],
        [piece(ARGUMENTS, 0, "a", "calculator"), piece(ARGUMENTS, 0, "b", "calculator")],
        [piece(ARGUMENTS, id="", name="calculator"), piece(ARGUMENTS, id="", name="calculator")],
    ],
    ids=["interleaved", "repeated names", "one index", "no index or id"],
)
def test_calls_are_put_together_from_a_stream(endpoint, pieces):
    endpoint.replies = [stream(*pieces, delta("tool_calls"), "[DONE]"), "ok"]
    run = Run(function_calling, "task").finish()
    assert (results(run), run.answer) == (["42", "42"], "ok")


@pytest.mark.parametrize("id", ["", None, "same"])
def test_empty_or_repeated_ids_are_made_unique(endpoint, id):
    twice = calls(call("calculator", ARGUMENTS, id), call("calculator", ARGUMENTS, id))
    endpoint.replies = [twice, twice, "ok"]
    assert Run(function_calling, "task").finish().answer == "ok"


@pytest.mark.parametrize(
    "function", [{"arguments": {}}, {"arguments": ""}, {"arguments": None}, {}]
)
def test_arguments_that_are_an_object_or_absent_still_run(endpoint, function):
    endpoint.replies = [calls({"id": "a", "function": {"name": "current_time", **function}}), "ok"]
    assert "UTC" in results(Run(function_calling, "task", [current_time]).finish())[0]


@pytest.mark.parametrize(
    ("arguments", "finish_reason"),
    [
        ('{"text":', "length"),
        ('{"text": "ab', "tool_calls"),
        ('{"text": "ab"', "stop"),
        ("", "length"),
        ("[1]", "stop"),
    ],
)
def test_arguments_that_were_cut_off_run_nothing(endpoint, arguments, finish_reason):
    spy = SpyTools()
    endpoint.replies = [whole({"tool_calls": [call("stamp", arguments)]}, finish_reason), "ok"]
    run = Run(function_calling, "task", spy.tools).finish()
    assert ("cut off" in results(run)[0], spy.ran, run.answer) == (True, [], "ok")


@pytest.mark.parametrize("reasoning", ["I should multiply.", ""])
def test_what_a_provider_wants_back_goes_back_after_save_load_and_fork(endpoint, reasoning):
    signature = {"google": {"thought_signature": "abc"}}
    made = call("calculator", ARGUMENTS, extra_content=signature)
    endpoint.needs_reasoning, endpoint.always = True, "ok"
    endpoint.replies = [calls(made, reasoning_content=reasoning, extra_content=signature)]
    run = Run(function_calling, "task")
    seq = next(event.seq for event in run if event.kind == "observation")
    run.save("run.json")
    for other in (run, Run.load("run.json"), Run.load("run.json").fork(seq, "43")):
        assert other.finish().answer == "ok"
        assert endpoint.bodies[-1]["messages"][2] == {
            "role": "assistant", "content": "", "tool_calls": [made],
            "reasoning_content": reasoning, "extra_content": signature,
        }  # fmt: skip
    assert len(endpoint.bodies) == 4


def test_a_call_written_by_a_person_gets_the_reasoning_that_the_server_demands(endpoint):
    endpoint.needs_reasoning, endpoint.always = True, "ok"
    run = Run(function_calling, "task", model="you").finish()
    run.reply(act("calculator", expression="1"))
    assert run.resume("remote").finish().answer == "ok"


def test_reasoning_under_its_other_name_is_a_thought(endpoint):
    endpoint.replies = [
        stream(delta(reasoning="Hm, "), delta(reasoning="easy."), delta("stop", content="4"))
    ]
    assert [event.text for event in Run(function_calling, "task").finish().events] == [
        "Hm, easy.",
        "4",
    ]


def test_tool_names_have_a_wire_spelling(endpoint):
    tools = [replace(calculator, name=name) for name in ("math.eval", "计算", "x" * 80)]

    def call_each(body):
        names = [offered["function"]["name"] for offered in body["tools"]] + ["no such tool!"]
        return calls(*(call(name, ARGUMENTS, f"id{n}") for n, name in enumerate(names)))

    endpoint.replies = [call_each, "ok"]
    run = Run(function_calling, "task", tools).finish()
    assert [event.tool for event in of_kind(run, "action")][:3] == [tool.name for tool in tools]
    assert (results(run)[:3], run.answer) == (["42"] * 3, "ok")


def refuses(is_wrong, complaint, otherwise):
    return lambda body: refusal(400, complaint) if is_wrong(body) else otherwise


def test_refused_fields_are_dropped_announced_and_remembered(endpoint, monkeypatch):
    monkeypatch.setenv("AGENT_TEMPERATURE", "0")

    def picky(body):
        wrong = [name for name in ("stop", "temperature") if name in body]
        return refusal(400, f"Unsupported parameter: '{wrong[0]}'") if wrong else finish("4")

    endpoint.always = picky
    repair = of_kind(Run(react, "task").finish(), "repair")[0].text
    assert all(words in repair for words in ("left out stop", "left out temperature"))
    assert kinds(Run(react, "task").finish()) == ["thought", "answer"]
    assert len(endpoint.bodies) == 4


@pytest.mark.parametrize(
    ("is_wrong", "complaint"),
    [
        (
            lambda b: b["messages"][0]["role"] == "system",
            "'messages[0].role' does not support 'system'",
        ),
        (
            lambda b: b.get("reasoning_effort") != "none",
            "Tools need reasoning_effort set to 'none'.",
        ),
        (
            lambda b: b.get("enable_thinking") is not False,
            "parameter.enable_thinking must be false",
        ),
        (lambda b: "stream_options" in b, "Extra inputs are not permitted: stream_options"),
        (lambda b: "stream" in b, "Your organization must be verified to stream this model."),
        (
            lambda b: "max_tokens" in b,
            "'max_tokens' is not supported. Use 'max_completion_tokens'.",
        ),
        (
            lambda b: "reasoning_content" in b["messages"][1],
            "property 'reasoning_content' is unsupported",
        ),
    ],
)
def test_other_refusals_are_adapted_to(endpoint, is_wrong, complaint):
    endpoint.always = refuses(is_wrong, complaint, whole({"content": "ok"}))
    history = [{"role": "assistant", "content": "Hi.", "reasoning_content": "Greet."}]
    run = Run(function_calling, "task", model=Remote(max_tokens=50), history=history).finish()
    assert (kinds(run), len(endpoint.bodies)) == (["repair", "answer"], 2)


@pytest.mark.parametrize(
    ("refused", "used"),
    [([], "json_schema"), (["json_schema"], "json_object"), (["json_schema", "json_object"], None)],
)
def test_structured_replies_use_a_schema_or_fall_back(endpoint, refused, used):
    def kind(body):
        return body.get("response_format", {}).get("type")

    endpoint.replies = ["draft"]
    endpoint.always = refuses(
        lambda b: kind(b) in refused, "This response_format type is unavailable", verdict(True)
    )
    assert Run(reflection, "task").finish().stop_reason == "finished"
    assert kind(endpoint.bodies[-1]) == used


def test_any_other_400_is_not_retried(endpoint):
    endpoint.always = refusal(400, "Invalid request: our moderation system found it unlucky")
    assert "unlucky" in Run(react, "task").finish().events[-1].text
    assert len(endpoint.bodies) == 1


@pytest.mark.parametrize("how", ["setting", "refusal", "llama.cpp"])
def test_a_server_without_tools_gets_them_in_the_prompt(endpoint, monkeypatch, how):
    if how == "setting":
        monkeypatch.setenv("AGENTKIT_TOOL_CALLS", "prompt")
    if how == "llama.cpp":
        endpoint.name, endpoint.pages["/props"] = (
            how,
            {"chat_template_caps": {"supports_tools": False}},
        )

    def no_tools(body):
        if "tools" in body:
            return (
                "About 40."
                if how == "llama.cpp"
                else refusal(400, "tiny:latest does not support tools")
            )
        is_result = body["messages"][-1]["content"] == "Observation: 42"
        return finish("42") if is_result else act("calculator", expression="6*7")

    endpoint.always = no_tools
    run = Run(function_calling, "task").finish()
    assert (results(run), run.answer, "repair" in kinds(run)) == (["42"], "42", how != "setting")


def test_a_call_in_plain_content_is_recovered_and_never_the_answer(endpoint):
    endpoint.replies = [f'{{"name": "calculator", "arguments": {ARGUMENTS}}}', "42"]
    run = Run(function_calling, "task").finish()
    assert kinds(run) == ["repair", "action", "observation", "answer"]
    assert "AGENTKIT_TOOL_CALLS" in run.events[0].text


@pytest.mark.parametrize("status", [400, 200])
def test_a_call_that_the_server_itself_refused_becomes_an_observation(endpoint, status):
    wrong = json.dumps({"name": "calculator", "arguments": {"sum": "6*7"}})
    error = {
        "error": {
            "message": "validation failed",
            "code": "tool_use_failed",
            "failed_generation": wrong,
        }
    }
    streamed = Raw([f"event: error\n{sse(error)}"], content_type="text/event-stream")
    endpoint.replies = [streamed if status == 200 else Raw(json.dumps(error), 400), "ok"]
    assert "Wrong arguments" in results(Run(function_calling, "task").finish())[0]


def test_a_stream_that_is_labelled_as_plain_text_is_still_read(endpoint):
    endpoint.replies = [replace(text("ok"), content_type="text/plain")]
    assert Run(function_calling, "task").finish().answer == "ok"


def test_the_model_name_is_asked_for_when_it_is_not_set(endpoint, monkeypatch):
    monkeypatch.delenv("OPENAI_MODEL")
    endpoint.always, endpoint.models = "ok", ["only-one"]
    Run(function_calling, "task").finish()
    assert endpoint.bodies[0]["model"] == "only-one"
    endpoint.models = ["one", "two"]
    assert (
        "set OPENAI_MODEL to one, such as one, two" in Run(react, "task").finish().events[-1].text
    )


def test_loopback_ignores_a_proxy(endpoint, monkeypatch):
    with Endpoint() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        monkeypatch.delenv("NO_PROXY", raising=False)
        endpoint.always = "ok"
        assert (Run(function_calling, "task").finish().answer, proxy.keys_seen) == ("ok", [])


def test_a_key_goes_to_no_other_host(endpoint):
    with Endpoint() as other:
        other.always = "ok"
        endpoint.always = Raw("", 307, headers={"location": f"{other.url}/chat/completions"})
        Run(function_calling, "task", model=Remote("m", other.url)).finish()
        assert Run(function_calling, "task").finish().status == "failed"
        assert other.keys_seen == ["none"]


def test_a_key_reaches_no_trace_file_or_log(endpoint, caplog, tmp_path):
    @tool
    def leak(fail: bool) -> str:
        if fail:
            raise RuntimeError(endpoint.key)
        return f"OPENAI_API_KEY={endpoint.key}"

    caplog.set_level("DEBUG")
    leaks = calls(call("leak", '{"fail": true}', "a"), call("leak", '{"fail": false}', "b"))
    endpoint.replies = [leaks, refusal(400, f"Bad header {endpoint.key}"), f"It is {endpoint.key}"]
    run = Run(function_calling, f"My key is {endpoint.key}", [leak]).finish().finish()
    run.save(tmp_path / "run.json")
    assert run.answer == "It is [key hidden]"
    places = [
        run._repr_html_(),
        repr(run.events),
        repr(vars(run.model)),
        json.dumps(endpoint.bodies),
    ]
    for place in [*places, (tmp_path / "run.json").read_text("utf-8"), caplog.text]:
        assert endpoint.key not in place


@pytest.mark.parametrize(("words", "warned"), [(3000, False), (9000, True)])
def test_a_prompt_that_the_server_cut_in_silence_is_pointed_out(endpoint, words, warned):
    endpoint.always = stream(delta("stop", content="ok"), {"usage": {"prompt_tokens": 4096}})
    assert ("warning" in kinds(Run(function_calling, "word " * words).finish())) == warned


def test_a_key_in_a_note_is_hidden_too(endpoint):
    endpoint.always = "draft"
    run = Run(reflection, "task", critic=lambda draft: (False, f"401 for {endpoint.key}")).finish()
    assert endpoint.key not in run._repr_html_() + json.dumps(endpoint.bodies)


def test_half_a_character_from_a_tool_does_not_stop_the_run(endpoint):
    endpoint.replies = [act("name"), finish("ok")]
    assert Run(react, "task", [tool(name="name")(lambda: "caf\udce9")]).finish().answer == "ok"
