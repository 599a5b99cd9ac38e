import json
from pathlib import Path

import pytest

from agentkit import Call, Run, assistant, user
from agentkit.core import Reply
from agentkit.models import Scripted
from agentkit.parsing.citations import fault_in
from agentkit.patterns import compacting, rag
from agentkit.tools import local_search
from agentkit.toolsets import lesson_tools
from tests.helpers import of_kind, text_sent_in

PASSAGES = {1: "Ferry: A ticket costs 14 crowns. It is  Mia’s.", 2: "塞纳湖: 塞纳湖深62米。"}


@pytest.mark.parametrize(
    ("quote", "number", "fault"),
    [
        ("a ticket costs 14 crowns.", 1, ""),
        ("It is Mia's", 1, ""),
        ("湖深６２米", 2, ""),
        ("A ticket costs 1", 1, "does not say"),
        ("塞纳湖深6", 2, "does not say"),
        ("A ticket costs 14 crowns.", 2, "does not say"),
        ("A ticket costs 14 crowns.", 3, "no passage 3"),
        ("", 1, "too short"),
    ],
)
def test_a_quotation_must_stand_in_the_passage_that_it_names(quote, number, fault):
    found = fault_in(quote, number, PASSAGES)
    assert fault in found and bool(found) == bool(fault)


@pytest.mark.parametrize(
    ("passage", "quote"),
    [
        ("It costs 1,500 crowns a year.", "500 crowns a year"),
        ("It costs 2.5 crowns a year.", "5 crowns a year"),
        ("It was -12 degrees at night.", "12 degrees at night"),
        ("The fund holds 3 million crowns.", "The fund holds 3"),
        ("It is a non-smoking carriage.", "smoking carriage"),
        ("Passengers can't bring dogs.", "Passengers can"),
        ("The disk holds 2¹⁰ files.", "The disk holds 210 files"),
        ("年费是一千五百克朗。", "五百克朗。"),
        ("年费是3万克朗。", "年费是3"),
    ],
)
def test_part_of_a_word_or_number_is_no_citation(passage, quote):
    assert fault_in(quote, 1, {1: passage}) and not fault_in(passage, 1, {1: passage})


def test_a_citation_names_its_file():
    Path("fees.md").write_text("# Meeting\nIt is 62 metres deep.", "utf-8")
    model = Scripted([json.dumps({"query": "deep"}), cites("It is 62 metres deep.")])
    run = Run(rag, "How deep?", [local_search("fees.md")], model).finish()
    assert of_kind(run, "critique")[0].text == "[1] fees.md, Meeting: It is 62 metres deep."


def cites(*quotes):
    return json.dumps({"citations": [{"passage": 1, "quote": q} for q in quotes], "answer": "62 m"})


@pytest.mark.parametrize(
    ("query", "replies", "stop_reason"),
    [
        ("Senna", [cites("It is 9 metres deep."), cites("It is 62 metres deep.")], "finished"),
        ("Senna", [cites("It is 62 metres deep.", "It is full of fish.")] * 2, "false_citation"),
        ("Senna", [cites()], "no_citation"),
        ("xylophone", [], "not_found"),
    ],
)
def test_only_a_checked_answer_is_finished(query, replies, stop_reason):
    model = Scripted([json.dumps({"query": query}), *replies])
    assert Run(rag, "How deep?", lesson_tools(), model).finish().stop_reason == stop_reason


def test_compaction_keeps_the_task_and_the_latest_call_with_its_result():
    searches = [Call("search", {"query": name}) for name in ("Lake Senna", "Copper Tower")]
    model = Scripted([*searches, "62 deep", "Done."])
    run = Run(compacting, "Compare", lesson_tools(), model, context_char_limit=300).finish()
    last = model.requests[-1]
    assert [message["role"] for message in last.messages] == ["system", "user", "assistant", "tool"]
    assert all(words in text_sent_in(last) for words in ("62 deep", "Compare", "83 metres"))
    assert "only lake" not in text_sent_in(last) and len(of_kind(run, "compression")) == 1
    assert [list(bar.parts) for bar in run.context()][-1] == [
        "instructions", "tools", "user's turns", "model's turns", "results",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("notes", "is_kept"),
    [("Mia", False), ("", True), ("a" * 999, True), (Reply("Mia and", cut_off=True), True)],
)
def test_a_long_history_goes_only_if_there_are_notes_to_replace_it(notes, is_kept):
    model, history = Scripted([notes, "Hello."]), [user("blah " * 50), assistant("Yes.")]
    Run(compacting, "Hi", [], model, history=history, context_char_limit=100).finish()
    assert ("blah" in text_sent_in(model.requests[-1])) == is_kept
