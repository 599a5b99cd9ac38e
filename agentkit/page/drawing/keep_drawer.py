"""The Keep drawer, which downloads, loads and removes runs."""

import gradio as gr

from agentkit.core import Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.careful_buttons import confirm_button
from agentkit.page.drawing.panels import name_of_run_on_show, run_on_show
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.loading import MAX_UPLOAD_BYTES, TOO_BIG, open_upload
from agentkit.page.state.visit import Visit
from agentkit.views.markup import muted

MAX_FILE_NAME_CHARS = 100
NO_UPLOADS = Phrase(
    "A public demo takes no files. To load a run, use agentkit on your own computer."
)


def add(screen: Screen) -> None:
    def can_remove(visit: Visit) -> bool:
        return bool(visit.player) and not (visit.is_following or visit.is_watching)

    def remove_run(visit: Visit) -> None:
        if can_remove(visit):
            visit.workspace.remove_shown_run()

    with screen.visible_when(lambda visit: visit.shown, gr.Column()):
        screen.html("keep-of", name_of_run_on_show)
        add_downloads(screen)
    with screen.visible_when(lambda visit: not (visit.classroom or visit.demo), gr.Column()):
        screen.hint(
            Phrase("Runs with live replies are also saved in the folder runs, in the data folder.")
        )
    screen.allow(load)
    screen.html("load", _file_chooser)
    with screen.visible_when(can_remove, gr.Column()):
        confirm_button(screen, Phrase("Remove this run"), remove_run, about=run_on_show)


def add_downloads(screen: Screen) -> None:
    screen.button(Phrase("Download the run"), "ak.download('run.json')")
    screen.hint(Phrase("To load again here, or in a notebook with Run.load."))
    screen.button(Phrase("Export as one HTML file"), "ak.download('run.html')")
    screen.hint(Phrase("It steps with no server and no network: for slides and homework."))


def _file_chooser(visit: Visit) -> str:
    if visit.demo:
        return muted(translate(NO_UPLOADS))
    chooser = f'<input type="file" accept=".json" data-max-bytes="{MAX_UPLOAD_BYTES}">'
    return f"<label><b>{gettext('Load a run')}</b>{chooser}</label>"


def load(visit: Visit, name: str, in_base64: str | None) -> None:
    """Open an uploaded run. The browser sends None in place of a file that is too large."""
    if visit.demo:
        raise ValueError(NO_UPLOADS)
    if in_base64 is None or len(in_base64) * 3 // 4 > MAX_UPLOAD_BYTES + 2:  # 2 for the padding
        raise ValueError(TOO_BIG)
    name = name[:MAX_FILE_NAME_CHARS]
    visit.open(open_upload(name, in_base64, visit.preferences), Phrase("Loaded"), detail=name)
