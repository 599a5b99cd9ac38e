"""A notebook in a tab, and what a student does with it."""

import re
from pathlib import PurePosixPath

import nbformat
from playwright.sync_api import expect

from agentkit.site import paths

PANEL = "jupyterapp.shell.currentWidget"


class Notebook:
    def __init__(self, page, site, path):
        self.page = page
        self.bar = page.locator("#ak-bar")
        page.set_default_timeout(60_000)
        page.goto(site + paths.running_notebook(PurePosixPath(path)))
        self.wait_for_python()

    def wait_for_python(self):
        self.page.locator("body[data-python=ready], body[data-python=failed]").wait_for()
        assert self.page.get_attribute("body", "data-python") == "ready", self.bar.inner_text()
        self.page.wait_for_function(f"{PANEL}.sessionContext.session?.kernel?.status === 'idle'")

    def reload(self):
        self.page.reload()
        self.wait_for_python()

    @property
    def content(self):
        """The notebook as it is on the screen."""
        return nbformat.reads(self.page.evaluate(f"{PANEL}.model.toString()"), 4)

    def set_sources(self, sources):
        """Put other code in the cells, as a student who has done the exercises would have."""
        script = f"""sources => sources.forEach(
            (source, index) => {PANEL}.model.cells.get(index).sharedModel.setSource(source))"""
        self.page.evaluate(script, sources)

    def run_all(self):
        """Clear the saved outputs, and run every cell. Return the notebook."""
        self._command("notebook:clear-all-cell-outputs")
        self._command("notebook:run-all-cells")
        return self.content

    def start(self, code):
        """Type code in a new last cell, press Ctrl+Enter, and return the cell without waiting."""
        self._command("notebook:select-all")
        self.page.evaluate(f"{PANEL}.content.activeCellIndex = {PANEL}.model.cells.length - 1")
        self._command("notebook:deselect-all")
        self._command("notebook:insert-cell-below")
        index = self.page.evaluate(f"{PANEL}.content.activeCellIndex")
        cell = self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')
        editor = cell.locator(".cm-content")
        editor.click()
        editor.fill(code)
        editor.press("Control+Enter")
        return cell

    def run(self, code):
        """Run code in a new last cell, and return its output area once the cell has ended."""
        return self.wait_for(self.start(code))

    def wait_for(self, cell):
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        return cell.locator(".jp-OutputArea").first

    def _command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)
