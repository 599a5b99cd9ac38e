"""Presses on a phone and on bad wifi, in real Chromium."""

from playwright.sync_api import expect

from agentkit.run.examples import EXAMPLES, examples_of
from tests.browser.moves import ask, button, cards, drawer, pick, press, task_box

PHONE = {"width": 390, "height": 720, "has_touch": True, "is_mobile": True}


def actions_sent_by(page):
    actions = []

    def note(request):
        if "/ak/press" in request.url:
            actions.append(request.post_data_json["action"])

    page.on("request", note)
    return actions


def test_the_second_tap_does_not_press_what_has_appeared_under_the_finger(app, visit):
    page = visit(app, **PHONE)
    pick(page, examples_of("hitl")[0])
    press(page, "To the end")
    page.get_by_label("Reason", exact=True).fill("Nobody has recorded this reason.")
    reject = button(page, "Reject")
    reject.tap(trial=True)
    box = reject.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    # The shield is kept, so the second tap is quick however slow this computer is.
    page.evaluate("""() => {
        const remove = Element.prototype.remove;
        Element.prototype.remove = function () { this.matches(".ak-shield") || remove.call(this) };
    }""")
    actions = actions_sent_by(page)
    page.touchscreen.tap(x, y)
    offer = page.get_by_role("button", name="Download SmolLM3")
    expect(offer).to_be_visible()
    # Wherever the layout puts the download, the test is of the worst case.
    offer.evaluate(
        "(offer, [x, y]) => offer.style = `position: fixed; left: ${x - 60}px; top: ${y - 20}px`",
        [x, y],
    )
    page.wait_for_function("document.getAnimations().every((each) => each.playState != 'running')")
    page.touchscreen.tap(x + 8, y - 5)
    page.evaluate("ak.press('stop')")  # presses keep their order, so this one comes last
    expect(offer).to_be_visible()
    page.wait_for_function("JSON.parse(sessionStorage['ak-typed']).unsent.length == 0")
    assert [action for action in actions if action not in ("type", "stop")] == ["reject"]


def test_text_that_is_typed_on_bad_wifi_outlasts_a_suggestion_and_a_reload(app, visit):
    page = visit(app)
    press(page, "To the end")
    expect(cards(page, "answer")).to_be_visible()
    drawer(page, "What if")
    box = page.get_by_label("Had it been")
    expect(box).to_have_value(EXAMPLES[0].what_if)

    def lose_typing(route):
        return (
            route.abort() if route.request.post_data_json["action"] == "type" else route.fallback()
        )

    page.route("**/ak/press*", lose_typing)
    box.fill("Typed while the wifi was down")
    tab = page.evaluate("sessionStorage['ak-tab']")
    other_event = {"load": "other", "number": 1, "action": "pick_point", "values": [1]}
    page.request.post(f"{app}/ak/press?tab={tab}", data=other_event)
    expect(page.get_by_label("At event")).to_have_value("1. Thought")
    expect(box).to_have_value("Typed while the wifi was down")
    page.goto("about:blank")
    page.unroute("**/ak/press*")
    page.goto(app)
    expect(box).to_have_value("Typed while the wifi was down")


def test_a_typed_task_outlasts_a_server_that_has_forgotten_the_tab(app, visit):
    page = visit(app)
    ask(page, "My own question", "Step")
    expect(cards(page, "choice")).to_be_visible()
    page.reload()
    expect(cards(page, "choice")).to_be_visible()
    tab = page.evaluate("sessionStorage['ak-tab']")
    # From now on the server takes this tab for a new one, as it would after a restart.
    page.route("**/ak/*", lambda to: to.continue_(url=to.request.url.replace(tab, tab[::-1])))
    page.request.post(
        f"{app}/ak/press?tab={tab}", data={"load": "2", "number": 1, "action": "stop"}
    )
    expect(cards(page)).to_have_count(0)
    press(page, "Step")
    expect(page.locator("#trace")).to_contain_text("My own question")
    expect(task_box(page)).to_have_value("My own question")
