"""A class shares the real local model."""

import re

import pytest

from agentkit.host.environment import temporary_environment
from agentkit.models import Local
from agentkit.models.local.server import stop
from agentkit.settings import Settings
from tests.conftest import USERS_OWN_HOME
from tests.daemons import eventually
from tests.helpers import need

pytestmark = pytest.mark.slow

FACTORS = {"Mia": (317, 23), "Omar": (419, 31), "Li": (523, 17), "Ana": (631, 19)}
CAP = 3  # a product usually takes two calls


@pytest.fixture
def calls(monkeypatch):
    """The students whose requests have reached the model, in order."""
    with temporary_environment({"AGENTKIT_HOME": str(USERS_OWN_HOME)}):
        weights = Local().weights.path
    need(weights, "the local model is not downloaded")
    monkeypatch.setenv("AGENTKIT_LOCAL_MODEL", str(weights))  # the class keeps its own data folder
    calls, ask = [], Local.__call__

    def note_and_ask(model, request, on_token):
        text = str(request.messages)
        calls.extend(name for name, (first, _) in FACTORS.items() if f"is {first} *" in text)
        return ask(model, request, on_token)

    monkeypatch.setattr(Local, "__call__", note_and_ask)
    yield calls
    stop(Settings().home)


def wait_for(tab, pattern):
    return eventually(lambda: re.search(pattern, tab.screen()), 600).string


def test_students_take_turns_and_each_gets_their_own_answer(calls, classroom):
    teacher, join = classroom(cap=CAP)
    tabs = {name: join(name) for name in FACTORS}
    for ahead, (name, (first, second)) in enumerate(FACTORS.items()):
        tabs[name].ask(f"What is {first} * {second}?")
        if ahead:
            wait_for(tabs[name], f"Calls ahead: {ahead}")
        else:
            eventually(lambda: calls)

    mia, ana = tabs["Mia"], tabs.pop("Ana")
    ana.press("stop")  # while she waits, so it costs her nothing
    assert f"Live calls left: {CAP}" in ana.sees("Nothing is lost")
    for name, tab in tabs.items():
        screen = wait_for(tab, "done · |failed · ").replace(",", "")
        answer = screen.partition('data-kind="answer"')[2]
        assert [other for other, (a, b) in FACTORS.items() if str(a * b) in answer] == [name]
    assert calls[:6] == ["Mia", "Omar", "Li"] * 2

    ana.press("finish")
    eventually(lambda: "Ana" in calls)
    mia.ask("What is 317 * 29?")
    ana.press("stop")  # while the model is at work, so the next student's turn begins
    wait_for(mia, "You have used all your live calls")
    wait_for(mia, "Needs a reply")
    assert (calls.count("Mia"), calls.count("Ana")) == (CAP, 1)
    teacher.sees(f"Live calls made {len(calls)},")

    teacher.press("renew_calls")
    mia.press("take_offer")
    mia.press("finish")
    assert "9193" in wait_for(mia, "done · ").replace(",", "").partition('data-kind="answer"')[2]
