"""Bodies recorded from real providers. They are not ours to ship: pass `--data FOLDER`."""

import csv
import json
from pathlib import Path

import pytest
import serpapi

from agentkit import Run
from agentkit.core import Tool
from agentkit.parsing import Unreadable, parse_step
from agentkit.tools import search, web_search
from tests.endpoint import Raw
from tests.helpers import kinds, of_kind

# For each body: the kinds of event that it must lead to first.
EXPECTED = {
    "openai_tool_call.json": "action observation",
    "openai_stream_tool_call.sse": "action observation",
    "openai_stream_text.sse": "answer",
    "openai_stream_parallel_calls.sse": "action observation action observation",
    "openai_400_unsupported_role.json": "repair",
    "deepseek_tool_call_reasoning.json": "thought text action observation",
    "deepseek_parallel_calls.json": "thought text action observation action observation",
    "deepseek_final_reasoning.json": "thought answer",
    "deepseek_stream_reasoning.sse": "thought answer",
    "ollama_tool_call.json": "thought action observation",
    "ollama_qwen3_json.json": "thought answer",
    "groq_400_tool_use_failed.json": "repair action observation",
    "groq_404_model.json": "error",
    "groq_stream_error_event.sse": "repair action observation",
    "hf_think_truncated.json": "warning observation",
    "gemini_tool_call_empty_id.json": "repair action observation",
    "mistral_tool_call_no_type.json": "action observation",
    "openrouter_tool_call_no_arguments.json": "text action observation",
    "openrouter_429.json": "error",
    "openrouter_stream_error.sse": "error",
    "openai_react_text_action.json": "repair thought action observation",
    "openai_react_text_final.json": "repair thought answer",
}
CAUSES = {
    "groq_404_model.json": "OPENAI_MODEL",
    "openrouter_429.json": "rate-limited upstream",
    "openrouter_stream_error.sse": "Token limit reached",
}


@pytest.fixture
def wire(request):
    if not (folder := request.config.getoption("--data")):
        pytest.skip("real providers' bodies are read from --data FOLDER, which was not given")
    return Path(request.config.invocation_params.dir, folder, "wire")


def test_each_body_gives_the_right_events_or_error(wire, endpoint):
    with (wire / "index.tsv").open(encoding="utf-8") as file:
        statuses = {row["file"]: row["status"] for row in csv.DictReader(file, delimiter="\t")}
    assert {name for name in statuses if "serpapi" not in name} == {*EXPECTED, "react_steps.jsonl"}
    for name, expected in EXPECTED.items():
        kind = "text/event-stream" if name.endswith(".sse") else "application/json"
        body = Raw((wire / name).read_bytes(), int(statuses[name]), kind)
        endpoint.replies, endpoint.always = (
            [body] * (3 if "429" in name else 1),
            "Final Answer: end",
        )
        run = Run("react" if "react" in name else "function_calling", "task").finish()
        assert kinds(run)[: len(expected.split())] == expected.split(), name
        assert all(isinstance(action.args, dict) for action in of_kind(run, "action")), name
        assert run.status == ("failed" if name in CAUSES else "done"), name
        assert CAUSES.get(name, "") in run.events[-1].text


def test_real_react_steps_parse(wire):
    lookup = Tool("lookup", "", search.parameters, print)
    for line in (wire / "react_steps.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        if row["action"]:
            step = parse_step(row["text"], [search, lookup])
            read = ("finish", step.answer) if step.is_finish else (step.tool, step.args["query"])
            assert read == (row["action"].lower(), row["argument"].strip()), row["id"]
        elif "Finish[" in row["text"]:
            assert parse_step(row["text"]).is_finish
        else:
            with pytest.raises(Unreadable):
                parse_step(row["text"], [search, lookup])


def test_real_search_results_are_read(wire, endpoint, monkeypatch):
    monkeypatch.setattr(serpapi.SerpApiClient, "BACKEND", endpoint.url.removesuffix("/v1"))
    for name in ("serpapi_google_go.json", "serpapi_google_unix.json"):
        endpoint.pages["/search"] = body = json.loads((wire / name).read_bytes())
        found = web_search("a-key-for-the-mock")("anything", num_results=2)
        assert [hit["link"] in found for hit in body["organic_results"][:3]] == [True, True, False]
