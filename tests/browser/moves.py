"""What a person does on the page."""

import re
import time
from pathlib import Path

from playwright.sync_api import expect

from agentkit.run.examples import catalogue, examples_of


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    button(page, name).click()


def choose(page, label, option):
    """Choose from a dropdown list in a form."""
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).first.click()


def choose_from_menu(page, id, label):
    """Choose from one of the menus "patterns", "examples" and "drawers"."""
    page.locator(f"#{id} .ak-opener").click()
    page.locator(f"#{id} .ak-menu").get_by_text(label, exact=True).click()


def drawer(page, name):
    """Open a drawer, by its tab or from the More menu."""
    label = page.locator("#drawers").get_by_text(name, exact=True)
    label.wait_for(state="attached")
    if label.is_visible():
        label.click()
    else:
        choose_from_menu(page, "drawers", name)


def pick(page, example):
    choose_from_menu(page, "patterns", catalogue()[example.pattern].title)
    expect(page.locator("#heading b")).to_have_text(catalogue()[example.pattern].title)
    expect(task_box(page)).to_have_value(examples_of(example.pattern)[0].task)


def task_box(page):
    return page.get_by_label("Task", exact=True)


def ask(page, task, button="To the end"):
    task_box(page).fill(task)
    press(page, button)


def cards(page, kind=""):
    return page.locator(f'.ak-card[data-kind="{kind}"]' if kind else ".ak-card")


def teachers_link():
    """As `agentkit app --class` prints it."""
    for _ in range(300):
        if link := re.search(r"\S+teacher=\S+", Path("server.log").read_text("utf-8")):
            return link[0]
        time.sleep(0.1)
    raise TimeoutError("the link was not printed")
