"""Ties Gradio's components to a visit: what each one shows, and what each event does.

Gradio builds the page and draws it. It keeps no state, and its own API is not served: a press
goes to `routes.py`, and one request that waits brings back whatever has changed. So presses keep
their order, a run plays on through a reload, and a class can follow it.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any
from zlib import crc32

import gradio as gr
from pydantic import ValidationError, validate_call

from agentkit.core import Json
from agentkit.host.language import gettext, in_language
from agentkit.page.state.drafts import Draft
from agentkit.page.state.visit import Visit
from agentkit.player import Player
from agentkit.player.presses import in_words
from agentkit.views.advice import read_in
from agentkit.views.markup import alert, muted

Draw = Callable[[Visit], Json]  # a component's properties
When = Callable[[Visit], object]
_checked = validate_call(config={"arbitrary_types_allowed": True, "strict": True})


class Screen:
    def __init__(self) -> None:
        self.actions: dict[str, Callable[..., None]] = {}
        self.boxes: set[str] = set()
        self._parts: list[tuple[Any, Draw, tuple[When, ...]]] = []
        self._within: tuple[When, ...] = ()

    # While the page is being built

    def show(self, component: Any, draw: Draw) -> Any:
        self._parts.append((component, draw, self._within))
        return component

    @contextmanager
    def visible_when(self, when: When, block: Any) -> Iterator[None]:
        """A row or a column that is not always there. While it is not, its parts are not drawn."""
        self.show(block, lambda visit: {"visible": bool(when(visit))})
        outer, self._within = self._within, (*self._within, when)
        with block:
            yield
        self._within = outer

    def html(self, id: str, draw: Callable[[Visit], str], **options: Any) -> Any:
        options.setdefault("js_on_load", None)
        component = gr.HTML(elem_id=id, apply_default_css=False, **options)
        return self.show(component, lambda visit: {"value": draw(visit)})

    def shared_html(self, id: str, draw: Callable[[Visit], str]) -> None:
        """HTML that is the same for all who follow the teacher, and so is drawn once."""

        def once(visit: Visit) -> str:
            if not (visit.classroom and visit.is_following):
                return draw(visit)
            drawn_html, key = (
                visit.classroom.drawn_html,
                (id, visit.language, visit.drawer, visit.inspected),
            )
            if key not in drawn_html:
                drawn_html[key] = draw(visit)
            return drawn_html[key]

        self.html(id, once)

    def hint(self, words: str) -> None:
        self.show(gr.HTML(js_on_load=None), lambda visit: {"value": muted(gettext(words))})

    def button(
        self,
        label: str,
        action: Callable[..., None] | str,
        *inputs: Any,
        draw: Draw = lambda visit: {},
        **options: Any,
    ) -> Any:
        """`action` is called with the visit and the inputs' values; or it is JavaScript."""
        options.setdefault("size", "md")
        button = gr.Button(label, min_width=0, **options)
        self.on(button.click, action, *inputs)
        return self.show(button, lambda visit: {"value": gettext(label)} | draw(visit))

    def confirm_button(self, label: str, action: Callable[[Visit], None], **options: Any) -> None:
        """For what cannot be undone. It takes two presses."""

        @wraps(action)
        def if_sure(visit: Visit) -> None:
            if visit.to_confirm == action.__name__:
                action(visit)
            visit.to_confirm = action.__name__ * (visit.to_confirm != action.__name__)

        def draw(visit: Visit) -> Json:
            is_asking = visit.to_confirm == action.__name__
            return {"value": gettext("This cannot be undone. Press again")} if is_asking else {}

        self.button(label, if_sure, draw=draw, elem_classes="ak-careful", **options)

    def textbox(self, box: str, label: str, draw: Draw = lambda visit: {}, **options: Any) -> Any:
        """What is typed in it goes to the visit's drafts, under the name `box`."""
        self.boxes.add(box)
        textbox = gr.Textbox(label=label, elem_id=f"box-{box}", interactive=True, **options)
        return self.show(
            textbox,
            lambda visit: {"label": gettext(label), "value": visit.drafts.of(box)} | draw(visit),
        )

    def dropdown(self, label: str, action: Callable[..., None], draw: Draw, **options: Any) -> Any:
        dropdown = gr.Dropdown([], label=label, filterable=False, interactive=True, **options)
        name = self.allow(action)
        choose = self.actions[name]

        def if_changed(visit: Visit, value: object) -> None:
            # Gradio also reports a choice when the focus merely passes through.
            if value not in (None, draw(visit).get("value")):
                choose(visit, value)

        self.actions[name] = if_changed
        self.on(dropdown.input, f"ak.press({json.dumps(name)}, values)", dropdown)
        return self.show(dropdown, lambda visit: {"label": gettext(label)} | draw(visit))

    def on(self, event: Any, action: Callable[..., None] | str, *inputs: Any) -> None:
        script = action
        if not isinstance(action, str):
            script = f"ak.press({json.dumps(self.allow(action))}, values)"
        # By default Gradio ignores a click until it has dealt with the one before.
        event(None, list(inputs), js=f"(...values) => {{ {script} }}", trigger_mode="multiple")

    def allow(self, action: Callable[..., None]) -> str:
        """A `Player` method is called on the visit's own player, if it has one."""
        checked = _checked(action)

        def on_player(visit: Visit, *values: object) -> None:
            if visit.player:
                checked(visit.player, *values)

        is_players = getattr(Player, action.__name__, None) is action
        self.actions[action.__name__] = on_player if is_players else checked
        return action.__name__

    def connect(self, blocks: gr.Blocks) -> None:
        hook = gr.HTML(elem_id="hook", js_on_load="ak.redraw = () => trigger('change')")
        parts = [component for component, *_ in self._parts]
        script = f"() => ak.updates({json.dumps(gr.update())})"
        hook.change(None, None, parts, js=script, trigger_mode="multiple")
        blocks.load(None, js="() => { ak.start() }")

    # While it is being served

    def press(self, visit: Visit, action: str, values: Sequence[object]) -> None:
        with _for(visit):
            is_typing = action == "type"
            try:
                visit.problem *= is_typing
                visit.to_confirm *= visit.to_confirm == action
                self.actions[action](visit, *values)
            except ValidationError:
                visit.problem = gettext("Choose something first.")
            except Exception as error:  # perhaps in a student's own pattern
                visit.problem = in_words(error)
            if visit.classroom and visit.is_teacher and not is_typing:
                visit.classroom.inspected = visit.inspected
        (visit.notifier.notify if is_typing else visit.notify)()

    def draw(self, visit: Visit, seen: Sequence[int]) -> tuple[dict[int, Json], list[int]]:
        """The components that differ from what the browser has, and a checksum of each."""
        holds, sums = cache(lambda when: when(visit)), [*seen, *[0] * len(self._parts)]
        with _for(visit):
            drawn_html = {
                number: _drawn(component, draw, visit)
                for number, (component, draw, within) in enumerate(self._parts)
                if all(map(holds, within))
            }
        for number, properties in drawn_html.items():
            sums[number] = crc32(ascii(properties).encode())
        changed = {
            number: {name: v.value if isinstance(v, Draft) else v for name, v in properties.items()}
            for number, properties in drawn_html.items()
            if seen[number : number + 1] != sums[number : number + 1]
        }
        return changed, sums[: len(self._parts)]


@contextmanager
def _for(visit: Visit) -> Iterator[None]:
    with visit.lock, in_language(visit.language), read_in("class" if visit.student else "page"):
        visit.sync()
        yield


def _drawn(component: Any, draw: Draw, visit: Visit) -> Json:
    try:
        return draw(visit)
    except Exception as error:  # a student's own kind of note, say; the rest of the page goes on
        return {"value": alert(in_words(error))} if isinstance(component, gr.HTML) else {}
