"""All that the page relies on in Gradio beyond its public API.

Hence the narrow range in pyproject.toml. Before widening it, run tests/browser.
"""

import re

import gradio as gr

# The routes that its front end cannot do without. It has others, which upload, serve files and
# fetch from elsewhere, and has no switch for those.
ASSETS = re.compile(r"/((assets|static|svelte)/.+|theme\.css|favicon\.ico)")
FIXED_ASSETS = "/assets/"  # their names hold a hash
CONFIG = re.compile(r"/config/?")
STARTING = "/gradio_api/startup-events"  # it calls this itself, and then the page, as it starts
API_INFO, NO_API = "/gradio_api/info", '{"named_endpoints":{},"unnamed_endpoints":{}}'
STORED_STATE = "deep_link"  # a query that would have it read a file


def is_closing(blocks: gr.Blocks) -> bool:
    return bool(getattr(getattr(blocks, "server", None), "should_exit", False))
