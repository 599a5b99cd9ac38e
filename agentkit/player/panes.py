"""What a player shows, as HTML."""

from functools import partial

from agentkit.core import Event
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext, translate
from agentkit.player.conversation import conversation_tree
from agentkit.player.player import Player
from agentkit.player.run_list import ListedRun
from agentkit.run import Run, showing
from agentkit.views import advice, meter
from agentkit.views.markup import alert, escape, muted, verbatim
from agentkit.views.pairs import side_by_side
from agentkit.views.source import Code

MAX_DETAIL_CHARS = 40  # characters


def trace(player: Player, with_buttons: bool = False) -> str:
    """With buttons, a card has one that opens it elsewhere; without, it unfolds by itself."""
    run_list, (run, *others) = player.run_list, player.run_list.in_view
    extras = [partial(_inside_button, side) if with_buttons else None for side in (0, 1)]
    if not (others and (beside := run_list.beside)):
        return showing.trace(run, _reply_in_progress(player, run), extras[0])
    other = others[0]
    if run_list.is_looking_back and other.recipe is not run.recipe:  # a rival goes back with it
        other = other.rewind(min(len(run.events), len(other.events)))
    main, second = (
        showing.side(each, name_of(player, kept))._replace(
            tail=_reply_in_progress(player, each), extra=x
        )
        for each, kept, x in zip((run, other), (run_list.main, beside), extras, strict=True)
    )
    is_older = run_list.main.number < beside.number
    return side_by_side(main, second) if is_older else side_by_side(second, main)


def activity(player: Player) -> str:
    if downloaded := player.progress.downloaded:
        stage, done, total = downloaded
        amount = muted(f"{translate(stage)}: {done // 10**6:,} / {total // 10**6:,} MB")
        return f'<label><progress value="{done}" max="{total}"></progress> {amount}</label>'
    problem = alert(advice.for_here(player.presses.problem))
    if missing := player.run.recipe.missing:
        words = "This run is open for viewing only, as it needs: {missing}"
        return problem or muted(gettext(words, missing=", ".join(missing)))
    remark = player.run.remark
    return problem + muted(remark) * bool(remark)


def code(player: Player) -> str:
    return paused_at(player)._repr_html_()


def paused_at(player: Player) -> Code:
    run = player.run
    is_asking = (
        player.progress.texts_in_progress(run) and run.pauses.latest
    )  # it waits at a `yield Ask`
    return Code(is_asking) if is_asking else run.code()


def pictures(player: Player) -> str:
    """Two patterns have a picture each. A fork's would only repeat its parent's."""
    runs = {run.recipe.pattern_name: run for run in reversed(player.run_list.in_view)}
    return "".join(showing.Pictures.of(run).html() for run in reversed(runs.values()))


def cost(player: Player) -> str:
    return escape(meter.cost(player.run.log))


def tree(player: Player) -> str:
    runs = [kept.run for kept in player.run_list.kept]
    return conversation_tree(runs, player.run_list.main.run)._repr_html_()


def name_of(player: Player, kept: ListedRun) -> str:
    name = (
        gettext("{name} at event {seq}", name=gettext(kept.name), seq=kept.seq) if kept.seq else ""
    )
    detail = " ".join((kept.detail or kept.run.task)[:200].split())
    cut = detail[:MAX_DETAIL_CHARS] + "…" * (len(detail) > MAX_DETAIL_CHARS)
    return f"{kept.number + 1}. {name or gettext(kept.name)}: {cut}"


def run_names(player: Player) -> list[tuple[str, int]]:
    return [(name_of(player, kept), kept.number) for kept in player.run_list.kept]


def _reply_in_progress(player: Player, run: Run) -> str:
    texts = player.progress.texts_in_progress(run)
    if any(texts):
        texts_in_progress = "".join(verbatim(f"{hide_keys(text)}▍") for text in texts if text)
        return f'<div class="ak-writing">{texts_in_progress}</div>'
    waiting = gettext("Waiting for the model. A local model's first reply is slow.")
    return f'<div class="ak-writing">{muted(waiting)}</div>' if texts else ""


def _inside_button(side: int, event: Event) -> str:
    label = escape(gettext("Inside event {seq}", seq=event.seq))
    where = f'data-inspect="{event.seq}" data-side="{side}"'
    return f'<button {where} aria-label="{label}">{gettext("inside")}</button>'
