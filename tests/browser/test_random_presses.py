"""A visitor presses controls in a random order, twice quickly and across reloads.

After every move, the page must still obey these rules:
- A double tap is one press, and its second half presses nothing else.
- A control acts on the run on show.
- Typed text stays until the visitor sends it or gives it up.
- A reload changes nothing, and no programming error is shown.

To try other seeds, set RANDOM_PRESS_SEEDS to a list such as "3,4,5".
"""

import os
import random
import re

import pytest
from playwright.sync_api import expect

from agentkit.run.examples import catalogue, examples_of
from agentkit.storage.saved_run import SavedRun
from tests.browser.moves import button, choose_from_menu, drawer, press
from tests.daemons import eventually

MOVES = 45
DEVICES = [{}, {"width": 390, "height": 720, "has_touch": True, "is_mobile": True}]
SEEDS = [int(seed) for seed in os.environ.get("RANDOM_PRESS_SEEDS", "0,1").split(",")]
PATTERNS = ["react", "react", "hitl", "hitl", "plan_execute"]
DRAWERS = ["What if", "What if", "Compare", "Follow up", "Follow up", "Keep", "Settings"]
BUTTONS = ":is(#transport, #stage, #trace) button:visible:enabled"
FORM_BUTTON = ".ak-drawer button.primary:visible:enabled"
# The first would fetch a model, the second needs an address, and the rest only save a file.
NEVER_PRESSED = ("Yes, download it", "Use this endpoint", "Download the run", "Export")
BOXES = ("task", "what_if", "follow_up", "reply", "reason", "system_prompt")
# These presses may show another task. All others must stay with the task on show.
STARTS_THE_BOX = ("step", "play_or_pause", "finish", "be_the_model")
LEAVES_THE_RUN = ("reset", "remove_run", "switch_to", "pick_pattern", "pick_example")
# A reply and a reason are about one question, so they leave the box when another is shown.
KEEPS_THE_QUESTION = ("type", "open_drawer", "inspect", "stop")
USES_THE_TEXT = {"what_if": ("fork", "discard_what_if"), "follow_up": ("ask", "discard_follow_up")}


