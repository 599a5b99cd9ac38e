"""Small helpers that keep a lesson's cells short."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agentkit.core import Ask, Event, Message, Model, ModelError, Notice, Reply, Steps, Tool
from agentkit.core.events import Place
from agentkit.host.language import gettext
from agentkit.models.recorded import SHIPPED, own_recordings
from agentkit.models.recorder import Recorder
from agentkit.patterns.about import read_arrow
from agentkit.run import Run
from agentkit.views import advice, cards
from agentkit.views.graphs import Arrow, Box, Picture
from agentkit.views.wording import call_text


class ShownReply(Reply):
    """A reply that shows as a card, which says who wrote it."""

    def _repr_html_(self) -> str:
        return cards.card_by_itself(
            Event("reply", Place("main", 0), {"text": self._words()}, reply=self)
        )

    def __repr__(self) -> str:
        return f"Reply({self._words()!r}, source={self.source!r})"

    def _words(self) -> str:
        return "\n".join([self.text, *(call_text(c.tool, c.args) for c in self.calls)]).strip()


def ask(messages: str | Sequence[Message], model: Model | str | None, **options: Any) -> Reply:
    """One call to a model. `options` are those of `Ask`."""

    def once(task: str, tools: Sequence[Tool]) -> Steps[Notice]:
        yield Ask(messages, **options)
        return Notice("Asked.")

    run = Run(once, "One call", [], model).finish()
    if not run.log.replies or run.status == "failed":
        last = run.events[-1]
        raise NoReply(str(last.text) if last.kind == "error" else 'Here the model cannot be "you".')
    return ShownReply(**vars(run.log.replies[0]))


class NoReply(ModelError):
    def _render_traceback_(self) -> list[str]:  # what IPython shows in place of a traceback
        return [advice.on_no_reply(str(self))]


def first(run: Run, kind: str) -> Event:
    """Step as far as the first event of this kind. A live run may have none: then, its last."""
    number = 1
    while (event := run.step(number)).kind not in (kind, "end"):
        number += 1
    if event.kind == "end":
        print(gettext("This run has no {kind}, so here is its last event.", kind=kind))
    return run.events[-1] if event.kind == "end" else event


def plays_our_recordings(model: object) -> bool:
    """A lesson's prose is about these. A teacher's own recordings may well go otherwise."""
    if Recorder.current():
        return is_recording_ours()
    return model == "recorded" and not own_recordings()


def is_recording_ours() -> bool:
    recorder = Recorder.current()
    return bool(recorder and Path(recorder.file) == SHIPPED.resolve())


def sketch(*lines: str) -> Picture:
    """Boxes and arrows, from lines such as "Model > Tool: a call"."""
    arrows = [Arrow(*read_arrow(line)) for line in lines]
    names = dict.fromkeys(name for arrow in arrows for name in (arrow.start, arrow.end))
    text = "\n".join(lines).replace(" > ", " → ")
    return Picture(tuple(Box(name, name) for name in names), tuple(arrows), text)


def framework_runs() -> dict[str, Run]:
    """What `agentkit watch` saved of the programs in the course's folder `frameworks`."""
    saved = sorted(Path(__file__).with_name("frameworks").glob("*.json"))
    return {path.stem: Run.load(path, model="recorded") for path in saved}
