"""The stepper, in real JupyterLab. A notebook that passes shows nothing about its buttons."""

import json
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from tests.browser.test_page import cards, press

CELLS = [
    "from agentkit.examples import examples_of\nfrom agentkit.widgets import Stepper\n"
    "Stepper(examples_of('hitl')[0].start())",
    "from agentkit import Run\nRun('react', 'It costs $5 or $6', model='you').finish()",
]


def test_the_buttons_work_in_jupyterlab(serve, visit, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(Path("jupyter").resolve()))
    Path("jupyter").mkdir()
    config = {
        "ServerApp": {"allow_root": True, "ip": "127.0.0.1"},
        "IdentityProvider": {"token": "t"},
    }
    Path("jupyter/jupyter_server_config.json").write_text(json.dumps(config), "utf-8")
    Path("course").mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, "course/try.ipynb")

    page = visit(f"{serve('lab', 'course')}/lab/tree/try.ipynb?token=t")
    page.set_viewport_size({"width": 1366, "height": 2000})
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    expect(page.locator(".jp-OutputArea .ak-trace").last).to_contain_text("It costs $5 or $6")
    expect(page.locator("mjx-container")).to_have_count(0)

    widget = page.locator(".jp-OutputArea").first
    press(widget, "Step")
    expect(cards(widget)).to_have_count(1)
    press(widget, "Run")
    for button, shown in [
        ("Approve", "Refunded"),
        ("Edit and run", "Refunded 20"),
        ("Reject", "rejected"),
    ]:
        expect(cards(widget).last).to_contain_text("Needs approval")
        waiting_at = cards(widget).count()
        press(widget, button)
        expect(cards(widget, "answer")).to_be_visible()
        expect(cards(widget).nth(waiting_at)).to_contain_text(shown)
        for count in range(cards(widget).count() - 1, waiting_at - 1, -1):
            press(widget, "Back")
            expect(cards(widget)).to_have_count(count)
