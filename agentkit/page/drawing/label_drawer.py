"""The Label drawer, where a person says what went wrong in a run, and sees the counts."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.logs import Label
from agentkit.page.drawing import menus
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.views import wording
from agentkit.views.markup import escape, muted


def add(screen: Screen) -> None:
    screen.allow(mark_step)
    screen.allow(use_label)
    screen.html("marked-step", _marked_step)
    with gr.Row(elem_id="label-form"):
        box = screen.textbox("label", Phrase("What went wrong?"), _box, max_lines=1)
        screen.button(Phrase("Save label"), save_label, box, about=_current_key, variant="primary")
    screen.on(box.submit, save_label, box)
    screen.html("label-state", _state)
    screen.html("label-counts", _counts)
    with gr.Row(elem_id="label-buttons"):
        screen.button(
            Phrase("Remove the mark and label"),
            remove_label,
            draw=_remove_button,
            about=_current_key,
        )
        screen.button(Phrase("Download the labels"), "ak.download('labels.csv')")
        screen.button(Phrase("Download the counts"), "ak.download('counts.csv')")


def mark_step(visit: Visit, key: str, seq: int) -> None:
    """Mark the step at which a run went wrong. The run keeps its label."""
    visit.browsing.file.labels.mark(visit.browsing.file.run_with(key), seq)
    visit.open_drawer("label")
    visit.browsing.is_drawer_raised = True


def use_label(visit: Visit, key: str, text: str) -> None:
    visit.browsing.file.labels.describe(visit.browsing.file.run_with(key), text)
    visit.drafts.discard("label")


def save_label(visit: Visit, text: str) -> None:
    use_label(visit, _current_key(visit), text)


def remove_label(visit: Visit) -> None:
    visit.browsing.file.labels.remove(visit.browsing.current)
    visit.drafts.discard("label")


def summary(label: Label) -> str:
    """Draw a run's label and its marked step, as a part of one line."""
    step = gettext("step {number}", number=label.step) if label.step else ""
    text = ", ".join(filter(None, [step, label.text]))
    return f'<span class="ak-label">{escape(text)}</span>' if text else ""


def _current_key(visit: Visit) -> str:
    return visit.browsing.current.key


def _stored(visit: Visit) -> Label:
    return visit.browsing.label_of(visit.browsing.current)


def _marked_step(visit: Visit) -> str:
    step = _stored(visit).step
    if not step:
        return escape(gettext("Press “mark” on the first card at which this run went wrong."))
    title = wording.title(visit.browsing.current.run.step(step))
    return escape(gettext("It went wrong at step {number} ({title}).", number=step, title=title))


def _box(visit: Visit) -> Json:
    return {
        "value": visit.drafts.suggest("label", _stored(visit).text, _current_key(visit)),
        "placeholder": gettext("A few words of your own"),
    }


def _state(visit: Visit) -> str:
    stored = _stored(visit)
    if visit.drafts["label"] != stored.text:
        return f"<b>{gettext('This text is not saved yet. Press Enter to save it.')}</b>"
    return muted(gettext("Saved.")) if stored != Label() else ""


def _counts(visit: Visit) -> str:
    """Draw each label with its count, as a button that gives it to the current run."""
    key, stored = _current_key(visit), _stored(visit)
    counts = visit.browsing.label_counts()
    # They are in alphabetical order, so that a button does not move when its count changes.
    buttons = "".join(
        menus.button(use_label, [key, text], menus.with_count(text, count), text == stored.text)
        for text, count in sorted(counts.items())
    )
    hint = gettext("Your labels so far, with their counts. Press one to give it to this run.")
    return f'{muted(hint)}<div class="ak-chips">{buttons}</div>' if counts else ""


def _remove_button(visit: Visit) -> Json:
    return {"interactive": _stored(visit) != Label()}
