"""A student's work survives a reload, a loop that never ends, and an update of the site."""

import os
import re
import shutil
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from agentkit.handout.selecting import select
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import code_of
from agentkit.site import paths
from tests.jupyterlite.conftest import build_site
from tests.jupyterlite.hosting import hosted
from tests.jupyterlite.notebook import PANEL, Notebook

START = "00_start_here.ipynb"
STORED = "path => jupyterapp.serviceManager.contents.get(path, {content: true, format: 'text'})"


def wait_until_saved(notebook):
    notebook.page.wait_for_function(f"!{PANEL}.model.dirty")


def download(notebook):
    with notebook.page.expect_download() as started:
        notebook.bar.get_by_role("button", name="Download this notebook").click()
    return started.value


def test_typing_and_files_are_kept_with_no_press_of_save(open_notebook, insecure_site):
    notebook = open_notebook(START, insecure_site)
    assert not notebook.page.evaluate("isSecureContext")
    assert not notebook.page.evaluate(f"{PANEL}.model.dirty")
    expect(notebook.bar).to_contain_text("saved in this browser only")
    notebook.run(
        "from pathlib import Path\nfrom agentkit import Run\n"
        "Run('react', 'What is 1234 * 5678?', model='recorded').finish().save('我的/run.json')\n"
        "Path('all.bin').write_bytes(bytes(range(256)))\nPath('empty').touch()\n"
        "Path('large.bin').write_bytes(b'large' * 5_000_000)\n"
        "Path('gone.txt').write_text('x')"
    )
    notebook.run("Path('gone.txt').unlink()")
    notebook.page.locator(".cm-content").last.fill("# 还没有运行")
    notebook.page.evaluate(f"Promise.all([{PANEL}.context.save(), {PANEL}.context.save()])")
    expect(notebook.bar.get_by_role("alert")).to_have_count(0)  # neither came from another tab
    assert "还没有运行" in notebook.page.evaluate(STORED, START)["content"]

    notebook.page.on("dialog", lambda dialog: dialog.accept())
    with notebook.page.expect_navigation():  # The page is left before a slow disk has answered.
        notebook.page.evaluate(
            f"""() => {{
                jupyterapp.serviceManager.contents.save = () => new Promise(() => {{}});
                {PANEL}.model.cells.get(0).sharedModel.setSource("the last words");
                location.reload();
            }}"""
        )
    notebook.wait_for_python()
    assert notebook.content.cells[0].source == "the last words"
    assert code_of(notebook.content)[-1] == "# 还没有运行"
    output = notebook.run(
        "from pathlib import Path\nfrom agentkit import Run\n"
        "assert Path('all.bin').read_bytes() == bytes(range(256))\n"
        "assert Path('large.bin').read_bytes() == b'large' * 5_000_000\n"
        "assert Path('empty').read_bytes() == b'' and not Path('gone.txt').exists()\n"
        "print(Run.load('我的/run.json').answer)"
    )
    expect(output).to_have_text("7006652")
    assert "7006652" in notebook.page.evaluate(STORED, "我的/run.json")["content"]


def test_a_download_is_an_ordinary_notebook_and_opens_in_another_browser(
    open_notebook, site, insecure_site, tmp_path
):
    notebook = open_notebook(START)
    notebook.run("print('我的答案', 6 * 7)")
    file = download(notebook)
    assert file.suggested_filename == START
    handed_in = nbformat.read(file.path(), 4)
    nbformat.validate(handed_in)
    assert handed_in.metadata.kernelspec.name == "python3"
    assert handed_in.cells[-1].outputs[0].text == "我的答案 42\n"

    file.save_as(tmp_path / "mine.ipynb")
    (tmp_path / "quiz.csv").write_bytes("question,answer\r\n一加一？,2\r\n".encode("gb18030"))
    (tmp_path / "data.json").write_bytes(b'{"big": 12345678901234567890, "real": 1.0}')
    names = ["mine.ipynb", "quiz.csv", "data.json"]
    notebook.page.goto(insecure_site + paths.FILE_LIST)  # another origin has another store
    with notebook.page.expect_file_chooser() as chooser:
        notebook.page.get_by_role("button", name="Upload").click()
    chooser.value.set_files([tmp_path / name for name in names])
    for name in names:
        expect(notebook.page.get_by_text(name, exact=True)).to_be_visible()

    page = notebook.page
    page.get_by_text("data.json", exact=True).click()
    page.keyboard.press("F2")
    page.locator(".jp-DirListing-editor").fill("mine.ipynb")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Another file of yours has this name")
    page.keyboard.press("Escape")
    page.evaluate("jupyterapp.serviceManager.contents.copy('mine.ipynb', '')")
    page.evaluate(
        "jupyterapp.serviceManager.contents.rename('mine (copy).ipynb', 'Untitled.ipynb')"
    )
    page.get_by_text("New", exact=True).click()
    with page.context.expect_page() as opened:
        page.get_by_text("Python (Pyodide)").click()
    opened.value.locator("body[data-python=ready]").wait_for()  # with no question about a kernel
    assert opened.value.url.endswith("Untitled1.ipynb")
    opened.value.close()
    page.goto(f"{insecure_site}jupyter/edit/index.html?path=data.json")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download this file").click()
    assert Path(started.value.path()).read_bytes() == (tmp_path / "data.json").read_bytes()

    elsewhere = open_notebook("mine.ipynb", insecure_site)
    assert "我的答案" in code_of(elsewhere.content)[-1]
    for name in names[1:]:
        output = elsewhere.run(f"print(open({name!r}, 'rb').read().hex())")
        assert output.inner_text().strip() == (tmp_path / name).read_bytes().hex()


