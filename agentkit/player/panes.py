"""The HTML for each pane of a player: the trace, the code, the pictures and so on."""

from functools import partial

from agentkit.core import Event
from agentkit.core.phrase import join_phrases
from agentkit.host.language import gettext, translate
from agentkit.player.conversation import conversation_tree
from agentkit.player.player import Player
from agentkit.player.progress_view import download_bar, reply_in_progress
from agentkit.player.run_list import ListedRun
from agentkit.player.run_names import names_of
from agentkit.run import Run, display
from agentkit.views import advice, meter
from agentkit.views.markup import alert, escape, muted
from agentkit.views.pairs import Side, side_by_side
from agentkit.views.source import Code


def trace(player: Player, with_buttons: bool = False) -> str:
    """Draw the run, or the two runs, in view.

    With buttons, each card has a button that opens its details in another pane. Without them,
    the details unfold inside the card.
    """
    # Another thread may change the list, so each of these is read only once.
    run, main, beside = player.run, player.run_list.main, player.run_list.beside
    main_button = partial(inside_button, 0) if with_buttons else None
    other_button = partial(inside_button, 1) if with_buttons else None
    if not beside:
        return display.trace(run, reply_in_progress(player, run), main_button)

    other = beside.run
    is_rival = other.recipe is not run.recipe  # a fork shares its parent's recipe
    if is_rival and player.run_list.is_looking_back:  # Back moves a rival too
        other = other.rewind(min(len(run.events), len(other.events)))
    main_side = _side(player, run, main)._replace(extra=main_button)
    other_side = _side(player, other, beside)._replace(extra=other_button)
    if main.number < beside.number:  # the older run is on the left
        return side_by_side(main_side, other_side)
    return side_by_side(other_side, main_side)


def _side(player: Player, run: Run, listed: ListedRun) -> Side:
    return display.side(run, name_of(player, listed))._replace(tail=reply_in_progress(player, run))


def inside_button(side: int, event: Event) -> str:
    label = escape(gettext("Inside event {seq}", seq=event.seq))
    target = f'data-inspect="{event.seq}" data-side="{side}"'
    return f'<button {target} aria-label="{label}">{gettext("inside")}</button>'


def activity(player: Player) -> str:
    """Draw a download's progress, or else what went wrong with the latest press."""
    if downloaded := player.progress.downloaded:
        return download_bar(*downloaded)
    problem = alert(advice.adapt_message(player.presses.problem))
    if remark := player.run.remark:
        return problem + muted(translate(remark))
    if missing := player.run.recipe.missing:
        notice = gettext(
            "This run is open for viewing only, as it needs: {missing}",
            missing=join_phrases(missing, ", "),
        )
        return problem or muted(notice)
    return problem


def paused_at(player: Player) -> Code:
    run = player.run
    # While a model is writing, the pattern waits at a `yield Ask` that has no event yet.
    if player.progress.texts_in_progress(run) and (pause := run.pauses.latest):
        return Code(pause)
    return run.code()


def pictures(player: Player) -> str:
    """Draw the pictures of each pattern in view. A fork's would only repeat its parent's."""
    runs: dict[str, Run] = {}
    for run in player.run_list.in_view:
        runs.setdefault(run.recipe.pattern_name, run)
    return "".join(display.Pictures.of(run).html() for run in runs.values())


def cost(player: Player) -> str:
    return escape(meter.meter(player.run.usage))


def tree(player: Player) -> str:
    return conversation_tree(player.run_list.runs, player.run_list.main.run)._repr_html_()


def name_of(player: Player, listed: ListedRun) -> str:
    # Another thread may have just taken this run off the list.
    return names_of(list(dict.fromkeys([*player.run_list.runs, listed])))[listed]


def run_names(player: Player) -> list[tuple[str, int]]:
    return [(name, listed.number) for listed, name in names_of(player.run_list.runs).items()]
