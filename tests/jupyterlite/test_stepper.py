"""The stepper in a browser, where it has no thread, with real clicks."""

import re

import pytest
from playwright.sync_api import expect

IMPORTS = """\
from agentkit import *
from agentkit.page import show
from agentkit.run.examples import examples_of
from agentkit.widgets import Stepper
"""


class StepperOnScreen:
    def __init__(self, notebook, code):
        self.output = notebook.run(IMPORTS + code)
        self.cards = self.output.locator(".ak-card")

    def button(self, name):
        return self.output.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def type(self, label, text):
        self.output.get_by_label(label, exact=True).fill(text)


@pytest.fixture
def notebook(open_notebook):
    return open_notebook("00_start_here.ipynb")


def test_step_back_play_a_fork_and_pause(notebook):
    stepper = StepperOnScreen(notebook, "s = Stepper(examples_of('react')[0].start())\ns")
    for button, count in [("Step", 1), ("Step", 2), ("Back", 1)]:
        stepper.press(button)
        expect(stepper.cards).to_have_count(count)
    stepper.press("Play")
    expect(stepper.output.locator(".ak-status")).to_contain_text("done")

    stepper.output.get_by_role("tab", name="Graph").click()
    expect(stepper.output.locator(".ak-graph svg .ak-current")).to_be_visible()

    stepper.output.get_by_text("What if…").click()
    stepper.press("Fork")
    stepper.press("To the end")
    expect(stepper.button("Step")).to_be_hidden()
    answers = notebook.run("len({each.run.answer for each in s.player.run_list.runs} - {None})")
    expect(answers).to_contain_text(re.compile(r"\b2$"))

    code = """
def thinker(task, tools):
    while True: yield Thought("Hmm.")
s = show(thinker, task="Think.")
s"""
    stepper = StepperOnScreen(notebook, code)
    stepper.press("Play")
    expect(stepper.cards.nth(1)).to_be_attached()
    stepper.press("Pause")
    expect(stepper.button("Play")).to_be_visible()
    expect(notebook.run("s.run.status, s.player.is_playing")).to_contain_text("('running', False)")

    stepper.press("To the end")
    expect(stepper.cards.last).to_contain_text("Too many requests.")


def test_approve_edit_and_reject(notebook):
    code = """
paid = []
@tool(needs_approval=True)
def pay(amount: int) -> str:
    "Pay."
    paid.append(amount)
    return "Paid."
def spender(task, tools):
    for amount in (10, 20, 30):
        result = yield Call("pay", {"amount": amount})
    return result.text
show(spender, [pay], task="Spend.")"""
    stepper = StepperOnScreen(notebook, code)

    def wait_for_the_question_about(amount):
        expect(stepper.output.get_by_label("Arguments")).to_have_value(re.compile(amount))
        notebook.page.wait_for_timeout(600)  # a quicker press would be taken for a double click

    stepper.press("To the end")
    wait_for_the_question_about("10")
    stepper.press("Approve")
    wait_for_the_question_about("20")
    stepper.type("Arguments", '{"amount": 5}')
    stepper.press("Edit and run")
    wait_for_the_question_about("30")
    stepper.type("Reason", "Too much.")
    stepper.press("Reject")
    expect(stepper.cards.last).to_contain_text("Their reason: Too much.")
    expect(notebook.run("paid")).to_contain_text("[10, 5]")


def test_show_offers_a_key_or_being_the_model_where_there_is_no_recording(notebook):
    stepper = StepperOnScreen(notebook, "show('react', task='Say hello to Mia.')")
    stepper.press("Step")
    stepper.press("Go on live with your own key")
    expect(stepper.output).to_contain_text("give_key")
    stepper.press("Be the model")
    stepper.type("Your reply", "Final Answer: Hello, Mia!")
    stepper.press("Send reply")
    expect(stepper.cards.last).to_contain_text("Hello, Mia!")


def test_an_endless_tool_and_an_endless_pattern_are_stopped(notebook):
    code = """
@tool(timeout=1, repeatable=True)
def spin() -> str:
    "Spin."
    while True: pass
def stuck(task, tools):
    yield Call("spin", {})
    while True: pass
show(stuck, [spin], task="Spin.")"""
    stepper = StepperOnScreen(notebook, code)
    stepper.press("To the end")
    expect(stepper.output).to_contain_text("spin timed out after 1 s.")
    expect(stepper.output).to_contain_text("stuck() is stuck at line")
