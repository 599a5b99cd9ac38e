"""A graph is as readable as the cards, and the box that is being discussed is in view."""

import pytest
from playwright.sync_api import expect

from agentkit.host.language import in_language
from agentkit.player.conversation import conversation_tree
from agentkit.player.run_list import ListedRun
from agentkit.run.display import Pictures
from agentkit.run.examples import EXAMPLES, examples_of
from tests.browser.moves import cards, pick, press
from tests.views.test_views import run_with_plan

SCREENS = {"projector": (1280, 720), "laptop": (1366, 768), "phone": (390, 720)}
# Put each piece of HTML in the page's pane for graphs, and list what is wrong with it there.
FAULTS = """async (pictures) => {
  const pane = document.querySelector("#graph"), faults = [];
  const cardSize = parseFloat(getComputedStyle(document.querySelector(".ak-card pre")).fontSize);
  const bounds = (element) => element.getBoundingClientRect();
  const isInside = (a, b, margin) =>
    a.left >= b.left + margin && a.right <= b.right - margin &&
    a.top >= b.top && a.bottom <= b.bottom;
  const overlap = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const nextFrame = () => new Promise(requestAnimationFrame);
  let texts = 0;
  for (const html of pictures) {
    pane.querySelector(".html-container > div").innerHTML = html;
    await nextFrame().then(nextFrame);
    const all = (selector) => [...pane.querySelectorAll(selector)];
    const report = (fault, element) => faults.push(`${fault}: ${element.textContent}`);
    for (const text of all("svg text")) {
      texts += 1;
      const size = parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
      if (size < 0.84 * cardSize || size > 1.26 * cardSize) report(`${size} px`, text);
      const frame = text.closest(".ak-box")?.querySelector("rect");
      if (frame && !isInside(bounds(text), bounds(frame), size / 5)) report("touches", text);
      if (!isInside(bounds(text), bounds(text.closest("svg")), 0)) report("cut off", text);
    }
    for (const label of all(".ak-label")) {
      const others = all(".ak-label, .ak-box").filter((other) => other !== label);
      if (others.some((other) => overlap(bounds(label), bounds(other)))) report("overlaps", label);
    }
    const [current] = all(".ak-current");
    const frames = [pane, current.closest(".ak-graph")];
    const isInView = frames.every((frame) => isInside(bounds(current), bounds(frame), -1));
    if (!isInView) report("out of view", current);
  }
  return { texts, faults };
}"""


@pytest.fixture(scope="module")
def pictures():
    """The graphs of each pattern and flow, a tree, and two large plans, in both languages."""
    runs = {example.pattern: example.start().finish() for example in EXAMPLES}
    step = "查一下 the WAREHOUSE's stock of item number {}"
    statuses = ["done"] * 7 + ["running", "waiting"]
    tall = run_with_plan(*((step.format(n), n, status) for n, status in enumerate(statuses)))
    wide = run_with_plan(*((step.format(n), 1, status) for n, status in enumerate(statuses)))
    drawn = []
    for language in ("en", "zh"):
        with in_language(language):
            drawn += [Pictures.of(run).html() for run in [*runs.values(), tall, wide]]
            listed = [ListedRun(run, name) for name, run in runs.items()]
    drawn.append(conversation_tree(listed[:5], runs["react"])._repr_html_())
    return drawn


@pytest.mark.parametrize("screen", SCREENS)
def test_every_graph_is_readable_and_shows_its_current_box(app, visit, pictures, screen):
    page = visit(app, *SCREENS[screen])
    if screen == "projector":
        press(page, "Projector size")
    pick(page, examples_of("plan_execute")[0])
    for count in (1, 2):
        press(page, "Step")
        expect(cards(page)).to_have_count(count)
    running = page.locator("#graph .ak-box", has_text="running")
    expect(running).to_be_in_viewport(ratio=0.99)

    if screen == "laptop":  # the text must also fit in a much wider font than the page's
        page.add_style_tag(content="#graph text { font-family: Verdana, 'DejaVu Sans' !important }")
    found = page.evaluate(FAULTS, pictures)
    assert found["texts"] > 500
    assert found["faults"] == []