def test_a_loop_that_never_ends_costs_neither_the_work_nor_the_variables(
    open_notebook, insecure_site
):
    notebook = open_notebook(START, insecure_site)
    notebook.run("import time\nkept = 42")
    for body, button in [("pass", "Stop this cell"), ("time.sleep(1000)", "Interrupt the kernel")]:
        cell = notebook.start(f"print('begun')\nwhile True: {body}")
        expect(cell.locator(".jp-OutputArea")).to_contain_text("begun")
        notebook.page.get_by_role("button", name=button).click()
        expect(notebook.wait_for(cell)).to_contain_text("KeyboardInterrupt")
    for call in ["print('again')", "display('again')", "print('x' * 100_000)"]:
        notebook.run(f"while True:\n    try: {call}\n    except Exception: pass")
        assert "printed more than a browser can show" in str(notebook.content.cells[-1].outputs[-1])
    expect(notebook.run("print(kept)")).to_have_text("42")

    unstoppable = "print('begun')\nsum(range(10**15))"  # Python checks for no signal in here
    expect(notebook.start(unstoppable).locator(".jp-OutputArea")).to_contain_text("begun")
    assert code_of(nbformat.read(download(notebook).path(), 4))[-1] == unstoppable
    wait_until_saved(notebook)
    assert "sum(range(10**15))" in notebook.page.evaluate(STORED, START)["content"]
    notebook.bar.get_by_role("button", name="Stop this cell").click()
    notebook.bar.get_by_role("button", name="Restart Python").click()
    expect(notebook.bar).to_contain_text("Python is starting")
    notebook.wait_for_python()
    expect(notebook.run("print('going on')")).to_have_text("going on")
    assert code_of(notebook.content)[-2] == unstoppable


def test_two_tabs_never_overwrite_each_others_files(open_notebook):
    first = open_notebook(START)
    second = open_notebook(START)
    second.run("# an hour of work")
    wait_until_saved(second)
    first.page.evaluate("dispatchEvent(new Event('focus'))")  # a tab with no changes catches up
    first.page.wait_for_function(f"{PANEL}.model.toString().includes('an hour of work')")
    second.run("# another hour")
    wait_until_saved(second)
    second.page.close()
    first.page.evaluate(f"{PANEL}.model.cells.get(0).sharedModel.setSource('typed unawares')")
    notice = first.bar.get_by_role("alert")
    expect(notice).to_contain_text("also changed in another tab")
    wait_until_saved(first)
    copy = re.search(r"00_start_here \(.*\)\.ipynb", notice.inner_text())[0]
    assert "another hour" in first.page.evaluate(STORED, copy)["content"]
    assert "typed unawares" in first.page.evaluate(STORED, START)["content"]

    second = open_notebook("zh/" + START)
    expect(second.bar).to_contain_text("只保存在这个浏览器")
    expect(second.page.get_by_role("menuitem", name="运行")).to_be_visible()
    with second.page.context.expect_page() as opened:
        second.bar.get_by_role("link", name="你的文件").click()
    expect(opened.value.locator(".jp-BreadCrumbs")).to_contain_text("zh")
    opened.value.close()
    slow = first.start(
        "import asyncio, pathlib\npathlib.Path('a.txt').write_text('first')\nprint('begun')\n"
        "while True: pass"
    )
    expect(slow.locator(".jp-OutputArea")).to_contain_text("begun")
    second.run("import pathlib\npathlib.Path('../a.txt').write_text('second')")
    first.page.get_by_role("button", name="Stop this cell").click()
    expect(first.wait_for(slow)).to_contain_text("kept as a (2).txt")
    output = first.run("print(open('a.txt').read(), open('a (2).txt').read())")
    expect(output).to_have_text("second first")


