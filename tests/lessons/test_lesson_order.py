"""The order of the lessons, and the words that each may use."""

import re

import pytest

from agentkit.lessons.course import NOTEBOOKS
from tests.lessons.reading import LESSONS, cells

NUMBERED = {int(path.name[:2]): path for path in LESSONS if path.name[0].isdigit()}
GLOSSARY = re.findall(
    r"(?m)^\| (.+?) \| (.+?) \| (\d+) \|", (NOTEBOOKS / "glossary.md").read_text("utf-8")
)


def linked(text):
    return [int(number) for number in re.findall(r"\]\((\d\d)_\w+\.ipynb\)", text)]


def before(number):
    """Return all the lessons that this one requires, directly or not."""
    direct = linked(cells(NUMBERED[number])[0].source.split("\n\n")[1])
    return {each for earlier in direct for each in (earlier, *before(earlier))}


def prose(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    return re.sub(r"`.*?`|<code>.*?</code>|\]\(.*?\)", "", text)


@pytest.mark.parametrize("folder", [NOTEBOOKS, NOTEBOOKS / "zh"], ids=["en", "zh"])
def test_the_index_the_plan_and_the_lessons_agree_on_the_order(folder):
    _, core, electives, *_ = cells(folder / "00_start_here.ipynb")[0].source.split("\n## ")
    path = linked(core)
    assert sorted(path + linked(electives)) == sorted(NUMBERED)
    assert linked((folder / "six_weeks.md").read_text("utf-8")) == [0, *path]
    for place, number in enumerate(path):
        assert before(number) == set(path[:place])
        assert linked(cells(folder / NUMBERED[number].name)[-1].source) == [[*path, 0][place + 1]]


def test_each_word_is_explained_in_its_lesson_in_both_languages():
    assert len(GLOSSARY) > 50
    for english, chinese, number in GLOSSARY:
        lesson = NUMBERED[int(number)]
        for word, path in [(english, lesson), (chinese, NOTEBOOKS / "zh" / lesson.name)]:
            assert word.lower() in " ".join(re.findall(r"\*\*(.+?)\*\*", prose(path))).lower()


@pytest.mark.parametrize("number", NUMBERED)
def test_no_lesson_leans_on_a_word_or_a_lesson_that_is_not_before_it(number):
    known, text = {number, *before(number)}, prose(NUMBERED[number])
    in_chinese = prose(NOTEBOOKS / "zh" / NUMBERED[number].name)
    early = [
        english
        for english, chinese, lesson in GLOSSARY
        if int(lesson) not in known
        and (re.search(rf"(?i)\b{english}s?\b", text) or chinese in in_chinese)
    ]
    assert early == []
    named = {int(each) for each in re.findall(r"(?i)lesson (\d+)(?! is about| explains|\d)", text)}
    assert named - known - set(linked(cells(NUMBERED[number])[-1].source)) == set()
