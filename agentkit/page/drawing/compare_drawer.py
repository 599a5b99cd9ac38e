"""The Compare drawer, which puts another pattern or an earlier run beside the present one."""

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.rivals import rivals_needing_a_model
from agentkit.page.state.visit import Visit
from agentkit.player import panes
from agentkit.run import Run
from agentkit.run.examples import Example, find_example

NO_RUN = -1


def add(screen: Screen) -> None:
    screen.hint(Phrase("Two patterns on one task. Step and Play move both."))
    rival = screen.dropdown(Phrase("Other pattern"), pick_rival, _rivals)
    screen.button(Phrase("Put side by side"), compare_with, rival, variant="primary")
    screen.dropdown(Phrase("Beside this run"), put_beside, _other_runs)


def pick_rival(visit: Visit, id: str) -> None:
    visit.drafts.set("rival", id)


def compare_with(visit: Visit, id: str) -> None:
    """Start another pattern on the same task, beside the present run."""
    entry = visit.menu.entry(id)
    player = visit.start_if_needed()
    player.compare_with(visit.preferences.rival(entry, player.run), entry.name)
    visit.close_forms()


def put_beside(visit: Visit, number: int) -> None:
    if visit.player:
        visit.player.put_beside(None if number == NO_RUN else number)


def _rivals(visit: Visit) -> Json:
    run = _run_to_compare(visit)
    not_recorded = rivals_needing_a_model(run, visit.preferences) if run else set()
    choices = []
    for label, id in visit.menu.choices():
        if visit.student and visit.menu.entries[id].runs_code:
            continue
        if id in not_recorded:
            label = gettext("{name} (needs a model)", name=label)
        choices.append((label, id))
    example = find_example(visit.entry.id, visit.task) or Example(visit.task)
    return {"choices": choices, "value": visit.drafts.suggest("rival", example.rival).value}


def _run_to_compare(visit: Visit) -> Run | None:
    """Return the present run, or the run that the next step would start."""
    if visit.player and not visit.has_a_new_task:
        return visit.player.run_list.main.run
    try:
        return visit.preferences.start(visit.entry, visit.task)
    except ValueError:  # the visitor is told why when they press the button
        return None


def _other_runs(visit: Visit) -> Json:
    player = visit.player
    if not player or len(player.run_list.runs) < 2:
        return {"visible": False}
    main, beside = player.run_list.main, player.run_list.beside
    others = [(name, number) for name, number in panes.run_names(player) if number != main.number]
    return {
        "visible": True,
        "choices": [(gettext("Nothing"), NO_RUN), *others],
        "value": beside.number if beside else NO_RUN,
    }
