"""A gradebook that was stored by a release. Its files are never changed."""

import shutil
from pathlib import Path

from tests.marking.gradebook.helpers import column, feedback, update

FIRST_WEEK = "marks-week1-lesson.csv"


def test_it_opens_whole_with_the_typing_that_had_not_been_read():
    shutil.copytree(Path(__file__).with_name("gradebook-1"), ".", dirs_exist_ok=True)
    assert update() == 0
    assert column("week1-lesson", "gradebook.csv") == {"Ana": "4", "Bo Li": "2", "张三": ""}
    assert column("week2-lesson", "gradebook.csv") == {"Ana": "", "Bo Li": "2.5", "张三": ""}
    assert column("exam", "gradebook.csv")["Ana"] == "41"
    assert column("group", FIRST_WEEK)["Bo Li"] == "B"
    assert "whose mark was 0/4.5" in column("remarks", FIRST_WEEK)["Ana"]
    assert "Say why." in feedback("Ana", FIRST_WEEK)
    assert "It is 42." in feedback("Bo Li", FIRST_WEEK)
    assert not list(Path().glob("*-earlier*"))
