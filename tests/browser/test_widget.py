"""The stepper, in real JupyterLab. A notebook that passes shows nothing about its buttons."""

import json
import os
import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.moves import cards, press
from tests.daemons import eventually, listening
from tests.helpers import free_port, need

CELLS = [
    "from agentkit.run.examples import examples_of\nfrom agentkit.widgets import Stepper\n"
    "Stepper(examples_of('hitl')[0].start())",
    "from agentkit import Run\nRun('react', 'It costs $5 or $6', model='you').finish()",
    """from agentkit import Call
from agentkit.page import show
def shout(text: str):
    "Say it loudly."
    return text.upper()
def mine(task, tools):
    return (yield Call("shout", {"text": task})).text
show(mine, [shout], "hello")""",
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
    write_the_notebook()
    page = visit(f"{serve('lab', 'course')}/lab/tree/try.ipynb?token=t")
    use_the_notebook(page)
    expect(page.get_by_text("Jupyter news")).to_have_count(0)


@pytest.mark.slow
def test_they_work_under_a_real_jupyterhubs_prefix(visit):
    need(python := os.environ.get("HUB_PYTHON"), "HUB_PYTHON is not set")
    programs, (port, hub_port, proxy_port) = Path(python).parent, (free_port() for _ in range(3))
    write_the_notebook()
    config = {
        "JupyterHub": {
            "bind_url": f"http://127.0.0.1:{port}/school/",
            "hub_bind_url": f"http://127.0.0.1:{hub_port}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "Authenticator": {"allow_all": True},
        "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{proxy_port}"},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(Path("course").resolve())},
        "Spawner": {
            "cmd": [str(programs / "jupyterhub-singleuser"), "--allow-root"],
            "args": [
                "--LabApp.news_url=None",
                "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            ],
            "default_url": "/lab/tree/try.ipynb",
            "http_timeout": 120,
        },
    }
    Path("hub.json").write_text(json.dumps(config), "utf-8")
    env = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "no_proxy": "*"}
    with listening([python, "-m", "jupyterhub", "-f", "hub.json"], port, env=env):
        login = f"http://127.0.0.1:{port}/school/hub/login"
        page = visit(login)
        eventually(lambda: page.goto(login).ok)
        page.get_by_label("Username").fill("mia")
        page.get_by_label("Password").fill("any")
        page.get_by_role("button", name="Sign in").click()
        use_the_notebook(page)

        address = page.locator(".jp-OutputArea iframe").get_attribute("src")
        own_port = re.match(r"/school/user/mia/proxy/(\d+)/", address)[1]
        as_another_user = visit("about:blank").goto(f"http://127.0.0.1:{own_port}/")
        assert as_another_user.status == 401


def write_the_notebook():
    Path("course").mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, "course/try.ipynb")


def use_the_notebook(page):
    page.set_viewport_size({"width": 1366, "height": 4000})
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    expect(page.locator(".jp-OutputArea .ak-trace").last).to_contain_text("It costs $5 or $6")
    expect(page.locator("mjx-container")).to_have_count(0)

    widget = page.locator(".jp-OutputArea").first
    press(widget, "Step")
    expect(cards(widget)).to_have_count(1)
    expect(widget.locator(".ak-lit")).to_contain_text("yield call")
    press(widget, "Play")
    expect(cards(widget).last).to_contain_text("Needs approval")
    waiting_at = cards(widget).count()
    press(widget, "Approve")
    expect(cards(widget, "observation").last).to_contain_text("Refunded 40")
    expect(cards(widget, "answer")).to_be_visible()  # it was playing, so it plays on
    for button, shown in [("Edit and run", "Refunded 20"), ("Reject", "rejected")]:
        press(widget, "Reset")
        expect(cards(widget)).to_have_count(0)
        press(widget, "To the end")
        expect(cards(widget)).to_have_count(waiting_at)  # it asks again
        expect(widget.get_by_label("Arguments")).to_have_value('{"order": 7, "amount": 40}')
        widget.get_by_label("Arguments").fill('{"order": 7, "amount": 20}')
        page.wait_for_timeout(600)  # any sooner, and it would be taken for a double click
        press(widget, button)
        expect(cards(widget, "observation").last).to_contain_text(shown)

    page_of_ones_own = page.frame_locator(".jp-OutputArea iframe")
    press(page_of_ones_own, "Step")
    expect(page_of_ones_own.locator(".ak-lit")).to_contain_text('yield Call("shout"')
    press(page_of_ones_own, "To the end")
    expect(cards(page_of_ones_own, "answer")).to_contain_text("HELLO")
