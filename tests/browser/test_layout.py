"""On a projector, a laptop and a phone, what matters now is in view and within reach."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agentkit.page.drawing.drawers import DRAWERS
from agentkit.page.state.menu import Menu
from agentkit.run.examples import examples_of
from tests.browser.moves import (
    ask,
    button,
    cards,
    choose_from_menu,
    drawer,
    pick,
    press,
    task_box,
    teachers_link,
)
from tests.helpers import act, finish

SCREENS = {"projector": (1280, 720), "laptop": (1366, 768), "phone": (390, 720)}
# A word that is drawn on two lines has two rectangles, one above the other.
BROKEN_WORDS = """(pane) => {
  const texts = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT), broken = [];
  let seen = 0;
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      seen += 1;
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return { seen, broken };
}"""
FERRY = examples_of("react")[0]


def in_view(page, *parts):
    for part in parts:
        expect(page.locator(part) if isinstance(part, str) else part).to_be_in_viewport(ratio=0.95)


def step_to(page, count):
    for number in range(cards(page).count() + 1, count + 1):
        press(page, "Step")
        expect(cards(page)).to_have_count(number)
        in_view(page, cards(page).last.locator("b").first)


def fonts_of(page, selector):
    """Name the fonts with which the browser has really drawn an element's text."""
    page.evaluate("document.fonts.ready.then(() => {})")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
    return {font["postScriptName"] for font in fonts}