@pytest.fixture
def own_course(tmp_path):
    return shutil.copytree(NOTEBOOKS / "my_lesson", tmp_path / "course")


def test_work_outlasts_an_update_of_a_teachers_site(student, own_course, tmp_path):
    lesson = nbformat.read(own_course / "lesson.ipynb", 4)
    lesson.cells[1].metadata["executionInfo"] = {"user": {"displayName": "Ms Colab"}}
    (own_course / "zh").mkdir()
    nbformat.write(lesson, own_course / "zh" / "lesson.ipynb")
    build_site(select(own_course), tmp_path / "site")
    for file in (tmp_path / "site").rglob("*"):  # A browser trusts its copy of an old file longer.
        os.utime(file, (0, time.time() - 100 * 86_400))
    with hosted(tmp_path / "site") as host:
        reader = student.new_page()
        reader.goto(host.url + "lessons/lesson.html")
        reader.goto("about:blank")
        dropped = Notebook(student.new_page(), host.url, "zh/lesson.ipynb")
        assert "Ms Colab" not in str(dropped.content)
        dropped.run("# in a lesson that the update drops")
        wait_until_saved(dropped)
        dropped.page.close()
        notebook = Notebook(student.new_page(), host.url, "lesson.ipynb")
        outputs = [out for cell in notebook.run_all().cells for out in cell.get("outputs", [])]
        assert "is not written yet" in str(outputs)
        assert [out for out in outputs if out.output_type == "error"] == []
        notebook.run("open('notes.txt', 'w').write('my notes')")

        host.is_down = True
        typo = notebook.run("print(undefined_name)").inner_text()
        assert "NameError" in typo and "could not be downloaded" not in typo
        expect(notebook.run("import tabulate")).to_contain_text("Check your network")
        in_chinese = "from agentkit.host.language import *\nwith in_language('zh'): gettext('Step')"
        expect(notebook.run(in_chinese)).to_contain_text("babel could not be downloaded")
        host.is_down = False
        expect(notebook.run("import tabulate\nprint('there')")).to_have_text("there")
        expect(notebook.run("input()")).to_contain_text("cannot wait for typed input")
        expect(notebook.run("!ls")).to_contain_text("cannot run a command")
        output = notebook.run("!pip install -q a\n%pip install b\nprint('on')")
        expect(output).to_have_text(re.compile(r"(Nothing was installed.*\s+){2}on"))
        wait_until_saved(notebook)
        mine = code_of(notebook.content)

        lesson.cells[0].source += "\n\nThe second edition."
        nbformat.write(lesson, own_course / "lesson.ipynb")
        shutil.rmtree(own_course / "zh")
        with (own_course / "checks.py").open("a", encoding="utf-8") as checks:
            checks.write("# the second edition\n")
        build_site(select(own_course), tmp_path / "site")

        reader.goto(host.url + "lessons/lesson.html")
        expect(reader.locator("main")).to_contain_text("The second edition.")
        notebook.page.close()
        notebook = Notebook(student.new_page(), host.url, "lesson.ipynb")
        assert code_of(notebook.content) == mine
        with notebook.page.expect_navigation():
            notebook.bar.get_by_role("button", name="Open the new lesson").click()
        notebook.wait_for_python()
        assert "The second edition." in notebook.content.cells[0].source
        expect(notebook.bar).not_to_contain_text("newer edition")
        output = notebook.run("print(open('notes.txt').read(), open('checks.py').readlines()[-1])")
        expect(output).to_have_text("my notes # the second edition")

        notebook.page.goto(host.url + paths.FILE_LIST)
        names = notebook.page.locator(".jp-DirListing-itemText")
        expect(names.filter(has_text="zh")).to_be_visible()
        earlier = names.filter(has_text="lesson (").inner_text()
        assert code_of(Notebook(student.new_page(), host.url, earlier).content) == mine
        dropped = Notebook(student.new_page(), host.url, "zh/lesson.ipynb")
        assert "the update drops" in code_of(dropped.content)[-1]
