from dataclasses import replace
from pathlib import Path

import pytest

from agentkit import Ask, Call, Run
from agentkit.flows.flow import shipped_flows
from agentkit.models import ByRole, ModelError, Recorded, Reply
from agentkit.models.recordings import SHIPPED, Recordings
from agentkit.patterns import PATTERNS
from agentkit.player import live_offer
from agentkit.run.examples import EXAMPLES
from tests.helpers import finish, of_kind


@pytest.mark.parametrize(
    "example", EXAMPLES, ids=lambda example: f"{example.pattern}: {example.task}"
)
def test_every_branch_of_every_example_hits_whatever_keys_are_set(example, endpoint, monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", "dummy-serpapi-key")
    runs = list(example.branches())
    assert len(runs) >= 2 and runs[0].status == "done"
    for run in runs:
        assert run.status in ("done", "waiting")  # a model may ask again after every rejection
        assert {reply.source for reply in run.log.replies} <= {"recorded", "person"}
    assert "Model: SmolLM3" in runs[0]._repr_html_()
    assert endpoint.bodies == []
    assert repr(runs[0].events) == repr(next(example.branches()).events)


def test_every_pattern_has_an_example():
    assert {example.pattern for example in EXAMPLES} == {
        *PATTERNS,
        *(f"flow:{name}" for name in shipped_flows()),
    }


def test_recordings_pin_the_default_search_and_clock(monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", "dummy-serpapi-key")
    for example in EXAMPLES:
        if example.pattern == "react":
            assert Run("react", example.task, model="recorded").finish().status == "done"


def test_recordings_pin_the_clock_for_a_team_too():
    def what_time(task, tools):
        return (yield Call("current_time", {})).text

    alone, in_a_team = (
        Run(what_time, "Now?", model=model).finish().answer
        for model in ("recorded", ByRole({"planner": "recorded"}, others="you"))
    )
    assert alone == in_a_team != Run(what_time, "Now?", model="you").finish().answer


def test_a_miss_is_said_and_a_live_model_is_offered(endpoint):
    run = Run("react", "A question that nobody has recorded", model="recorded").finish()
    assert (run.status, run.stop_reason, endpoint.bodies) == ("failed", "no_recording", [])
    assert "mock-1" in live_offer(run).label
    endpoint.replies = [finish("Live.")]
    assert run.resume(live_offer(run).model).finish().answer == "Live."


def test_auto_is_the_endpoint_if_there_is_one(endpoint):
    endpoint.replies = [finish("Live.")]
    assert EXAMPLES[0].start("auto").finish().answer == "Live."


def test_auto_is_else_a_recording_and_downloads_nothing_unasked():
    assert of_kind(EXAMPLES[0].start("auto").finish(), "answer")[0].reply.source == "recorded"
    run = Run("react", "内拉港有多少人？").finish()
    assert run.stop_reason == "needs_download"
    assert all(words in run.events[-1].text for words in ("no recording", "SmolLM3", "1.9 GB"))
    assert "GB" in live_offer(run).label
    assert not Path("home").exists()


def test_recordings_still_match_in_a_crlf_checkout():
    Path("crlf.json").write_bytes(
        SHIPPED.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    )
    assert EXAMPLES[0].start(Recorded(Recordings.read(Path("crlf.json")))).finish().status == "done"


def test_an_edited_recording_is_refused():
    file = Path("recordings.json")
    Recordings([replace(Reply("It is 41."), request=Ask("6*7?"))]).write(file)
    assert Recordings.read(file).find(Ask("6*7?")).text == "It is 41."
    file.write_text(file.read_text("utf-8").replace("It is 41", "It is 42"), "utf-8")
    with pytest.raises(ModelError, match="edited"):
        Recordings.read(file)
