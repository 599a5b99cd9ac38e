"""Longer ways through the page, in real Chromium."""

import re
import threading
from pathlib import Path

from playwright.sync_api import expect

from agentkit import Run
from agentkit.run.examples import EXAMPLES, examples_of
from tests.browser.moves import ask, cards, choose, drawer, pick, press, task_box, teachers_link
from tests.browser.test_page import AWKWARD
from tests.endpoint import Endpoint, Raw, delta, sse
from tests.helpers import finish

OWN = '''
from agentkit import Call, tool

@tool
def echo(text: str) -> str:
    """Give the text back."""
    return text

def mine(task, tools):
    """Echo the task."""
    heard = yield Call("echo", {"text": task})
    return heard.text
'''


def endless(hung_up):
    try:
        while not hung_up.wait(0.05):
            yield sse(delta(content="la "))
    finally:
        hung_up.set()


def test_keys_quick_presses_a_reload_and_a_dropped_connection(app, visit):
    page = visit(app)
    pick(page, examples_of("plan_execute")[0])
    page.locator("#step").evaluate("button => { for (let n = 0; n < 9; n++) button.click() }")
    expect(cards(page)).to_have_count(9)
    page.locator("#trace").click(position={"x": 3, "y": 3})
    for key, count in [("ArrowLeft", 8), ("ArrowRight", 9), ("PageDown", 10)]:
        page.keyboard.press(key)
        expect(cards(page)).to_have_count(count)

    drawer(page, "Settings")
    page.get_by_label("System prompt").press_sequentially("reply, please")  # r, e, p are keys too
    press(page, "Light / dark")
    drawer(page, "Inside")
    expect(page.locator(".ak-inside")).to_be_visible()
    page.reload()
    expect(cards(page)).to_have_count(10)
    expect(page.locator("body")).to_have_class(re.compile("dark"))
    drawer(page, "Settings")
    expect(page.get_by_label("System prompt")).to_have_value("reply, please")

    page.context.set_offline(True)
    press(page, "Step")
    expect(page.locator("body")).to_have_class(re.compile("ak-offline"))
    page.context.set_offline(False)
    expect(cards(page)).to_have_count(11)
    page.keyboard.press("p")
    expect(cards(page).nth(12)).to_be_visible()
    page.keyboard.press("p")
    expect(page.locator("#play")).to_have_text("Play")
    expect(cards(page, "answer")).to_have_count(0)
    page.keyboard.press("r")
    expect(page.locator(".ak-welcome")).to_be_visible()


def test_stop_hangs_up_on_a_visitors_own_endpoint(app, visit):
    hung_up, page = threading.Event(), visit(app)
    with Endpoint() as own:
        own.replies = [Raw(endless(hung_up), content_type="text/event-stream"), finish("at last")]
        drawer(page, "Settings")
        page.get_by_label("Endpoint's address").fill(own.url)
        page.get_by_label("Model's name").fill("mock-1")
        page.get_by_label("API key").fill(own.key)
        press(page, "Use this endpoint")
        expect(page.get_by_placeholder("A key is set")).to_have_value("")
        drawer(page, "Code")
        ask(page, "Sing")
        expect(page.locator(".ak-writing")).to_contain_text("la la la")
        expect(page.locator(".ak-lit")).to_contain_text("reply = yield Ask(")
        page.reload()
        expect(page.locator(".ak-writing")).to_contain_text("la la la")
        press(page, "Stop")
        expect(cards(page, "stop")).to_contain_text("Stopped.")
        assert hung_up.wait(30)
        press(page, "To the end")
        expect(cards(page, "answer")).to_contain_text("at last")
        assert own.key not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_two_patterns_and_a_conversation_that_branches(app, visit):
    page = visit(app)
    drawer(page, "Compare")
    press(page, "Put side by side")
    press(page, "Step")
    expect(cards(page.locator(".ak-side").last, "answer")).to_be_visible()
    press(page, "To the end")
    expect(cards(page.locator(".ak-side").first, "answer")).to_contain_text("42")

    drawer(page, "Follow up")
    expect(page.get_by_label("Next question")).to_have_value(EXAMPLES[0].follow_up)
    press(page, "Ask")
    expect(page.locator(".ak-history")).to_contain_text("42")
    press(page, "To the end")
    expect(cards(page, "answer")).to_contain_text("model (recorded)")
    drawer(page, "Follow up")
    choose(page, "After the answer", "1. ReAct")
    page.get_by_label("Next question").fill("Another way")
    press(page, "Ask")
    expect(page.locator("#tree svg")).to_contain_text("Another way")
    expect(page.locator(".ak-history")).not_to_contain_text(EXAMPLES[0].follow_up)
    choose(page, "Showing", "1. ReAct")
    expect(cards(page, "answer")).to_contain_text("42")


