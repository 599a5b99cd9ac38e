"""Multiple-choice questions: their options, their answer key, and what a model picks."""

import re
import unicodedata
from typing import Any

from agentkit.core import Phrase
from agentkit.evals.sheets import Columns, Row
from agentkit.host.textfiles import FileError

Options = dict[str, str]  # each option's text, by its letter

LETTERS = "ABCDEFGH"
_CHINESE_LETTERS = "甲乙丙丁戊己庚辛"
_CHINESE_NUMBERS = "一二三四五六七八"
_WORDS = ("option", "opt", "choice", "answer", "ans", "alternative", "选项", "選項", "答案", "备选")
# An option's label, such as "A.", "(b)" or "Ｃ、", but not the start of "e.g."
_LABEL = r"[(（]?([A-Ha-hＡ-Ｈ])(?:[)）、．：]|[.:](?![a-z]\.))\s*"
_SEPARATORS = r"[\s,;/&，、；和]|\band\b"


def _headings_for(letter: str) -> list[str]:
    """List the headings that an option's column may have, such as "B", "Option 2" or "B 项"."""
    index = LETTERS.index(letter)
    headings = [letter, _CHINESE_LETTERS[index]]
    for word in _WORDS:
        headings += [f"{word} {letter}", f"{word} {index + 1}", f"{word} {_CHINESE_NUMBERS[index]}"]
    return headings + [f"{letter} {word}" for word in (*_WORDS, "项")]


OPTION_COLUMNS: Columns = {
    "options": ("options", "choices", "answer choices", "answer options", "选项", "選項", "备选项"),
    **{letter: _headings_for(letter) for letter in LETTERS},
}


def options_of(row: Row) -> Options:
    """Return a row's options, from a column for each or from one column that lists them all."""
    if "A" in row.headings and "B" in row.headings:
        options = {letter: str(row.cells[letter]) for letter in LETTERS if letter in row.cells}
    else:
        options = _options_in_cell(row)
    if len(options) == 1:
        raise _wrong_options(row)
    return {letter: _without_label(letter, text) for letter, text in options.items()}


def _options_in_cell(row: Row) -> Options:
    """Read the column `options`, which holds a dict, a list, or text with labels or separators."""
    cell: Any = row.cells.get("options", [])
    if isinstance(cell, dict):
        options = {str(key).upper(): str(text) for key, text in cell.items()}
        if not options.keys() <= set(LETTERS):
            raise _wrong_options(row)
        return options
    if not isinstance(cell, list):
        if labelled := options_in(str(cell)):
            return labelled
        separator = next((mark for mark in "\n|;；、,，/" if mark in str(cell)), "\n")
        cell = [part.strip() for part in str(cell).split(separator) if part.strip()]
    if len(cell) > len(LETTERS):
        raise _wrong_options(row)
    return dict(zip(LETTERS, map(str, cell), strict=False))


def _wrong_options(row: Row) -> FileError:
    return FileError(
        Phrase(
            "{where} needs 2 to {limit} options, each in its own column.",
            where=row.where,
            limit=len(LETTERS),
        )
    )


def options_in(question: str) -> Options:
    """Return the options that are written in a text, as in "A. Oban B. Leeds"."""
    options: Options = {}
    _, *pieces = re.split(rf"(?<![A-Za-z0-9]){_LABEL}", question)
    for label, text in zip(pieces[::2], pieces[1::2], strict=True):
        letter = _normalise(label).upper()
        if letter == "A":  # the last list in the text is the one that counts
            options = {}
        if LETTERS.index(letter) == len(options):
            options[letter] = text.strip().partition("\n")[0].strip(" ;；|,，")
    return options if len(options) > 1 else {}


def with_options(question: str, options: Options) -> str:
    lines = [f"{letter}. {text}" for letter, text in options.items()]
    return "\n".join([question, *lines])


def answer_key(row: Row, answer: str, options: Options) -> str:
    """Convert a teacher's answer to letters: "B", or "AC" for both, or "A | C" for either."""
    if "|" in answer and answer not in options.values():
        return " | ".join(answer_key(row, part.strip(), options) for part in answer.split("|"))
    keys = {letter for letter, text in options.items() if _is_the_same_text(answer, text)}
    is_numbered = re.search(r"1|一", row.headings.get("A", "")) is not None
    if letters := _letters_named(answer, options, is_numbered):
        keys.add(letters)
    if not keys:
        raise FileError(
            Phrase(
                "{where}: the answer {answer} is none of the options. "
                "Write its letter, from {letters}.",
                where=row.where,
                answer=repr(answer)[:60],
                letters=", ".join(options),
            )
        )
    first, *others = sorted(keys)
    if others:
        raise FileError(
            Phrase(
                "{where}: the answer {answer} may mean {first} or {others}. "
                "Write both the letter and the text, as in {example}.",
                where=row.where,
                answer=repr(answer),
                first=first,
                others=", ".join(others),
                example=repr(f"{first}. {options.get(first, '')}"),
            )
        )
    return first


