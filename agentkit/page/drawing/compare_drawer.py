"""The Compare drawer, which puts another pattern or an earlier run beside the present one."""

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.panels import name_of_run_on_show, run_on_show
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.rivals import possible_rivals
from agentkit.page.state.visit import Visit
from agentkit.player import panes
from agentkit.run import Run
from agentkit.run.examples import Example, find_example

NO_RUN = -1


def add(screen: Screen) -> None:
    screen.hint(Phrase("Two patterns on one task. Step and Play move both."))
    screen.html("compare-of", name_of_run_on_show)
    rival = screen.dropdown(Phrase("Other pattern"), pick_rival, _rivals)
    screen.button(
        Phrase("Put side by side"), compare_with, rival, about=run_on_show, variant="primary"
    )
    screen.dropdown(Phrase("Beside this run"), put_beside, _other_runs)


def pick_rival(visit: Visit, id: str) -> None:
    visit.drafts.set("rival", id)


def compare_with(visit: Visit, id: str) -> None:
    """Start another pattern on the same task, beside the run on show."""
    entry = visit.menu.entry(id)
    player = visit.player or visit.start_if_needed()
    rival = visit.preferences.rival(entry, player.run)
    if id not in possible_rivals(player.run, visit.preferences):
        raise ValueError(
            Phrase("{name} cannot work on this task with these tools.", name=entry.name)
        )
    player.compare_with(rival, entry.name)
    visit.close_forms()


def put_beside(visit: Visit, number: int) -> None:
    if visit.player:
        visit.player.put_beside(None if number == NO_RUN else number)


def _rivals(visit: Visit) -> Json:
    run = _run_to_compare(visit)
    rivals = possible_rivals(run, visit.preferences) if run else {}
    choices = []
    for label, id in visit.menu.choices():
        if rivals.get(id) is False:
            choices.append((gettext("{name} (needs a model)", name=label), id))
        elif id in rivals or not run:
            choices.append((label, id))
    example = find_example(run.recipe.pattern_name, run.task) if run else None
    default = example.rival if example else Example.rival
    chosen = visit.drafts.choice("rival", default, run and (run.recipe.pattern_name, run.task))
    is_on_offer = any(id == chosen for _, id in choices)
    return {"choices": choices, "value": chosen if is_on_offer else None}


def _run_to_compare(visit: Visit) -> Run | None:
    """Return the run on show, or else the run that the next step would start."""
    if visit.player:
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