def test_ones_own_pattern_is_kept_loaded_and_exported(serve, visit):
    Path("own.py").write_text(OWN, "utf-8")
    url = serve("app", "--pattern", "own.py:mine", "--tools", "own.py:echo")
    page = visit(url)
    expect(page.locator(".ak-welcome")).to_contain_text("Echo the task.")
    ask(page, f"{AWKWARD} </script>", "Step")
    expect(page.locator(".ak-lit")).to_contain_text('heard = yield Call("echo"')
    drawer(page, "Keep")
    with page.expect_download() as download:
        press(page, "Download the run")
    download.value.save_as("run.json")
    assert len(Run.load("run.json", model="you").events) == 1

    other = visit(url)
    drawer(other, "Keep")
    other.get_by_label("Load a run").set_input_files("run.json")
    expect(cards(other)).to_have_count(1)
    press(other, "To the end")
    expect(cards(other, "answer")).to_contain_text(AWKWARD)
    press(other, "Inside event 2")
    expect(other.locator("#inside")).to_contain_text(AWKWARD)
    drawer(other, "Keep")
    with other.expect_download() as download:
        press(other, "Export as one HTML file")
    download.value.save_as("run.html")

    offline = visit(Path("run.html").resolve().as_uri(), offline=True)
    expect(offline.locator(".ak-card:visible")).to_have_count(0)
    press(offline, "Step")
    offline.keyboard.press("ArrowRight")
    expect(offline.locator(".ak-card:visible").last).to_contain_text(f"{AWKWARD} </script>")
    expect(offline.locator(".ak-lit")).to_contain_text("heard = yield")
    press(offline, "Play")
    expect(offline.locator(".ak-lit")).to_contain_text("return heard.text")


def test_a_class_on_phones_in_chinese(serve, visit, endpoint):
    url = serve("app", "--class", "--no-course", "--cap", "5")
    student = visit(url, 390, 800, locale="zh-CN", has_touch=True)
    student.wait_for_function("document.querySelector('#code')")
    teacher = visit(teachers_link())
    expect(teacher.locator(".ak-invitation svg")).to_be_in_viewport(ratio=1)
    assert "teacher" not in teacher.url
    student.get_by_label("课堂码").fill(teacher.locator("#join-code").inner_text().lower())
    student.get_by_label("Name or nickname").fill("小李")
    student.get_by_role("button").click()
    expect(student.locator("#trace")).to_contain_text("你已加入课堂")
    expect(teacher.locator("#census")).to_contain_text("Joined 1")
    expect(student.locator("#step")).to_be_hidden()

    press(teacher, "Projector size")
    for _ in range(4):
        press(teacher, "Step")
    expect(cards(teacher).last).to_be_in_viewport()
    expect(cards(teacher).last.locator("pre").first).to_have_css("font-size", "23px")
    expect(cards(student).last).to_contain_text("4. 思考")
    press(student, "事件 2 的内部细节")
    press(student, "复制一份自己跑")
    expect(cards(student)).to_have_count(2)
    press(student, "跑到最后")
    expect(cards(student, "answer")).to_be_visible()
    expect(cards(teacher)).to_have_count(4)
    assert student.evaluate("document.documentElement.scrollWidth <= innerWidth")

    endpoint.replies = [finish("你好")]
    press(student, "English")
    press(student, "Reset")  # on a phone, Pattern and Task make way for a run
    task_box(student).fill("打个招呼")
    press(student, "To the end")
    expect(cards(student, "answer")).to_contain_text("你好")
    expect(student.locator("#activity")).to_contain_text("Live calls left: 4")
    press(student, "Follow the teacher")
    expect(cards(student)).to_have_count(4)


OUTSIDE_PATTERN = '''
from dataclasses import dataclass

from agentkit import Call
from agentkit.core import Note
from agentkit.patterns import Card, Chart, Example, register


@dataclass
class Tally(Note):
    letters: int


def count_letters(word: str) -> int:
    """Count them."""
    return len(word)


def counter(task, tools, times=1):
    """Count the task's letters."""
    result = yield Call("count_letters", {"word": task})
    yield Tally(int(result.text) * times)
    return result.text


register(
    counter,
    title="The letter counter",
    chart=Chart("Task > Count\\nCount > Tally: add up\\nTally > Answer", {"Count": "action"}),
    limits={"times": (1, 9)},
    cards=[Card(Tally, "Tally: {letters} letters")],
    tools=[count_letters],
    examples=[Example("walrus")],
    chinese={"The letter counter": "字母计数器"},
)
'''


def test_a_pattern_from_outside_shows_its_title_chart_card_and_example(serve, visit):
    Path("mine.py").write_text(OUTSIDE_PATTERN, "utf-8")
    page = visit(serve("app", "--pattern", "mine.py:counter"))
    expect(page.locator("#heading b")).to_have_text("The letter counter")
    expect(page.locator("#examples [aria-current=true]")).to_have_text("walrus")
    drawer(page, "Settings")
    page.get_by_label("times").fill("2")
    for _ in range(3):
        press(page, "Step")
    expect(cards(page, "tally")).to_contain_text("Tally: 12 letters")
    drawer(page, "Graph")
    expect(page.locator("#pictures svg")).to_contain_text("► Tally")
    expect(page.locator("#pictures svg")).to_contain_text("add up")
    press(page, "中文")
    expect(page.locator("#heading b")).to_have_text("字母计数器")
