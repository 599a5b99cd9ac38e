"""A player in plain HTML, with which a reader steps through a run with no server or network."""

from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from agentkit.host.language import current_language, gettext
from agentkit.views.markup import escape, json_for_a_script_tag

Frame = dict[str, str]  # for each pane's id, its HTML at one step


class Branch(NamedTuple):
    """A run, drawn in advance. There must be a frame for the start, and one for each card."""

    trace: str
    frames: Sequence[Frame]


class Fork(NamedTuple):
    branch: Branch
    seq: int  # the number of the event that was changed
    question: str  # the label of the button that leads to the fork


def offline_page(title: str, branch: Branch) -> str:
    """Return a whole page that holds only the player."""
    return Template(_read("offline.html")).substitute(
        language=current_language(),
        title=escape(title),
        player=player_html(branch),
        script=player_script(),
    )


def player_html(original: Branch, fork: Fork | None = None) -> str:
    """Return the player's buttons and panes. A page styles them, and adds `player_script`."""
    branches = [original, fork.branch] if fork else [original]
    buttons = [fork.question, gettext("Return to the original run")] if fork else [""]
    numbers: dict[str, int] = {}

    def numbered(frame: Frame) -> dict[str, int]:
        # Many frames share a pane, so each pane is stored once, and they refer to it by number.
        return {pane: numbers.setdefault(html, len(numbers)) for pane, html in frame.items()}

    stored = [
        {"steps": [numbered(frame) for frame in branch.frames], "button": button}
        for branch, button in zip(branches, buttons, strict=True)
    ]
    data = {"views": list(numbers), "branches": stored, "forkedAt": fork.seq if fork else None}
    return Template(_read("offline_player.html")).substitute(
        trace="".join(branch.trace for branch in branches),
        data=json_for_a_script_tag(data),
        step=gettext("Step"),
        play=gettext("Play"),
        pause=gettext("Pause"),
        back=gettext("Back"),
        reset=gettext("Reset"),
    )


def player_script() -> str:
    return _read("offline.js")


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
