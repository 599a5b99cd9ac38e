"""One class has one gradebook, in whichever folders its lessons are marked."""

from argparse import Namespace
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest

from agentkit.cli.gradebook import gradebook as update_gradebook
from agentkit.marking.gradebook import default_gradebook
from tests.marking import helpers
from tests.marking.gradebook.helpers import column, lesson_at, mark, type_in, work


def mark_in(folder, students, *options):
    """Run the command in a lesson's own folder. Its only question is left unanswered."""
    Path(folder).mkdir(exist_ok=True)
    with chdir(folder):
        cells = [f"Why {folder}?", "Your answer (2 points):"]
        lesson = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_markdown_cell, cells)))
        nbformat.write(lesson, f"{folder}.ipynb")
        files = {f"{student}.ipynb": nbformat.writes(lesson).encode() for student in students}
        options = ("--lesson", f"{folder}.ipynb", "--no-sandbox", *options)
        return helpers.mark(helpers.hand_in(files), *options)


@pytest.mark.parametrize("gradebook", ["gradebook.csv", "week1/gradebook.csv", "a/b/class.csv"])
def test_a_sheet_stays_with_its_gradebook(gradebook, capsys):
    lesson = lesson_at("week2/lesson.ipynb")
    mark(lesson, work("Ana"), out="week2/marks.csv", gradebook=gradebook)
    assert "A new gradebook is started" in capsys.readouterr().err
    assert default_gradebook(Path("week2/marks.csv")) == Path(gradebook).resolve()

    type_in("Ana", {"total": "4"}, "week2/marks.csv")
    with chdir("week2"):
        assert update_gradebook(Namespace(file=None, no_page=True)) == 0
    assert column("total", gradebook) == {"Ana": "4"}


def test_the_gradebook_above_is_used_but_not_for_another_class(capsys):
    assert mark_in("week1", ["Ana", "Bo"], "--gradebook", "../gradebook.csv") == 0
    capsys.readouterr()
    assert mark_in("week2", ["Ana", "Cy"]) == 0
    assert "new gradebook" not in capsys.readouterr().err
    assert column("week2", "gradebook.csv") == {"Ana": "0", "Bo": "", "Cy": "0"}

    assert mark_in("evening", ["Ana", "Di", "Ed"]) == 2
    assert "To keep them apart, use --gradebook gradebook.csv." in capsys.readouterr().err
    assert list(column("week2", "gradebook.csv")) == ["Ana", "Bo", "Cy"]


def test_a_neighbours_gradebook_is_named_but_used_only_when_asked(capsys):
    mark(lesson_at(), work("Ana"), out="one/marks.csv", gradebook="one/gradebook.csv")
    sheet, second = Path("two/marks.csv"), lesson_at("two.ipynb", "add")
    mark(second, work("Ana"), out=sheet, gradebook=default_gradebook(sheet))
    assert "mark again with --gradebook one/gradebook.csv." in capsys.readouterr().err
    assert column("total", "one/gradebook.csv") == {"Ana": "2.5"}

    for choice in ("one/gradebook.csv", "two/gradebook.csv"):
        mark(second, work("Ana"), out=sheet, gradebook=choice)
        assert default_gradebook(sheet) == Path(choice).resolve()
    assert column("total", "one/gradebook.csv") == {"Ana": "5"}