class Visitor:
    def __init__(self, page, rng, has_touch):
        self.page, self.rng, self.has_touch = page, rng, has_touch
        self.typed = {}  # the text that each box must still hold
        self.actions = []  # the presses that the latest move sent
        self.drawn_version = None
        self.open_presses = 0
        self.errors = []
        page.on("request", self._note_request)
        page.on("requestfinished", self._note_end)
        page.on("requestfailed", self._note_end)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.reload()

    def _note_request(self, request):
        if "/ak/press" in request.url:
            self.actions.append(request.post_data_json["action"])
            self.open_presses += 1
        if "/ak/watch" in request.url:
            self.drawn_version = request.post_data_json["version"]

    def _note_end(self, request):
        if "/ak/press" in request.url:
            self.open_presses = max(0, self.open_presses - 1)

    def _url(self, path):
        tab = self.page.evaluate("sessionStorage['ak-tab']")
        return f"{self.page.url}ak/{path}?tab={tab}"

    def settle(self):
        """Wait until the server is idle, and the browser has drawn its latest state."""

        def is_settled():
            self.page.evaluate("1")  # this lets Playwright report the latest requests
            is_sent = self.open_presses == 0
            state = self.page.request.post(self._url("watch"), data={}).json()
            buttons = {p["ak"].get("action"): p for p in state["changed"].values() if "ak" in p}
            if buttons["play_or_pause"]["value"] == "Pause":
                self.page.evaluate("ak.press('stop')")
            is_busy = buttons["stop"]["interactive"]
            return is_sent and not is_busy and state["version"] == self.drawn_version

        self.page.locator("body.ak-ready").wait_for()
        eventually(is_settled)
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def run_on_show(self):
        response = self.page.request.get(self._url("run.json"))
        return SavedRun.from_text(response.text(), "run.json") if response.ok else None

    # The moves

    def press(self, times=1, among=BUTTONS):
        """Press one button, and prefer those of a form or a question."""
        buttons = self.page.locator(among)
        places = buttons.evaluate_all(
            "all => all.map((b) => [b.innerText, b.closest('#stage, #transport')?.id])"
        )
        weights = [
            0 if label.startswith(NEVER_PRESSED) else {"stage": 16, "transport": 2}.get(place, 0.3)
            for label, place in places
        ]
        chosen = buttons.nth(self.rng.choices(range(len(places)), weights)[0])
        chosen.click(trial=True)
        box = chosen.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        started = self.page.evaluate("performance.now()")
        for tap in range(times):
            if tap:  # long enough for the page to have changed under the finger
                self.page.wait_for_timeout(self.rng.choice([0, 60, 150]))
            (self.page.touchscreen.tap if self.has_touch else self.page.mouse.click)(x, y)
        was_quick = self.page.evaluate("performance.now()") - started < 450
        eventually(lambda: self.page.evaluate("1") and self.actions, seconds=20)
        self.settle()
        sent = [action for action in self.actions if action != "stop"]
        if was_quick:  # on a busy computer, two taps may be too slow to count as a double tap
            assert len(sent) <= 1 or sent in (["step"] * 2, ["back"] * 2)

    def press_twice(self):
        self.press(times=2)

    def type(self):
        boxes = [box for box in BOXES if self._box(box).is_visible()]
        if boxes:
            [box] = self.rng.choices(boxes, [0.2 if box == "task" else 1 for box in boxes])
            self.typed[box] = f"Words {self.rng.randrange(10**6)}"
            self._box(box).fill(self.typed[box])

    def use_a_form(self):
        drawer(self.page, self.rng.choice(["What if", "Compare", "Follow up"]))
        self.settle()
        self.actions.clear()
        if self.page.locator(FORM_BUTTON).count():
            self.press(times=2, among=FORM_BUTTON)

    def type_and_reload(self):
        self.type()
        self.reload()

    def reload(self):
        self.page.reload()
        self.open_presses = 0

    def open_drawer(self):
        drawer(self.page, self.rng.choice(DRAWERS))

    def play_an_example(self):
        """Play to an answer or an approval, from where the forms have something to act on."""
        if button(self.page, "Reset").is_enabled():
            press(self.page, "Reset")
        example = examples_of(self.rng.choice(PATTERNS))[0]
        choose_from_menu(self.page, "patterns", catalogue()[example.pattern].title)
        choose_from_menu(self.page, "examples", example.task)
        self.typed.pop("task", None)  # choosing an example is a wish to replace it
        press(self.page, "To the end")

    def switch_run(self):
        if self.page.locator("#showing").is_visible():
            self.page.locator("#showing input").click()
            options = self.page.get_by_role("option")
            options.first.wait_for()
            options.nth(self.rng.randrange(options.count())).click()
            expect(options).to_have_count(0)

    def _box(self, box):
        return self.page.locator(f"#box-{box} :is(input, textarea)")

    # The rules

    def check_typed_text(self, after):
        presses = set(self.actions)
        has_used = {box for box, users in USES_THE_TEXT.items() if presses & set(users)}
        if presses - set(KEEPS_THE_QUESTION):
            has_used |= {"reply", "reason"}
        if after and after.task == self.typed.get("task"):
            has_used.add("task")
        self.typed = {box: text for box, text in self.typed.items() if box not in has_used}
        for box, text in self.typed.items():
            if self._box(box).is_visible():
                assert self._box(box).input_value() == text, box

    def check_run(self, before, after, task_in_box):
        if after:
            assert after.task in self.page.locator("#trace").text_content()
        presses = set(self.actions)
        if not before or presses & set(LEAVES_THE_RUN) or after.task == before.task:
            return
        if "ask" in presses:
            question, answer = after.options["history"][-2:]
            assert (question["content"], answer["content"]) == (
                before.task,
                before.entries[-1].text,
            )
        else:
            assert presses & set(STARTS_THE_BOX) and after.task == task_in_box


@pytest.mark.parametrize("seed", SEEDS)
def test_no_order_of_presses_breaks_the_rules(app, visit, seed):
    rng, device = random.Random(seed), DEVICES[seed % 2]
    page = visit(app, **device)
    visitor = Visitor(page, rng, "has_touch" in device)
    moves = {
        visitor.press: 3,
        visitor.press_twice: 5,
        visitor.use_a_form: 4,
        visitor.open_drawer: 3,
        visitor.type: 3,
        visitor.type_and_reload: 0.7,
        visitor.reload: 0.7,
        visitor.switch_run: 1,
        visitor.play_an_example: 2,
    }
    visitor.settle()
    visitor.play_an_example()
    visitor.settle()
    for _ in range(MOVES):
        [move] = rng.choices(list(moves), list(moves.values()))
        before, trace = visitor.run_on_show(), page.locator("#trace").text_content()
        task_in_box = visitor._box("task").input_value()
        visitor.actions.clear()
        move()
        visitor.settle()
        print(move.__name__, visitor.actions)  # pytest shows these after a failure
        after = visitor.run_on_show()
        assert "download" not in visitor.actions
        visitor.check_run(before, after, task_in_box)
        visitor.check_typed_text(after)
        if move == visitor.reload:
            assert page.locator("#trace").text_content() == trace
        assert not re.search(r"\w+Error", " ".join(page.get_by_role("alert").all_inner_texts()))
        assert visitor.errors == []
