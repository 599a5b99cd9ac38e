"""Multiple choice: the options as teachers lay them out, their key, and a model's pick."""

import re
import unicodedata
from typing import Any

from agentkit.evals.sheets import Columns, Row
from agentkit.host.textfiles import FileError

LETTERS = "ABCDEFGH"
_WORDS = ("option", "opt", "choice", "answer", "ans", "alternative", "选项", "選項", "答案", "备选")
Options = dict[str, str]  # by letter

COLUMNS: Columns = {
    "options": ("options", "choices", "answer choices", "answer options", "选项", "選項", "备选项"),
    **{
        letter: [
            letter,
            "甲乙丙丁戊己庚辛"[n],
            *(
                f"{word} {mark}"
                for word in _WORDS
                for mark in (letter, n + 1, "一二三四五六七八"[n])
            ),
            *(f"{letter} {word}" for word in (*_WORDS, "项")),
        ]
        for n, letter in enumerate(LETTERS)
    },
}
_LABEL = r"[(（]?([A-Ha-hＡ-Ｈ])(?:[)）、．：]|[.:](?![a-z]\.))\s*"
_SEPARATORS = r"[\s,;/&，、；和]|\band\b"


def options_of(row: Row) -> Options:
    """From a column for each, or from one column that lists them."""
    if "A" in row.headings and "B" in row.headings:
        given = {letter: str(row.cells[letter]) for letter in LETTERS if letter in row.cells}
    else:
        given = _options_in_cell(row.cells.get("options", []))
    if len(given) == 1 or len(given) > len(LETTERS) or "" in given:
        raise FileError(f"{row.where} needs 2 to {len(LETTERS)} options, each in its own column.")
    return {letter: _without_label(letter, text) for letter, text in given.items()}


def options_in(question: str) -> Options:
    """Those that stand in a text, as in "A. Oban B. Leeds"."""
    options: Options = {}
    _, *pieces = re.split(rf"(?<![A-Za-z0-9]){_LABEL}", question)
    for label, text in zip(pieces[::2], pieces[1::2], strict=True):
        if _plain(label).upper() == "A":
            options = {}
        if _plain(label).upper() == LETTERS[len(options) : len(options) + 1]:
            options[_plain(label).upper()] = text.strip().partition("\n")[0].strip(" ;；|,，")
    return options if len(options) > 1 else {}


def with_options(question: str, options: Options) -> str:
    return "\n".join([question, *(f"{letter}. {text}" for letter, text in options.items())])


def answer_key(row: Row, answer: str, options: Options) -> str:
    """The right letter; several, such as "AC", if all must be picked; "A | C" if either will do."""
    if "|" in answer and answer not in options.values():
        return " | ".join(answer_key(row, part.strip(), options) for part in answer.split("|"))
    as_letters = _letters_named(
        answer, options, is_numbered=bool(re.search(r"1|一", row.headings.get("A", "")))
    )
    is_short = len(answer) == 1  # "a" may be an option, and "A" its neighbour's letter
    as_text = [
        letter
        for letter, text in options.items()
        if (text == answer if is_short else _plain(text).casefold() == _plain(answer).casefold())
    ]
    if len(readings := sorted({*as_text, as_letters} - {""})) == 1:
        return readings[0]
    if readings:
        example = f"{readings[0]}. {options.get(readings[0], '')}"
        raise FileError(
            f"{row.where}: the answer {answer!r} may mean {' or '.join(readings)}. "
            f"Write both letter and text, as in {example!r}."
        )
    raise FileError(
        f"{row.where}: the answer {answer!r:.60} is none of the options. "
        f"Write its letter, from {', '.join(options)}."
    )


def picked_letters(answer: str, options: Options) -> set[str]:
    """The letters that an answer picks: by name if it names any, and else by their text."""
    answer, by_text = _plain(answer).replace("*", ""), set()
    whole = {k for k, text in options.items() if _plain(text) == answer.rstrip(".。")}
    if len(answer.rstrip(".。")) == 1 and answer[0].upper() in options:
        return whole if whole and answer[0].islower() else {answer[0].upper()}
    for letter, text in sorted(options.items(), key=lambda option: -len(option[1])):
        if not re.fullmatch("[A-Ha-h]?", text):  # "Vitamin C" does not pick C
            alone = rf"(?<![a-z0-9.]){re.escape(_plain(text).rstrip('.。'))}(?![a-z0-9]|\.\d)"
            answer, count = re.subn(alone, " ", answer, flags=re.IGNORECASE)
            by_text |= {letter} if count else set()
    one = rf"(?<![A-Za-z0-9'])(?!A [a-z]{{3}}(?<!and))[{''.join(options)}]+(?![A-Za-z0-9])"
    several = rf"{one}(?:(?:[.)]|{_SEPARATORS})+{one})*"
    stated = re.findall(
        rf"(?:[Aa]nswers?|答案|选)(?: is| are|是|为|择)?[\s:(]*(?:[Oo]ption )?({several})", answer
    )
    letters = re.findall(one, stated[-1] if stated else answer)
    letters += re.findall(r"(?<![\w(])\(?([a-h])\)", answer) * (not letters)
    return set("".join(letters).upper()) or by_text


def _options_in_cell(cell: Any) -> Options:
    if isinstance(cell, dict):
        return {str(key).upper() * (str(key).upper() in LETTERS): str(v) for key, v in cell.items()}
    if not isinstance(cell, list):
        if labelled := options_in(str(cell)):
            return labelled
        mark = next((mark for mark in "\n|;；、,，/" if mark in str(cell)), "\n")
        cell = [part.strip() for part in str(cell).split(mark) if part.strip()]
    return {LETTERS[n : n + 1]: str(text) for n, text in enumerate(cell)}


def _letters_named(answer: str, options: Options, is_numbered: bool) -> str:
    plain = _plain(answer)
    if (labelled := re.fullmatch(f"{_LABEL}(.+)", plain)) and labelled[1].upper() in options:
        letter = labelled[1].upper()
        if _plain(options[letter]).casefold() == labelled[2].casefold():
            return letter
    marks = re.sub(rf"(?i){'|'.join(_WORDS)}|{_SEPARATORS}|[().:。]", "", plain)
    marks = marks.translate(str.maketrans("甲乙丙丁戊己庚辛", LETTERS))
    if is_numbered and re.fullmatch(r"\D*\d(?:[,;、 ]+\d)*\D*", plain):
        marks = marks.translate(str.maketrans("12345678", LETTERS))
    is_a_word = re.fullmatch("[A-Za-z][a-z]+", plain) and list(plain) != sorted(set(plain))
    letters = sorted(marks.upper())
    is_sound = set(letters) <= options.keys() and len(set(letters)) == len(letters)
    return "".join(letters) if is_sound and not is_a_word else ""


def _without_label(letter: str, text: str) -> str:
    label = re.match(rf"{_LABEL}(?=\S)", text)
    text = text[label.end() :] if label and _plain(label[1]).upper() == letter else text
    return " ".join(text.split())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()
