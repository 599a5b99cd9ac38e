"""Measure how long `agentkit mark` takes for a class's zip, with the usual faulty files."""

import csv
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import nbformat

from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import read_notebook, solved


def handed_in(lesson: Path, number: int) -> str:
    """Return a notebook. Of every 30, one loops, one crashes, one is cut and three are undone."""
    notebook = read_notebook(lesson)
    if number % 30 < 27:
        notebook = solved(notebook, lesson)
    if trouble := {0: "while True: pass", 1: "import os; os._exit(1)"}.get(number % 30):
        notebook.cells.append(nbformat.v4.new_code_cell(trouble))
    text = nbformat.writes(notebook)
    return text[:500] if number % 30 == 2 else text


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--lesson", type=int, default=4)
    parser.add_argument("--students", type=int, default=60)
    arguments, options = parser.parse_known_args()  # The others are for `agentkit mark`.
    (english,) = NOTEBOOKS.glob(f"{arguments.lesson:02}_*.ipynb")
    with TemporaryDirectory() as folder:
        with ZipFile(Path(folder, "class.zip"), "w") as archive:
            for number in range(arguments.students):
                lesson = NOTEBOOKS / "zh" / english.name if number % 2 else english
                archive.writestr(f"学生{number}/{lesson.name}", handed_in(lesson, number))
        began = time.perf_counter()
        command = [sys.executable, "-m", "agentkit", "mark", "class.zip"]
        subprocess.run([*command, *options], cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - began
        rows = csv.DictReader(Path(folder, "marks.csv").read_text("utf-8-sig").splitlines())
        totals = Counter(row["total"] or "not marked" for row in rows)
    print(
        f"{arguments.students} notebooks of {english.stem}: {seconds:.0f} s. Totals: {dict(totals)}"
    )


if __name__ == "__main__":
    main()
