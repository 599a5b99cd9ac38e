"""Everything that the page relies on in Gradio beyond its public API.

This is why pyproject.toml allows so few versions. Run tests/browser before allowing more.
"""

import re

import gradio as gr

# The routes that Gradio's front end cannot do without. Gradio also has routes that take uploads,
# serve files and fetch from other servers, and it has no option to turn those off.
ASSETS = re.compile(r"/((assets|static|svelte)/.+|theme\.css|favicon\.ico)")
FIXED_ASSETS = "/assets/"  # their names hold a hash, so a browser may cache them
CONFIG = re.compile(r"/config/?")
STARTING = "/gradio_api/startup-events"  # as it starts, Gradio requests this and then the page
API_INFO = "/gradio_api/info"
NO_API = '{"named_endpoints":{},"unnamed_endpoints":{}}'  # our answer at API_INFO
STORED_STATE = "deep_link"  # a query parameter that would make Gradio read a file


def is_closing(blocks: gr.Blocks) -> bool:
    server = getattr(blocks, "server", None)
    return bool(getattr(server, "should_exit", False))


def stop_queue(blocks: gr.Blocks) -> None:
    """Stop Gradio's queue. We give it no jobs, but it would look for one every millisecond."""
    blocks._queue.close()  # type: ignore[no-untyped-call]
