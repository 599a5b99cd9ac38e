"""Serve the page on loopback: no analytics, no public link, nothing fetched from elsewhere."""

import os
from importlib import import_module
from pathlib import Path

import gradio as gr

from agentkit.page.layout import Page
from agentkit.toolsets import tools_named


def launch(
    port: int | None = None, docs: Path | None = None, open_browser: bool = True, block: bool = True
) -> gr.Blocks:
    """With `block=False` it returns at once; call `.close()` on the result to stop it."""
    _bypass_proxy_for_loopback()
    import_module("jsonschema")  # it takes seconds, which the first plan would otherwise wait for
    blocks: gr.Blocks = Page(tools_named(docs=docs)).blocks
    # By default Gradio serves one visitor at a time.
    blocks.queue(default_concurrency_limit=None).launch(
        server_name="127.0.0.1",
        server_port=port,
        inbrowser=open_browser,
        prevent_thread_lock=not block,
        share=False,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        footer_links=[],
        theme=gr.themes.Default(primary_hue="indigo").set(block_info_text_color="*neutral_600"),
        css_paths=Path(__file__).with_name("style.css"),
    )
    return blocks


def _bypass_proxy_for_loopback() -> None:
    """Gradio calls its own server as it starts, and a proxy would capture that call."""
    from urllib.request import getproxies

    if proxies := getproxies():
        # Once any *_proxy variable is set, Python stops reading the system's proxy settings.
        for scheme in proxies.keys() & {"http", "https"}:
            os.environ.setdefault(f"{scheme}_proxy", proxies[scheme])
        hosts = ",".join(filter(None, [proxies.get("no"), "127.0.0.1", "localhost"]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = hosts
