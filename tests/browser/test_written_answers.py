"""A teacher marks written answers in the browser."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.marking.gradebook.helpers import column, feedback, lesson_at, mark, update, work


def test_marks_are_saved_as_they_are_typed_and_a_failure_is_shown(visit):
    mark(lesson_at(), work("Ana"), work("Bo", "+-", "因为模型可能不停下来。"))
    command = [sys.executable, "-m", "agentkit", "gradebook", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stdout if "http://" in line)
            page = visit(re.search(r"http://\S+", line)[0])
            ana, bo = page.locator("form").all()
            ana.get_by_label("Comment").fill("Good.")
            ana.get_by_label("Mark").fill("1,5")
            page.keyboard.press("Enter")
            page.keyboard.type("20")
            expect(ana.locator("output")).to_have_text("Saved.")
            expect(bo.locator("output")).to_contain_text("is not a mark from 0 to 2")
            expect(page.locator("#unsaved")).to_be_visible()
            page.keyboard.press("Backspace")
            expect(bo.locator("output")).to_have_text("Saved.")
            expect(page.locator("#unsaved")).to_be_hidden()
        finally:
            server.kill()
    bo.get_by_label("Comment").fill("Too late.")
    expect(bo.locator("output")).to_contain_text("Not saved")

    update()
    assert column("total", "gradebook.csv") == {"Ana": "4", "Bo": "3"}
    assert "Good." in feedback("Ana")
