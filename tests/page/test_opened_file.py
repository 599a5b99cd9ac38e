"""The page of `agentkit open`, as the server sees it."""

import pytest

from agentkit.logs import Label, read_logs
from agentkit.page.state.opened import OpenedFile
from tests.logs.samples import RELEASED_RUNS, chat, trials, written
from tests.page.conftest import Tab


@pytest.fixture
def opened():
    records = [*trials(0, 1, 0), chat("<img src=x>")]
    runs = read_logs(written(records))
    return OpenedFile("log.json", runs, ["Line 9 is damaged."])


def test_runs_are_filtered_labelled_and_counted_in_two_tabs(start, opened):
    url, _ = start(opened=opened)
    first, second = Tab(url), Tab(url)
    screen = first.sees("Run 1 of 4")
    assert "Line 9 is damaged." in screen
    assert "<img" not in screen

    first.press("filter_by_outcome", False)
    first.press("next_run")
    first.sees("Run 3 of 4")
    first.press("mark_step", opened.runs[2].key, 3)
    first.press("save_label", "<b>wrong</b> tool")
    assert "<b>wrong" not in second.sees("step 3, &lt;b&gt;wrong")

    meaning = first.meaning_of("save_label")
    first.press("previous_run")
    first.press("save_label", "meant for run 3", meaning=meaning)
    first.sees("that press did nothing")
    first.press("use_label", opened.runs[0].key, "<b>wrong</b> tool")
    assert first.http.get("/ak/counts.csv").text.splitlines()[1:] == ['"<b>wrong</b> tool",2']

    second.press("filter_by_label", "")
    second.press("next_run")
    second.press("next_run")
    second.sees("Run 4 of 4")
    first.press("remove_label")
    assert len(first.http.get("/ak/labels.csv").text.splitlines()) == 2

    opened.labels.path.write_text("This is not a database.", "utf-8")
    first.press("save_label", "lost")
    assert "Run 1 of 4" in first.sees("Labels cannot be read or saved")


def test_an_unfinished_run_can_be_stepped_but_not_continued(start):
    runs = read_logs(RELEASED_RUNS / "hitl_waiting.json")
    count = len(runs[0].run.events)
    tab = Tab(start(opened=OpenedFile("run.json", runs))[0])
    assert "Approve" not in tab.sees(f"{count} events")
    tab.press("step")
    tab.sees("1 event<")
    tab.press("finish")
    tab.sees(f"{count} events")
    tab.press("step")
    for action in ("approve", "be_the_model", "fork", "take_offer", "pick_pattern", "load"):
        assert tab.press(action).status_code == 404
    assert len(tab.saved_run()["log"]) == len(runs[0].content.entries)


def test_a_typed_label_is_saved_for_its_own_run_when_the_visitor_moves_on(start, opened):
    tab = Tab(start(opened=opened)[0])
    tab.press("mark_step", opened.runs[0].key, 3)
    tab.sees("It went wrong at step 3")
    tab.press("type", "label", "wrong tool")
    tab.press("next_run")
    tab.press("next_run")
    tab.sees("Run 3 of 4")
    assert opened.labels.all() == {opened.runs[0]: Label(3, "wrong tool")}
