"""What the browser gets before the page is drawn: the theme, the style sheet and the scripts."""

import json
from pathlib import Path

import gradio as gr

from agentkit.classroom.joining import in_both_languages
from agentkit.core import Phrase

FOLDER = Path(__file__).parent
STYLE_SHEETS = ("style.css", "class.css")
SCRIPTS = ("scrolling.js", "page.js")
# The browser shows these when the server cannot answer it. style.css knows them by these names.
BANNERS = {
    "--ak-offline": Phrase("No connection. Trying again…"),
    "--ak-crowded": Phrase("Close one of your other agentkit tabs."),
}
HIGHER_CONTRAST = {
    "block_info_text_color": "*neutral_600",
    "body_text_color_subdued": "*neutral_600",
    "button_primary_background_fill": "*primary_600",
    "button_primary_background_fill_hover": "*primary_700",
    "button_cancel_background_fill": "#b91c1c",
    "button_cancel_background_fill_hover": "#991b1b",
    "button_cancel_text_color": "white",
}


def theme() -> gr.Theme:
    return gr.themes.Default(primary_hue="indigo").set(**HIGHER_CONTRAST)


def html_head() -> str:
    banners = " ".join(
        f"{name}: {json.dumps(in_both_languages(text), ensure_ascii=False)};"
        for name, text in BANNERS.items()
    )
    style = "".join((FOLDER / name).read_text("utf-8") for name in STYLE_SHEETS)
    script = "".join((FOLDER / name).read_text("utf-8") for name in SCRIPTS)
    return f"<style>body {{ {banners} }}\n{style}</style><script>{script}</script>"