def _is_the_same_text(answer: str, option: str) -> bool:
    if len(answer) == 1:  # "a" may be one option's text, while "A" is another option's letter
        return answer == option
    return _normalise(answer).casefold() == _normalise(option).casefold()


def _letters_named(answer: str, options: Options, is_numbered: bool) -> str:
    """Return the letters in a teacher's answer such as "B. Oban", "A, C" or "2", or else ""."""
    answer = _normalise(answer)
    if labelled := re.fullmatch(f"{_LABEL}(.+)", answer):
        letter, text = labelled[1].upper(), labelled[2]
        if letter in options and _normalise(options[letter]).casefold() == text.casefold():
            return letter
    # A word such as "bad" is not a list of letters, although "abd" is.
    if re.fullmatch("[A-Za-z][a-z]+", answer) and list(answer) != sorted(set(answer)):
        return ""
    labels = re.sub(rf"(?i){'|'.join(_WORDS)}|{_SEPARATORS}|[().:。]", "", answer)
    labels = labels.translate(str.maketrans(_CHINESE_LETTERS, LETTERS))
    if is_numbered and re.fullmatch(r"\D*\d(?:[,;、 ]+\d)*\D*", answer):
        labels = labels.translate(str.maketrans("12345678", LETTERS))
    letters = sorted(labels.upper())
    if set(letters) <= options.keys() and len(set(letters)) == len(letters):
        return "".join(letters)
    return ""


def picked_letters(answer: str, options: Options) -> set[str]:
    """Return the options that a model's answer picks: by their letters, or else by their text."""
    answer = _normalise(answer).replace("*", "")
    bare = answer.rstrip(".。")
    if len(bare) == 1 and bare.upper() in options:
        by_text = {letter for letter, text in options.items() if _normalise(text) == bare}
        return by_text if by_text and bare.islower() else {bare.upper()}
    by_text, rest = _remove_option_texts(answer, options)
    return _letters_in(rest, options) or by_text


def _remove_option_texts(answer: str, options: Options) -> tuple[set[str], str]:
    """Return the options whose text is in the answer, and the answer without those texts.

    Removing them keeps an answer such as "Vitamin C" from picking the letter C.
    """
    letters = set()
    for letter in sorted(options, key=lambda letter: len(options[letter]), reverse=True):
        if re.fullmatch("[A-Ha-h]?", options[letter]):
            continue
        text = re.escape(_normalise(options[letter]).rstrip(".。"))
        whole_words = rf"(?<![a-z0-9.]){text}(?![a-z0-9]|\.\d)"
        answer, count = re.subn(whole_words, " ", answer, flags=re.IGNORECASE)
        if count:
            letters.add(letter)
    return letters, answer


def _letters_in(answer: str, options: Options) -> set[str]:
    """Return the letters after the last "the answer is", or else all letters that stand alone."""
    # The "A" of "A port" is an article, and not a letter.
    one = rf"(?<![A-Za-z0-9'])(?!A [a-z]{{3}}(?<!and))[{''.join(options)}]+(?![A-Za-z0-9])"
    several = rf"{one}(?:(?:[.)]|{_SEPARATORS})+{one})*"
    statements = re.findall(
        rf"(?:[Aa]nswers?|答案|选)(?: is| are|是|为|择)?[\s:(]*(?:[Oo]ption )?({several})", answer
    )
    letters = re.findall(one, statements[-1] if statements else answer)
    if not letters:
        letters = re.findall(r"(?<![\w(])\(?([a-h])\)", answer)  # as in "b) Oban"
    return set("".join(letters).upper())


def _without_label(letter: str, text: str) -> str:
    label = re.match(rf"{_LABEL}(?=\S)", text)
    if label and _normalise(label[1]).upper() == letter:
        text = text[label.end() :]
    return " ".join(text.split())


def _normalise(text: str) -> str:
    """Turn full-width characters, such as "Ｂ", into ordinary ones."""
    return unicodedata.normalize("NFKC", text).strip()
