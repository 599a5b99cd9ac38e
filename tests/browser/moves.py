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
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).first.click()


def drawer(page, name):
    page.locator("#drawers").get_by_label(name, exact=True).click()


def pick(page, example):
    choose(page, "Pattern", catalogue()[example.pattern].title)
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
