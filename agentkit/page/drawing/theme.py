"""What the browser gets before the page is drawn: the theme, the style sheet and the scripts."""

import json
from pathlib import Path

import gradio as gr

from agentkit.classroom.joining import in_both_languages
from agentkit.core import Phrase

FOLDER = Path(__file__).parent
STYLE_SHEETS = (
    "style.css",
    "controls.css",
    "panes.css",
    "phone.css",
    "graphs.css",
    "class.css",
    "opened.css",
)
# menus.js comes before page.js, because an open menu must get each key first.
SCRIPTS = ("empty_parts.js", "scrolling.js", "graphs.js", "taps.js", "menus.js", "page.js")
# The browser shows these when the server cannot answer it. style.css knows them by these names.
BANNERS = {
    "--ak-offline": Phrase("No connection. Trying again…"),
    "--ak-crowded": Phrase("Close one of your other agentkit tabs."),
    "--ak-full": Phrase("This demo is full. You will be let in as soon as there is room."),
}
# Gradio serves this font itself. Its file for weight 600 has no Latin letters but A and B,
# so we use only the weights 400 and 700.
TEXT_FONT = gr.themes.LocalFont("Source Sans Pro", weights=(400, 700))
# These come with Apple's systems, Windows, and Android and ChromeOS. If none were named, a browser
# that is set to English might draw Chinese with a serif font or with Japanese forms.
CHINESE_FONTS = ("PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", "Noto Sans SC")
CODE_FONTS = ("ui-monospace", "Consolas", "monospace")
HIGHER_CONTRAST = {
    "block_info_text_color": "*neutral_600",
    "body_text_color_subdued": "*neutral_600",
    "body_text_color_subdued_dark": "*neutral_300",
    "checkbox_border_color": "*neutral_500",
    "checkbox_border_color_dark": "*neutral_400",
    "button_primary_background_fill": "*primary_600",
    "button_primary_background_fill_hover": "*primary_700",
    "button_cancel_background_fill": "#b91c1c",
    "button_cancel_background_fill_hover": "#991b1b",
    "button_cancel_text_color": "white",
}
# Only the button that matters most is filled with colour.
QUIET_BUTTONS = {
    "button_secondary_background_fill": "*neutral_100",
    "button_secondary_background_fill_hover": "*neutral_200",
    "button_secondary_background_fill_dark": "*neutral_800",
    "button_secondary_background_fill_hover_dark": "*neutral_700",
    "button_medium_text_weight": "400",
    "button_transition": "none",
}


def theme() -> gr.Theme:
    fonts = (TEXT_FONT, *CHINESE_FONTS, "sans-serif")
    base = gr.themes.Default(primary_hue="indigo", font=fonts, font_mono=CODE_FONTS)
    return base.set(**HIGHER_CONTRAST, **QUIET_BUTTONS)


def html_head() -> str:
    banners = " ".join(
        f"{name}: {json.dumps(in_both_languages(text), ensure_ascii=False)};"
        for name, text in BANNERS.items()
    )
    style = "".join((FOLDER / name).read_text("utf-8") for name in STYLE_SHEETS)
    script = "".join((FOLDER / name).read_text("utf-8") for name in SCRIPTS)
    return f"<style>body {{ {banners} }}\n{style}</style><script>{script}</script>"
