from agentkit import Run
from agentkit.models import Scripted
from agentkit.player import Player
from tests.helpers import Desk, act, finish, kinds


def press(*buttons):
    for frames in buttons:
        list(frames)


def test_back_only_looks_back():
    desk = Desk()
    player = Player(
        Run("react", "task", desk.tools, Scripted([act("stamp", text="x"), finish("ok")]))
    )
    press(player.finish(), *(player.back() for _ in range(9)))
    assert player.run.events == []
    press(player.step())
    assert kinds(player.run) == ["thought"]
    press(player.finish())
    assert (player.run.answer, desk.ran, player.runs) == ("ok", [("stamp", "x")], [player.run])


def test_deciding_otherwise_after_back_starts_a_fork():
    script = Scripted([act("refund", amount=5), finish("paid"), finish("not paid")])
    player = Player(Run("react", "task", Desk().tools, script))
    press(player.finish())
    id = player.run.pending[0].id
    press(player.approve(id), player.back(), player.back(), player.back())
    press(player.reject(id, "No."))
    assert [run.answer for run in player.runs] == ["paid", "not paid"]


def test_a_students_mistake_becomes_a_notice():
    def broken(task, tools):
        yield 1 / 0

    player = Player(Run(broken, "task", [], Scripted([])))
    press(player.step())
    assert "ZeroDivisionError" in player.notice
