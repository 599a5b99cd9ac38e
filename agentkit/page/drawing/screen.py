"""The link between Gradio's components and a visit: what each one shows, and what a press does.

Gradio builds the page and displays it, but it keeps no state, and its own API is not served.
Instead, page.js sends each press to `serving/routes.py`, and keeps one request waiting there
that brings back whatever has changed. As a result, presses keep their order, a run plays on
through a reload, and a whole class can follow one run.

A press may arrive late, when its button has come to mean something else. So each button is drawn
with a checksum of its meaning, a press brings that back, and the two must still agree.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple
from zlib import crc32

import gradio as gr
from pydantic import ValidationError, validate_call

from agentkit.core import Json, Phrase
from agentkit.host.language import in_language, translate
from agentkit.page.state.drafts import Draft
from agentkit.page.state.preparing import prepare_model
from agentkit.page.state.visit import Visit
from agentkit.player.presses import describe_error
from agentkit.views.advice import advice_for
from agentkit.views.markup import alert, muted

Action = Callable[..., None]  # is called with the visit, and then the values of its inputs
Draw = Callable[[Visit], Json]  # returns a component's properties
Condition = Callable[[Visit], object]
About = Callable[[Visit], object]  # identifies what a button acts on

TYPING = "type"  # the action that page.js sends as the visitor types
UPLOAD = "load"  # the action that sends a file, which has a limit of its own
TOO_LATE = Phrase("The page had changed, so that press did nothing. Look again, and then press.")
_with_checked_types = validate_call(config={"arbitrary_types_allowed": True, "strict": True})


class Part(NamedTuple):
    component: Any
    draw: Draw
    conditions: tuple[Condition, ...]  # it is drawn only while all of these hold


class Screen:
    def __init__(self) -> None:
        self.parts: list[Part] = []  # the browser knows each one by its index
        self.layout = 0  # a checksum of which parts there are, once they are connected
        self.actions: dict[str, Action] = {TYPING: _with_checked_types(self._store_typing)}
        self._buttons: dict[str, Part] = {}  # by the name of their action
        self._boxes: set[str] = set()
        self._conditions: tuple[Condition, ...] = ()

    # Building the page

    def show(self, component: Any, draw: Draw) -> Any:
        """Have `draw` supply the component's properties, and return the component."""
        self.parts.append(Part(component, draw, self._conditions))
        return component

    @contextmanager
    def visible_when(self, condition: Condition, block: Any) -> Iterator[None]:
        """Fill a row or a column that is sometimes hidden. Its parts are not drawn meanwhile."""
        self.show(block, lambda visit: {"visible": bool(condition(visit))})
        outer_conditions = self._conditions
        self._conditions = (*outer_conditions, condition)
        with block:
            yield
        self._conditions = outer_conditions

    def html(self, id: str, draw: Callable[[Visit], str]) -> None:
        component = gr.HTML(elem_id=id, apply_default_css=False, js_on_load=None)
        self.show(component, lambda visit: {"value": draw(visit)})

    def shared_html(self, id: str, draw: Callable[[Visit], str]) -> None:
        """Add HTML that is the same for all who follow the teacher, and so is drawn only once."""

        def draw_once(visit: Visit) -> str:
            if not (visit.classroom and visit.is_following):
                return draw(visit)
            drawn_html = visit.classroom.drawn_html
            key = (id, visit.language, visit.drawer, visit.inspected)
            if key not in drawn_html:
                drawn_html[key] = draw(visit)
            return drawn_html[key]

        self.html(id, draw_once)

    def hint(self, text: Phrase) -> None:
        self.show(gr.HTML(js_on_load=None), lambda visit: {"value": muted(translate(text))})

    def button(
        self,
        label: Phrase,
        action: Action | str,
        *inputs: Any,
        draw: Draw = lambda visit: {},
        about: About | None = None,
        **options: Any,
    ) -> None:
        """Add a button. An action that is a string is JavaScript, and runs in the browser.

        A press counts only if `about`, or else the label, is still what the visitor saw.
        """
        options.setdefault("size", "md")
        button = gr.Button(str(label), min_width=0, **options)
        self.on(button.click, action, *inputs)

        def draw_button(visit: Visit) -> Json:
            properties: Json = {"value": translate(label)} | draw(visit)
            if not isinstance(action, str):
                subject = about(visit) if about else properties["value"]
                meaning = _checksum((subject, properties.get("visible", True)))
                properties["ak"] = {"action": action.__name__, "meaning": meaning}
            return properties

        self.show(button, draw_button)
        if not isinstance(action, str):
            assert action.__name__ not in self._buttons, "each button needs an action of its own"
            self._buttons[action.__name__] = self.parts[-1]

    def textbox(
        self, box: str, label: Phrase, draw: Draw = lambda visit: {}, **options: Any
    ) -> Any:
        """Add a text box. What is typed in it goes to the visit's drafts, under the name `box`."""
        self._boxes.add(box)
        textbox = gr.Textbox(label=str(label), elem_id=f"box-{box}", interactive=True, **options)

        def draw_box(visit: Visit) -> Json:
            usual = {"label": translate(label), "value": visit.drafts.of(box), "ak": {"box": box}}
            return usual | draw(visit)

        return self.show(textbox, draw_box)

    def dropdown(self, label: Phrase, action: Action, draw: Draw, **options: Any) -> Any:
        """Add a dropdown list, whose action is called with the value that is chosen."""
        dropdown = gr.Dropdown([], label=str(label), filterable=False, interactive=True, **options)
        choose = _with_checked_types(action)

        def choose_if_changed(visit: Visit, value: object) -> None:
            # Gradio also reports a choice when the focus merely passes through the list.
            if value not in (None, draw(visit).get("value")):
                choose(visit, value)

        self.actions[action.__name__] = choose_if_changed
        self.on(dropdown.input, _press_script(action), dropdown)
        return self.show(dropdown, lambda visit: {"label": translate(label)} | draw(visit))

    def on(self, event: Any, action: Action | str, *inputs: Any) -> None:
        """Carry out an action, or run JavaScript, at a component's event such as a click."""
        if isinstance(action, str):
            script = action
        else:
            self.allow(action)
            script = _press_script(action)
        # By default Gradio ignores a click until it has dealt with the one before.
        event(None, list(inputs), js=f"(...values) => {{ {script} }}", trigger_mode="multiple")

    def allow(self, action: Action) -> None:
        """Let the browser call a function by its name, with values of the annotated types."""
        self.actions[action.__name__] = _with_checked_types(action)

    def connect(self, blocks: gr.Blocks) -> None:
        """Give page.js a way to update all the parts, and start it. Call this last."""
        hook = gr.HTML(elem_id="hook", js_on_load="ak.redraw = () => trigger('change')")
        components = [part.component for part in self.parts]
        script = f"() => ak.updates({json.dumps(gr.update())})"
        hook.change(None, None, components, js=script, trigger_mode="multiple")
        self.layout = _checksum([(type(each).__name__, each.elem_id) for each in components])
        blocks.load(None, js=f"() => {{ ak.start({self.layout}) }}")

    # Answering the browser

    def press(
        self, visit: Visit, action: str, values: Sequence[object], meaning: int | None = None
    ) -> None:
        """Carry out an action. If it fails, the visitor is shown why.

        `meaning` is the checksum that the button had in the browser when the press began.
        """
        is_typing = action == TYPING
        with _serving(visit):
            if not is_typing:  # a problem stays in view while the visitor corrects it
                visit.problem = ""
            if visit.to_confirm != action:
                visit.to_confirm = ""
            try:
                if meaning is not None and meaning != self._meaning_of(action, visit):
                    raise ValueError(TOO_LATE)
                if not is_typing and action != UPLOAD:
                    visit.drafts.check_length(*values)
                self.actions[action](visit, *values)
            except ValidationError:
                visit.problem = Phrase("Choose something first.")
            except Exception as error:  # perhaps from a student's own pattern
                visit.problem = describe_error(error)
            if visit.classroom and visit.is_teacher and not is_typing:
                visit.classroom.inspected = visit.inspected
        is_typing_a_task = is_typing and "task" in values[:1] and "task" in self._boxes
        if action == Visit.pick_pattern.__name__ or is_typing_a_task:
            prepare_model(visit)
        if is_typing:
            visit.notifier.notify()  # no other tab sees the text
        else:
            visit.notify()

    def draw(self, visit: Visit, seen: Sequence[int]) -> tuple[dict[int, Json], list[int]]:
        """Return the properties of the parts that have changed, and a checksum of every part.

        `seen` holds the checksums that the browser was sent last time.
        """
        holds = cache(lambda condition: condition(visit))  # many parts share a condition
        checksums = [seen[index] if index < len(seen) else 0 for index in range(len(self.parts))]
        changed = {}
        with _serving(visit):
            for index, part in enumerate(self.parts):
                if not all(holds(condition) for condition in part.conditions):
                    continue
                properties = _draw_part(part, visit)
                checksum = _checksum(properties)
                if checksum != checksums[index]:
                    checksums[index] = checksum
                    changed[index] = _with_draft_values(properties)
        return changed, checksums

    def _meaning_of(self, action: str, visit: Visit) -> int | None:
        """Return what this action's button means now, or None if it is not on the page."""
        button = self._buttons.get(action)
        if not (button and all(condition(visit) for condition in button.conditions)):
            return None
        return int(button.draw(visit)["ak"]["meaning"])

    def _store_typing(self, visit: Visit, box: str, text: str) -> None:
        if box in self._boxes:
            # A text that is too long is stored with one character more than the limit. Buttons
            # then refuse it, instead of using what the box held before.
            visit.drafts.set(box, text[: visit.drafts.max_chars + 1])
            visit.drafts.check_length(text)


def _checksum(value: object) -> int:
    return crc32(ascii(value).encode())


def _press_script(action: Action) -> str:
    return f"ak.press({json.dumps(action.__name__)}, values)"


@contextmanager
def _serving(visit: Visit) -> Iterator[None]:
    """Lock a visit, and word all messages for its reader."""
    place = "page" if visit.is_owner else "class"
    with (
        visit.lock,
        in_language(visit.language),
        advice_for("viewing" if visit.is_browsing else place),
    ):
        visit.sync()
        yield


def _draw_part(part: Part, visit: Visit) -> Json:
    try:
        return part.draw(visit)
    except Exception as error:  # perhaps from a student's own kind of note; the other parts go on
        if isinstance(part.component, gr.HTML):
            return {"value": alert(translate(describe_error(error)))}
        return {}


def _with_draft_values(properties: Json) -> Json:
    return {
        name: value.value if isinstance(value, Draft) else value
        for name, value in properties.items()
    }
