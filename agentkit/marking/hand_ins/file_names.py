"""Find the person's name in a name that somebody chose for a file or a folder."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache

from agentkit.lessons.course import NOTEBOOKS
from agentkit.marking.hand_ins.unpacking import NOTEBOOK_ENDING

COPY_NUMBER = re.compile(r"[(（]\d{1,3}[)）]")  # as in "work (1).ipynb"
_ENDING = re.compile(r"(\.tar)?\.(7z|[a-z][a-z0-9]{0,4})$", re.IGNORECASE)
_WORD_START = r"(?:(?<![^\W\d_\u4e00-\u9fff])|(?-i:(?<=[a-z])(?=[A-Z])))"
_WORD_END = r"(?![^\W\d_\u4e00-\u9fff])"
_SMALL_NUMBER = r"(?<!\d)\d{1,2}(?!\d)"
_WORDS_FOR_WORK = """lessons? homework hw assignments? exercises? labs? week unit chapter work
    submissions? submitted handed[-_\\s]?in hand[-_\\s]?ins? notebooks? course untitled solutions?
    solved answers? report final draft version attempt copy(?:[-_\\s]of)? backup late agentkit
    downloads? desktop documents helpers? utils data notes readme requirements screenshots?"""
_CHINESE_WORDS_FOR_WORK = (
    r"第[\d一二三四五六七八九十]+[课周次章讲节]|(?:的?作业|实验|练习|课程)(?:报告)?[一二三四五六七八九十]?"
    r"|的?副本|最终版|修改版|未命名|附件|提交"
)
_GROUP = re.compile(
    r"(?i:(?<![a-z])(class|section|students|(mon|tues|wednes|thurs|fri)day)(?![a-z]{2}))"
    r"|^[A-Z]{2,4} ?\d{3}$|\w班|班级"
)


def stem_of(name: str) -> str:
    """Return a file's name without its ending."""
    ending = NOTEBOOK_ENDING.search(name) or _ENDING.search(name)
    return name[: ending.start()] if ending else name


def person_in(stem: str, shared: Collection[str] = ()) -> str:
    """Return what is left of a name without the lesson, the date and the `shared` words."""
    text = _about_the_work().sub(" ", stem)
    text = re.sub(r"(?<=\d{6})(?=[\u4e00-\u9fff])|(?<=[\u4e00-\u9fff])(?=\d{6})", " ", text)
    # A hyphen stays in a name such as Anne-Marie.
    words = re.split(r"[\s_+()\[\]（）【】—–，、]|(?<![a-z])-|-(?![A-Z])", text)
    words = [word.strip(".") for word in words if re.search(r"\w", word)]
    own_words = [word for word in words if word.casefold() not in shared]
    if re.search(r"[^\d ]|\d{4}", " ".join(own_words)):  # "student 1" is not shortened to "1".
        words = own_words
    # A student number comes first, wherever it was written.
    return " ".join(sorted(words, key=lambda word: not re.fullmatch(r"\d{6,}", word)))


def shared_words(stems: Collection[str]) -> set[str]:
    """Return the words that nearly all of a class's names have, such as the lesson's title."""
    people = {person_in(stem).casefold() for stem in stems} - {""}
    counts = Counter(word for person in people for word in set(person.split()))
    words = {word for word, count in counts.items() if count >= 3 and count > len(people) * 2 / 3}
    # The lesson's number is in mia_04 as well as in omar_lesson4.
    numbers = Counter(
        number for stem in stems for number in set(map(int, re.findall(_SMALL_NUMBER, stem)))
    )
    for number, count in numbers.items():
        if count >= 3 and count > len(stems) * 2 / 3:
            words |= {str(number), f"{number:02}"}
    return words


def names_a_class(stem: str) -> bool:
    """Say whether a folder's name is like "Section 2", "Monday" or "CS101"."""
    return bool(_GROUP.search(stem))


@cache
def course_files() -> set[str]:
    """Return the names of the files and folders that are handed out beside a course's notebooks."""
    paths = [*NOTEBOOKS.glob("*"), *NOTEBOOKS.glob("*/checks.py"), *NOTEBOOKS.glob("*/documents")]
    return {path.name for path in paths if path.suffix != ".ipynb"}


@cache
def _about_the_work() -> re.Pattern[str]:
    """Return a pattern for all the parts of a name that change from one week to the next."""
    titles = [re.findall("[a-z]+|(?<=_)\\d+", path.stem) for path in NOTEBOOKS.glob("*.ipynb")]
    whole_titles = sorted(("[-_ ]".join(words) for words in titles), key=len, reverse=True)
    # A short word of a title, such as "long", may also be somebody's name.
    title_words = sorted({word for words in titles for word in words if len(word) > 4})
    words = "|".join([*_WORDS_FOR_WORK.split(), *title_words])
    patterns = [
        rf"(?:(?<!\d)\d\d[-_ ])?{_WORD_START}(?:{'|'.join(whole_titles)}){_WORD_END}",
        r"(?<!\d)20\d\d-\d\d-\d\d(?!\d)",
        rf"{_WORD_START}(?:my[-_ ])?(?:{words}){_WORD_END}(?:[-_ ]?{_SMALL_NUMBER})?",
        rf"(?<=[-_ ])[lvw]{_SMALL_NUMBER}{_WORD_END}",
        rf"(?:{_CHINESE_WORDS_FOR_WORK})(?:{_SMALL_NUMBER})?",
        COPY_NUMBER.pattern,
    ]
    return re.compile("|".join(patterns), re.IGNORECASE)
