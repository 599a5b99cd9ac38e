"""The forms that make one run from another: a fork, a rival pattern, a follow-up."""

from agentkit.core import Json
from agentkit.host.language import say
from agentkit.page.screen import Screen
from agentkit.page.visit import Visit
from agentkit.player import Player, forms, panes
from agentkit.run.examples import Example, find_example
from agentkit.views.markup import muted

NOBODY = -1


def add_what_if(screen: Screen) -> None:
    def pick_point(visit: Visit, seq: int) -> None:
        visit.drafts.type("point", seq)

    def points(visit: Visit) -> Json:
        if not visit.player or visit.drawer != "what-if":
            return {"choices": [], "value": None}
        run = visit.player.run
        choices = forms.fork_points(run)
        chosen = visit.drafts.suggest("point", forms.suggested_fork_point(run), id(run)).value
        return {"choices": choices, "value": chosen}

    def text(visit: Visit) -> Json:
        if not visit.player or visit.drawer != "what-if":
            return {}
        suggested = forms.suggested_fork(visit.player.run, visit.drafts["point"])
        return {"value": visit.drafts.suggest("what_if", suggested, visit.drafts["point"])}

    def can_fork(visit: Visit) -> Json:
        return {"interactive": bool(visit.player and visit.player.run.events)}

    screen.hint("Change an observation, a reply or a plan, and see the two runs part.")
    held = "A reply that is still held is replaced before the program gets it."
    screen.html("held", lambda visit: muted(say(held)) if visit.is_watching else "")
    point = screen.dropdown("At event", pick_point, points)
    box = screen.textbox("what_if", "Had it been", text, lines=4, max_lines=10)
    screen.button("Fork", Player.fork, point, box, draw=can_fork, variant="primary")


def add_compare(screen: Screen) -> None:
    def pick_rival(visit: Visit, id: str) -> None:
        visit.drafts.type("rival", id)

    def rivals(visit: Visit) -> Json:
        example = find_example(visit.entry.id, visit.task)
        chosen = visit.drafts.suggest("rival", (example or Example).rival).value
        return {"choices": visit.menu.choices(), "value": chosen}

    def race(visit: Visit, id: str) -> None:
        entry = visit.menu.entry(id)
        rival = visit.preferences.start(entry, visit.task, like=visit.entry)
        visit.begun().race(rival, entry.name)

    def put_beside(visit: Visit, number: int) -> None:
        if visit.player:
            visit.player.put_beside(None if number == NOBODY else number)

    def others(visit: Visit) -> Json:
        if not visit.player or len(visit.player.shelf.kept) < 2:
            return {"visible": False}
        shelf = visit.player.shelf
        chosen = shelf.kept.index(beside) if (beside := shelf.beside) else NOBODY
        choices = [(say("Nothing"), NOBODY), *panes.run_names(visit.player)]
        return {"visible": True, "choices": choices, "value": chosen}

    screen.hint("Two patterns on one task. Step and Play move both.")
    rival = screen.dropdown("Other pattern", pick_rival, rivals)
    screen.button("Put side by side", race, rival, variant="primary")
    screen.dropdown("Beside this run", put_beside, others)


def add_follow_up(screen: Screen) -> None:
    def pick_parent(visit: Visit, number: int) -> None:
        visit.drafts.type("parent", number)

    def answers(visit: Visit) -> Json:
        if not visit.player:
            return {"choices": [], "value": None}
        shelf = visit.player.shelf
        choices = [
            (f"{panes.name_of(visit.player, kept)}: {answer[:60]}", number)
            for number, kept in enumerate(shelf.kept)
            if (answer := kept.run.answer) is not None
        ]
        usual = shelf.kept.index(shelf.main) if shelf.main.run.status == "done" else None
        return {"choices": choices, "value": visit.drafts.suggest("parent", usual).value}

    def question(visit: Visit) -> Json:
        suggested = forms.suggested_follow_up(visit.player.run) if visit.player else ""
        runs = len(visit.player.shelf.kept) if visit.player else 0
        return {"value": visit.drafts.suggest("follow_up", suggested, runs)}

    def ask(visit: Visit, after: int | None, task: str) -> None:
        if not visit.player or after is None:
            raise ValueError("A follow-up needs an answer to follow. Finish this run first.")
        earlier = visit.player.shelf.numbered(after).run
        example = find_example(earlier.recipe.pattern_name, earlier.task)
        is_recorded = bool(example and example.is_recorded and task.strip() == example.follow_up)
        visit.player.follow_up(task, after, visit.preferences.model_for(is_recorded))

    parent = screen.dropdown("After the answer", pick_parent, answers)
    box = screen.textbox("follow_up", "Next question", question, max_lines=3)
    screen.button("Ask", ask, parent, box, variant="primary")
    screen.on(box.submit, ask, parent, box)
