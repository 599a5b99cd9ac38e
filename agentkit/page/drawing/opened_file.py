"""The page of `agentkit open`: its row of buttons, and a trace in which a step can be marked."""

import gradio as gr

from agentkit.core import Event, Phrase
from agentkit.host.language import gettext, translate
from agentkit.host.textfiles import FileError
from agentkit.page.drawing import buttons, label_drawer, menus, runs_drawer
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.opened import OpenedFile
from agentkit.page.state.visit import Visit
from agentkit.player import panes
from agentkit.run import display
from agentkit.views.markup import alert, escape, folded, verbatim


def add_buttons(screen: Screen, file: OpenedFile) -> None:
    screen.allow(buttons.stop)  # for the Esc key
    with gr.Row(elem_id="transport"):
        buttons.add_playback(screen)
        if len(file.runs) > 1:
            buttons.add_run_button(
                screen,
                Phrase("Previous run"),
                previous_run,
                lambda visit: visit.browsing.previous_run(),
            )
            buttons.add_run_button(
                screen, Phrase("Next run"), next_run, lambda visit: visit.browsing.next_run()
            )


def add_trace(screen: Screen) -> None:
    screen.html("about-run", _about_run)
    screen.html("trace", _trace)


def previous_run(visit: Visit) -> None:
    if run := visit.browsing.previous_run():
        visit.show_logged_run(run)


def next_run(visit: Visit) -> None:
    if run := visit.browsing.next_run():
        visit.show_logged_run(run)


def _about_run(visit: Visit) -> str:
    file, run = visit.browsing.file, visit.browsing.current
    html = ""
    if file.problems:
        summary = gettext("⚠ Parts that could not be read: {count}", count=len(file.problems))
        causes = "\n".join(map(translate, file.problems))
        html += f'<div role="alert">{folded(summary, verbatim(causes))}</div>'
    try:
        file.labels.all()
    except FileError as error:
        html += alert(translate(error))
    number = gettext("Run {number} of {count}", number=run.number, count=len(file.runs))
    parts = [f"<b>{number}</b>"] if len(file.runs) > 1 else []
    parts += [escape(translate(run.name)), runs_drawer.outcome(run)]
    parts.append(label_drawer.summary(visit.browsing.label_of(run)))
    return f"{html}<p>{' · '.join(filter(None, parts))}</p>"


def _trace(visit: Visit) -> str:
    assert visit.player
    logged = visit.browsing.current
    marked_step = visit.browsing.label_of(logged).step

    def card_buttons(event: Event) -> str:
        inside = panes.inside_button(0, event)
        if event.kind == "end":  # this card is ours, so nothing can have gone wrong at it
            return inside
        is_marked = event.seq == marked_step
        text = gettext("went wrong here") if is_marked else gettext("mark")
        mark = menus.button(label_drawer.mark_step, [logged.key, event.seq], text, is_marked)
        classes = "ak-card-buttons ak-marked" if is_marked else "ak-card-buttons"
        return f'<span class="{classes}">{mark}{inside}</span>'

    trace = display.trace(visit.player.run, extra=card_buttons)
    if not visit.browsing.is_untouched:
        return trace
    return f'<div data-whole-run="{visit.player.run_list.main.key}">{trace}</div>'
