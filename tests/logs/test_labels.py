"""A label stays with its own run, whatever happens to the file."""

import csv
import io
import sqlite3
from contextlib import closing

from agentkit import Budget, Run
from agentkit.logs import Label, Labels, read_logs
from agentkit.models import Scripted
from tests.logs.samples import RELEASED_RUNS, as_lines, chat, trials, written


def labels_in(file):
    return {run.number: label for run, label in Labels(read_logs(file)).all().items()}


def give_label(file, number, step, text):
    runs = read_logs(file)
    Labels(runs).mark(runs[number - 1], step)
    Labels(runs).describe(runs[number - 1], text)


def test_a_label_follows_its_run_when_the_file_is_moved_reordered_or_longer():
    records = trials(0, 0, 1)
    give_label(written(records[:2]), 2, 3, " wrong   tool ")
    moved = written(as_lines([records[1], records[2], records[0]]), "moved.jsonl", "utf-16")
    assert labels_in(moved) == {1: Label(3, "wrong tool")}


def test_a_label_never_passes_to_another_run():
    give_label(written([chat(), chat()]), 2, 3, "wrong tool")
    assert list(labels_in("log.json")) == [2]
    assert labels_in(written([chat("Another question"), chat()[:-1]])) == {}


def test_a_conversation_that_goes_on_keeps_its_label_until_that_is_removed():
    give_label(written(as_lines(chat()[:4])), 1, 3, "wrong tool")
    assert labels_in(written(as_lines(chat()), "another.jsonl")) == {}
    assert labels_in(written([chat(), chat()[:5]])) == {}  # either could be the labelled one
    assert labels_in(written(as_lines(chat()))) == {1: Label(3, "wrong tool")}
    runs = read_logs("log.json")
    Labels(runs).remove(runs[0])
    assert labels_in("log.json") == {}


def test_the_tables_hold_the_marked_step_and_no_formula():
    file = written(trials(0, 1))
    give_label(file, 1, 3, "=没有确认")
    labels = Labels(read_logs(file))
    rows = list(csv.reader(io.StringIO(labels.as_csv())))
    assert [row[1:] for row in rows[1:]] == [
        ["task 0, trial 0", "0", "0", "0.0", "'=没有确认", "3", "action", "look_up(order=7)"]
    ]
    assert labels.counts_as_csv().splitlines()[1:] == ['"\'=没有确认",1']


def test_labels_from_a_release_still_find_their_runs_and_steps():
    folder = RELEASED_RUNS.parent / "labels-1"
    labels = Labels([*read_logs(folder / "log.jsonl"), *read_logs(RELEASED_RUNS / "react.json")])
    labels.path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(labels.path)) as database:
        database.executescript((folder / "sqlite.sql").read_text("utf-8"))
    found = [(label.text, run.run.step(label.step).kind) for run, label in labels.all().items()]
    assert found == [("wrong tool", "action"), ("误读", "observation")]


def test_a_saved_run_keeps_its_label_when_it_goes_on_with_another_budget_and_model():
    run = Run("no_tools", "Go.", model="you", budget=Budget(calls=0)).finish()
    run.save("run.json")
    give_label("run.json", 1, 1, "too costly")
    run.resume(Scripted(["Done."]), budget=Budget(calls=5)).finish().save("run.json")
    assert labels_in("run.json") == {1: Label(1, "too costly")}