def serious_faults(page):
    page.wait_for_function("document.getAnimations().length === 0")  # a panel fades in
    found = Axe().run(page).response["violations"]
    return [
        (fault["id"], [node["html"][:150] for node in fault["nodes"]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("screen", SCREENS)
def test_the_newest_card_and_the_next_control_are_in_view(app, visit, screen):
    page = visit(app, *SCREENS[screen])
    if screen == "projector":
        press(page, "Projector size")
    expect(page.locator("#watch-for")).to_contain_text(FERRY.watch_for)
    in_view(page, "#step", "#watch-for", "#patterns", "#box-task", "#examples")
    controls = page.locator("#transport > button:not(#stop), #drawers nav > button").all()
    in_view(page, *controls)
    places = [pytest.approx(control.bounding_box(), abs=1) for control in controls]
    for count in range(1, 8):
        step_to(page, count)
        in_view(page, "#step", "#meter", "#watch-for", page.locator(".ak-lit").first)
        words = page.locator("#source").evaluate(BROKEN_WORDS)
        assert words["seen"] > 50
        assert words["broken"] == []
    expect(button(page, "Pause")).to_have_count(0)
    expect(page.locator("#stop")).to_be_hidden()

    cards(page).nth(3).locator("[data-inspect]").click()
    expect(page.locator("#inside .ak-new").first).to_be_in_viewport()
    press(page, "To the end")
    expect(cards(page, "answer")).to_be_visible()
    drawer(page, "What if")
    in_view(page, button(page, "Fork"))
    press(page, "Fork")
    expect(page.locator(".ak-side")).to_have_count(2)
    expect(page.locator("#watch-for")).to_be_hidden()
    assert [control.bounding_box() for control in controls] == places  # none has slid
    check_both_runs_from_their_parting(page)

    press(page, "Reset")
    pick(page, examples_of("hitl")[0])
    press(page, "To the end")
    in_view(page, cards(page, "approval"), button(page, "Approve"), button(page, "Reject"))
    expect(cards(page, "action").last).to_be_in_viewport()  # which led to it
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def check_both_runs_from_their_parting(page):
    """Step a fork of the ferry example, beside its finished parent."""
    sides = page.locator(".ak-side").all()
    for side in sides:
        in_view(page, side.locator("header"), cards(side).first)
    press(page, "Step")
    press(page, "Step")
    for side in sides:
        in_view(page, side.get_by_text("3. Observation"), side.get_by_text("5. Action"))
    press(page, "To the end")
    for side in sides:
        in_view(page, side.get_by_text("3. Observation"), cards(side, "answer"))
        text_size = cards(side).last.evaluate("(card) => getComputedStyle(card).fontSize")
        assert float(text_size.removesuffix("px")) >= 15
    assert page.locator("#trace").evaluate(BROKEN_WORDS)["broken"] == []
    for side, text in zip(sides, [FERRY.task, FERRY.what_if], strict=True):
        assert side.locator("header").evaluate("(it) => it.scrollWidth <= it.clientWidth")
        last_word = side.locator("header b").inner_text().removesuffix("…").split()[-1]
        assert last_word in text.split()


def test_bold_and_plain_text_are_each_drawn_in_one_font_of_one_family(app, visit):
    page = visit(app)
    step_to(page, 2)
    for selector in ("#step", "#patterns b", '[data-kind="action"] b', "#heading h1"):
        assert fonts_of(page, selector) == {"SourceSans3-Bold"}, selector
    for selector in ("#back", "#drawers button span", '[data-kind="thought"] pre'):
        assert fonts_of(page, selector) == {"SourceSans3-Regular"}, selector


def test_the_menus_fit_a_phone_and_close_without_acting(app, visit):
    page = visit(app, *SCREENS["phone"], has_touch=True)
    for id in ("patterns", "examples", "drawers"):
        menu = page.locator(f"#{id} .ak-menu")
        page.locator(f"#{id} .ak-opener").tap()
        in_view(page, menu)
        assert menu.evaluate(BROKEN_WORDS)["broken"] == []
        assert serious_faults(page) == []
        page.keyboard.press("ArrowRight")  # with no menu open, this would step
        page.keyboard.press("Escape")
        expect(menu).to_be_hidden()
    page.locator("#examples .ak-opener").tap()
    page.locator("#heading").tap()
    expect(page.locator("#examples .ak-menu")).to_be_hidden()

    tokyo = examples_of("react")[2]
    choose_from_menu(page, "examples", tokyo.task)
    expect(task_box(page)).to_have_value(tokyo.task)
    expect(page.locator("#watch-for")).to_contain_text(tokyo.watch_for)
    expect(page.locator("#showing")).to_be_hidden()  # so no run was begun
    drawer(page, "Graph")
    in_view(page, "#pictures .ak-current")

    press(page, "Step")
    expect(task_box(page)).to_be_hidden()
    page.evaluate("(task) => ak.press('pick_example', [task])", "A task of two lines. " * 3)
    expect(task_box(page)).to_be_visible()
    expect(task_box(page)).to_have_value(re.compile("two lines"))
    assert task_box(page).evaluate("(box) => box.scrollHeight <= box.clientHeight + 1")


def test_an_approval_and_a_fork_are_made_by_keyboard_alone(app, visit):
    page = visit(app)

    def tab_to(part):
        expect(part).to_be_visible()
        for _ in range(60):
            page.keyboard.press("Tab")
            if part.evaluate("(part) => part === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {part}")

    tab_to(button(page, "Pattern ReAct"))
    page.keyboard.press("Enter")
    for _ in range(list(Menu().entries).index("hitl") + 1):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#heading")).to_contain_text("Human in the loop")
    tab_to(button(page, "To the end"))
    page.keyboard.press("Enter")
    tab_to(button(page, "Approve"))
    page.keyboard.press("Space")
    expect(cards(page, "answer")).to_be_visible()

    tab_to(button(page, "What if"))
    page.keyboard.press("Space")
    tab_to(button(page, "Fork"))
    page.keyboard.press("Enter")
    expect(page.locator(".ak-side")).to_have_count(2)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_any_drawer(app, visit, theme):
    page = visit(app, color_scheme=theme, reduced_motion="reduce")
    pick(page, examples_of("hitl")[0])
    assert serious_faults(page) == []
    press(page, "To the end")
    expect(button(page, "Approve")).to_be_visible()
    assert serious_faults(page) == []
    press(page, "Approve")
    expect(cards(page, "answer")).to_be_visible()
    for id, name in list(DRAWERS.items())[:-1]:  # the last is a class's
        drawer(page, name)
        expect(page.locator(f"#{id}")).to_be_visible()
        assert serious_faults(page) == [], name


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_a_dropdown_with_nothing_chosen(app, visit, endpoint, theme):
    endpoint.replies = [act("remember", fact="Likes plums"), finish("Noted.")]
    page = visit(app, color_scheme=theme, reduced_motion="reduce")
    expect(page.locator(".ak-welcome")).to_be_visible()
    page.evaluate("ak.press('pick_tools', [['remember']])")
    ask(page, "I like plums")
    expect(cards(page, "answer")).to_be_visible()
    drawer(page, "Memory")
    expect(page.get_by_label("A fact")).to_be_visible()
    assert serious_faults(page) == []


def test_a_vote_is_in_view_on_the_projector_and_on_a_phone(serve, visit):
    url = serve("app", "--class", "--no-course")
    teacher, phone = visit(teachers_link(), *SCREENS["projector"]), visit(url, *SCREENS["phone"])
    press(teacher, "Projector size")
    in_view(teacher, "#join-code", ".ak-invitation svg")
    assert serious_faults(phone) == []
    phone.get_by_label("Class code").fill(teacher.locator("#join-code").inner_text())
    phone.get_by_label("Name or nickname").fill("<b>Mia</b>")
    phone.keyboard.press("Enter")
    expect(button(teacher, "Student 1")).to_be_visible()
    press(teacher, "Show names")
    expect(teacher.locator("#roster bdi")).to_have_text("<b>Mia</b>")
    assert serious_faults(teacher) == []

    step_to(teacher, 1)
    line = phone.locator("#watch-for")
    expect(line).to_have_text("What to watch for", use_inner_text=True)  # folded, in a class
    line.get_by_text("What to watch for").click()
    expect(line).to_contain_text(FERRY.watch_for, use_inner_text=True)
    press(teacher, "Ask the class")
    in_view(phone, cards(phone).last, phone.locator("#poll").get_by_text("Something else"))
    for page in (teacher, phone):
        expect(page.locator("#watch-for")).to_be_hidden()  # it would give the answer away
    phone.locator("#poll").get_by_label("Action").click()
    expect(teacher.locator("#poll")).to_contain_text("Answered: 1 of 1")
    assert serious_faults(phone) == []
    press(teacher, "Step")
    for page in (teacher, phone):
        in_view(page, ".ak-tally")
        expect(page.locator("#watch-for")).to_be_hidden()
        expect(cards(page)).to_have_count(1)
    step_to(teacher, 2)
    expect(phone.locator(".ak-tally")).to_contain_text("1 ✓ what happened")
    assert serious_faults(teacher) == []
