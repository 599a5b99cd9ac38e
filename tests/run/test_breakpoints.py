import pytest

from agentkit import Run
from agentkit.models import Scripted
from agentkit.player import Player
from agentkit.tools import calculator
from tests.helpers import act, finish


def calculations():
    script = [
        act("calculator", "I need the calculator.", expression="1/0"),
        finish("No.", "Hm：so"),
    ]
    return Run("react", "Go", [calculator], Scripted(script))


@pytest.mark.parametrize(
    ("typed", "seq"),
    [
        ("tool:calculator", 2),
        (" Tool： calculator", 2),
        ("CALCULATOR", 1),
        ("error", 3),
        ("hm：", 4),
    ],
)
def test_a_run_and_a_player_stop_at_it_and_go_on(typed, seq):
    assert calculations().run_to(typed).seq == seq
    player = Player(calculations())
    player.breakpoint = typed
    player.finish()
    assert player.presses.wait(10) and len(player.run.events) == seq
    player.breakpoint = ""
    player.finish()
    assert player.presses.wait(10) and player.run.status == "done"


@pytest.mark.parametrize("typed", ["", "tool:search", "never said"])
def test_with_no_hit_it_runs_to_the_end(typed):
    assert (run := calculations()).run_to(typed) is None and run.status == "done"
