"""Runs that were saved by a release. The files are never changed."""

import json
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.models import Scripted

HERE = Path(__file__).parent


@pytest.mark.parametrize("file", sorted(HERE.glob("run-*/*.json")), ids=lambda file: file.stem)
def test_it_opens_whole(file):
    stored, run = json.loads(file.read_bytes()), Run.load(file)
    assert run.task == stored["task"]
    for entry, item in zip(run.log.entries, stored["log"], strict=True):
        assert (entry.kind, entry.scope) == (item["kind"], item["scope"])
        assert entry.fields.items() >= item["fields"].items()
        if "reply" in item:
            assert entry.reply.text == stored["replies"][item["reply"]].get("text", "")
            assert entry.request.messages
    assert run._repr_html_().count('class="ak-card"') == len(run.events)


def test_a_refund_is_remembered():
    assert Run.load(HERE / "run-1/hitl_edited.json").state == {"refunded": {"7": 20}}


def test_a_waiting_run_can_still_be_decided():
    run = Run.load(HERE / "run-1/hitl_waiting.json", model=Scripted(["Done."]))
    run.approve(run.pending[0].id)
    assert (run.finish().answer, run.state) == ("Done.", {"refunded": {"7": 40}})
