"""`agentkit open`, in real Chromium."""

from contextlib import closing

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from agentkit.logs import Label, Labels, read_logs
from agentkit.page import launch
from agentkit.page.state.opened import OpenedFile
from tests.browser.moves import button, cards, drawer, press
from tests.helpers import free_port
from tests.logs.samples import trials, written


def test_a_failed_run_is_found_stepped_and_labelled_on_a_phone(serve, visit):
    file = written(trials(1, 0, 0))
    page = visit(serve("open", str(file)), 375, 667)
    press(page, "Failed 2")
    expect(page.locator("#run-list button")).to_have_count(2)
    page.locator("#run-list button").first.click()
    expect(page.locator("#run-list")).to_be_hidden()
    expect(cards(page)).to_have_count(7)
    for count in (1, 2, 3):
        press(page, "Step")
        expect(cards(page)).to_have_count(count)

    button(cards(page, "action"), "mark").click()
    page.get_by_label("What went wrong?").fill("wrong tool")
    page.keyboard.press("Enter")
    expect(button(page, "wrong tool 1")).to_be_in_viewport()
    expect(button(page, "went wrong here")).to_be_in_viewport()
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []

    press(page, "Next run")
    expect(page.locator("#about-run")).to_contain_text("Run 3 of 3")
    drawer(page, "Label")
    expect(page.get_by_label("What went wrong?")).to_have_value("")
    press(page, "wrong tool 1")
    expect(button(page, "wrong tool 2")).to_be_visible()
    stored = Labels(read_logs(file)).all()  # as another process reads them
    assert list(stored.values()) == [Label(3, "wrong tool"), Label(None, "wrong tool")]
    with page.expect_download() as download:
        press(page, "Download the labels")
    assert "look_up(order=7)" in download.value.path().read_text("utf-8")


def test_a_tab_from_an_earlier_command_loads_the_new_page(visit):
    port = free_port()
    with closing(launch(port, open_browser=False, block=False)):
        page = visit(f"http://127.0.0.1:{port}")
        expect(button(page, "You be the model")).to_be_visible()
    opened = OpenedFile("log.json", read_logs(written(trials(1, 0))))
    with closing(launch(port, open_browser=False, block=False, opened=opened)):
        expect(page.locator("#run-list button")).to_have_count(2)
