"""On a projector, a laptop and a phone, what matters now is in view and within reach."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agentkit.page.drawing.drawers import DRAWERS
from agentkit.page.state.menu import Menu
from agentkit.run.examples import examples_of
from tests.browser.moves import ask, button, cards, drawer, pick, press, teachers_link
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


def in_view(page, *parts):
    for part in parts:
        expect(page.locator(part) if isinstance(part, str) else part).to_be_in_viewport(ratio=0.95)


def step_to(page, count):
    for number in range(cards(page).count() + 1, count + 1):
        press(page, "Step")
        expect(cards(page)).to_have_count(number)
        in_view(page, cards(page).last.locator("b").first)


def serious_faults(page):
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
    for count in range(1, 8):
        step_to(page, count)
        in_view(page, "#step", "#meter", page.locator(".ak-lit").first)
        words = page.locator("#source").evaluate(BROKEN_WORDS)
        assert words["seen"] > 50
        assert words["broken"] == []
    expect(button(page, "Pause")).to_have_count(0)
    expect(page.locator("#stop")).to_be_hidden()

    cards(page).nth(3).locator("[data-inspect]").click()
    expect(page.locator("#inside .ak-new").first).to_be_in_viewport()
    drawer(page, "What if")
    press(page, "Fork")
    press(page, "To the end")
    in_view(page, cards(page.locator(".ak-side").last, "answer"))
    assert page.locator("#trace").evaluate(BROKEN_WORDS)["broken"] == []

    press(page, "Reset")
    pick(page, examples_of("hitl")[0])
    press(page, "To the end")
    in_view(page, cards(page, "approval"), button(page, "Approve"), button(page, "Reject"))
    expect(cards(page, "action").last).to_be_in_viewport()  # which led to it
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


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
    url = serve("app", "--class")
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
    press(teacher, "Ask the class")
    in_view(phone, cards(phone).last, phone.locator("#poll").get_by_text("Something else"))
    phone.locator("#poll").get_by_label("Action").click()
    expect(teacher.locator("#poll")).to_contain_text("Answered: 1 of 1")
    assert serious_faults(phone) == []
    press(teacher, "Step")
    for page in (teacher, phone):
        in_view(page, ".ak-tally")
        expect(cards(page)).to_have_count(1)
    step_to(teacher, 2)
    expect(phone.locator(".ak-tally")).to_contain_text("1 ✓ what happened")
    assert serious_faults(teacher) == []
