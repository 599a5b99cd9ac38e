"""The forms that make one run from another: a fork, a rival pattern, a follow-up."""

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.menu import MenuEntry
from agentkit.page.state.visit import Visit
from agentkit.player import forms, panes, recording_check
from agentkit.run import Run
from agentkit.run.examples import Example, find_example
from agentkit.views.markup import muted

NOBODY = -1


def add_what_if(screen: Screen) -> None:
    def pick_point(visit: Visit, seq: int) -> None:
        visit.drafts.set("point", seq)

    def points(visit: Visit) -> Json:
        run = _shown_run(visit)
        chosen = visit.drafts.suggest("point", forms.suggested_fork_point(run), id(run)).value
        return {"choices": forms.fork_points(run), "value": chosen}

    def text(visit: Visit) -> Json:
        suggested = forms.suggested_fork(_shown_run(visit), visit.drafts["point"])
        return {"value": visit.drafts.suggest("what_if", suggested, visit.drafts["point"])}

    def mark(visit: Visit) -> str:
        if visit.is_watching:
            return muted(
                gettext("A reply that is still held is replaced before the program gets it.")
            )
        point, text = visit.drafts["point"], visit.drafts["what_if"]
        return muted(recording_check.mark(forms.fork_plays(_shown_run(visit), point, text)))

    def fork(visit: Visit, seq: int, text: str) -> None:
        if visit.player:
            visit.player.fork(seq, text)
            visit.player.presses.wait(1)
            if not visit.player.presses.problem:
                visit.close_forms()

    def can_fork(visit: Visit) -> object:
        return visit.player and forms.fork_points(visit.player.run)

    screen.hint("Change an observation, a reply or a plan, and see the two runs part.")
    screen.html("first", lambda visit: "" if can_fork(visit) else gettext("Take a step first."))
    with screen.visible_when(can_fork, gr.Column()):
        point = screen.dropdown("At event", pick_point, points)
        box = screen.textbox("what_if", "Had it been", text, lines=3, max_lines=6)
        screen.html("fork-mark", mark)
        screen.button("Fork", fork, point, box, variant="primary")


def add_compare(screen: Screen) -> None:
    def pick_rival(visit: Visit, id: str) -> None:
        visit.drafts.set("rival", id)

    def rivals(visit: Visit) -> Json:
        run = _run_to_compare(visit)
        marks = {id: run and _plays(visit, run, entry) for id, entry in visit.menu.entries.items()}
        choices = [
            (gettext("{name} (needs a model)", name=name) if marks[id] is False else name, id)
            for name, id in visit.menu.choices()
            if not (visit.student and visit.menu.entries[id].runs_code)
        ]
        usual = (find_example(visit.entry.id, visit.task) or Example).rival
        return {"choices": choices, "value": visit.drafts.suggest("rival", usual).value}

    def race(visit: Visit, id: str) -> None:
        entry, player = visit.menu.entry(id), visit.start_if_needed()
        player.race(visit.preferences.rival(entry, player.run), entry.name)
        visit.close_forms()

    def put_beside(visit: Visit, number: int) -> None:
        if visit.player:
            visit.player.put_beside(None if number == NOBODY else number)

    def others(visit: Visit) -> Json:
        if not visit.player or len(visit.player.run_list.kept) < 2:
            return {"visible": False}
        run_list = visit.player.run_list
        chosen = beside.number if (beside := run_list.beside) else NOBODY
        names = [each for each in panes.run_names(visit.player) if each[1] != run_list.main.number]
        choices = [(gettext("Nothing"), NOBODY), *names]
        return {"visible": True, "choices": choices, "value": chosen}

    screen.hint("Two patterns on one task. Step and Play move both.")
    rival = screen.dropdown("Other pattern", pick_rival, rivals)
    screen.button("Put side by side", race, rival, variant="primary")
    screen.dropdown("Beside this run", put_beside, others)


def add_follow_up(screen: Screen) -> None:
    def pick_parent(visit: Visit, number: int) -> None:
        visit.drafts.set("parent", number)

    def answers(visit: Visit) -> Json:
        assert visit.player
        run_list = visit.player.run_list
        choices = [
            (f"{panes.name_of(visit.player, kept)} → {answer[:60]}", kept.number)
            for kept in run_list.kept
            if (answer := kept.run.answer) is not None
        ]
        usual = run_list.main.number if run_list.main.run.status == "done" else choices[-1][1]
        return {"choices": choices, "value": visit.drafts.suggest("parent", usual).value}

    def parent(visit: Visit) -> Run:
        assert visit.player
        return visit.player.run_list.numbered(visit.drafts["parent"]).run

    def question(visit: Visit) -> Json:
        suggested = forms.suggested_follow_up(parent(visit))
        runs = visit.player and visit.player.run_list.kept[-1].number
        return {"value": visit.drafts.suggest("follow_up", suggested, runs)}

    def mark(visit: Visit) -> str:
        return muted(
            recording_check.mark(forms.follow_up_plays(parent(visit), visit.drafts["follow_up"]))
        )

    def ask(visit: Visit, after: int | None, task: str) -> None:
        if not visit.player or after is None:
            raise ValueError("A follow-up needs an answer to follow. Finish this run first.")
        earlier = visit.player.run_list.numbered(after).run
        does_play = forms.follow_up_plays(earlier, task)
        is_recorded = does_play or task.strip() == forms.suggested_follow_up(earlier) != ""
        visit.player.follow_up(task, after, visit.preferences.model_for(is_recorded))

    def has_an_answer(visit: Visit) -> bool:
        kept = visit.player.run_list.kept if visit.player else []
        return any(each.run.answer is not None for each in kept)

    none_yet = "A follow-up needs an answer to follow. Finish this run first."
    screen.html("no-answer", lambda visit: "" if has_an_answer(visit) else gettext(none_yet))
    with screen.visible_when(has_an_answer, gr.Column()):
        after = screen.dropdown("After the answer", pick_parent, answers)
        box = screen.textbox("follow_up", "Next question", question, max_lines=3)
        screen.html("follow-up-mark", mark)
        screen.button("Ask", ask, after, box, variant="primary")
    screen.on(box.submit, ask, after, box)


def _shown_run(visit: Visit) -> Run:
    assert visit.player
    return visit.player.run


def _run_to_compare(visit: Visit) -> Run | None:
    if visit.player and not visit.has_a_new_task:
        return visit.player.run_list.main.run
    try:
        return visit.preferences.start(visit.entry, visit.task)
    except ValueError:  # the press will say why
        return None


def _plays(visit: Visit, run: Run, rival: MenuEntry) -> bool | None:
    settings = (visit.preferences.tools, visit.drafts["system_prompt"])
    choice = ("rival", rival.id, repr(settings))
    return recording_check.plays(run, choice, lambda copy: visit.preferences.rival(rival, copy))
