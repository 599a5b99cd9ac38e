"""While a visitor types, the local model reads the prompt. While it reads, they see how far."""

import threading
from pathlib import Path

import pytest

from agentkit import Ask, Run, system
from agentkit.classroom.model_queue import ModelQueue, QueuedModel
from agentkit.models.local.server_files import ServerFiles
from agentkit.page.state import preparing
from agentkit.page.state.menu import Menu
from agentkit.page.state.preparing import prepare_model
from agentkit.page.state.visit import Visit
from agentkit.patterns.react import react_prompt
from agentkit.player import Player
from agentkit.player.panes import trace
from tests.endpoint import Endpoint
from tests.models.local.test_server import wait_until
from tests.models.local.tiny_model import saved_texts


@pytest.fixture
def home(tiny_gguf, model_home, monkeypatch):
    monkeypatch.setenv("AGENTKIT_HOME", str(model_home))
    monkeypatch.setenv("AGENTKIT_LOCAL_MODEL", str(tiny_gguf))
    monkeypatch.setattr(preparing, "_preparer", preparing.Preparer())
    monkeypatch.setattr(preparing, "PAUSE_SECONDS", 0)
    return model_home


def types(visit, task):
    visit.drafts.set("task", task)
    prepare_model(visit)


def wait_for_the_preparer():
    wait_until(lambda: not preparing._preparer.is_working)


def test_many_visitors_typing_make_one_thread_read_each_prompt_once(home):
    menu = Menu()
    visits = [Visit(menu) for _ in range(80)]
    threads_before = threading.active_count()
    for visit in visits:
        visit.drafts.set("system_prompt", "ZEBRA")
        types(visit, "How many ZEBRA")
    assert threading.active_count() <= threads_before + 2  # the second one starts the server
    wait_for_the_preparer()
    [text] = saved_texts(home)
    assert "Good morning!" in text and "- calculator(" in text and "ZEBRA" not in text

    visit = Visit(menu)
    visit.pick_pattern("function_calling")
    types(visit, "这口井有多深")
    wait_for_the_preparer()
    [other] = set(saved_texts(home)) - {text}
    assert "The user writes in Chinese" in other and "</tools>" in other and "井" not in other


def test_typing_starts_nothing_if_another_model_would_answer(school_mirror, home, monkeypatch):
    calls = []

    def own_pattern(task, tools):
        calls.append(task)
        yield Ask([system(react_prompt(tools))])

    def types_with(model="auto", task="A task of my own", menu=None):
        visit = Visit(menu or Menu())
        visit.preferences.model = model
        types(visit, task or visit.task)
        wait_for_the_preparer()

    types_with("recorded")
    types_with("you")
    types_with(task="")  # the example, which is recorded
    types_with(menu=Menu([own_pattern]))
    with monkeypatch.context() as remote, Endpoint() as endpoint:
        remote.setenv("OPENAI_BASE_URL", endpoint.url)
        types_with()
    monkeypatch.setenv("AGENTKIT_LOCAL_MODEL", "school/tiny/tiny-Q8_0.gguf")  # not downloaded
    types_with("local")
    assert not (calls or ServerFiles.all_in(home) or (home / "models").exists())


def test_a_student_sees_the_progress_which_is_no_part_of_the_run(home, monkeypatch):
    monkeypatch.setattr("agentkit.player.progress.REDRAW_SECONDS", -1)

    def brief(task, tools):
        reply = yield Ask([system(react_prompt(tools))], options={"max_tokens": 3})
        return reply.text

    run = Run(brief, "A task", model=QueuedModel(ModelQueue(1)))
    drawn = []
    player = Player(run, lambda: drawn.append(trace(player)))
    player.finish()
    wait_until(lambda: run.status == "done" and not player.presses.is_busy)

    assert any("The local model is loading." in html for html in drawn)
    assert any('<progress value="160"' in html and "prompt: 160 of" in html for html in drawn)
    assert "<progress" not in trace(player)
    run.save("run.json")
    saved = Path("run.json").read_text("utf-8")
    assert not any(words in saved for words in ("is loading", "is reading", "prompt_progress"))
