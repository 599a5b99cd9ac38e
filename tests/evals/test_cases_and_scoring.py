import re
from pathlib import Path

import pytest

from agentkit.evals import Case, read_cases, word_problems
from agentkit.evals.report import wilson_interval
from agentkit.evals.scoring import is_right
from agentkit.host.language import in_language, translate
from agentkit.host.textfiles import FileError

WANTED = [Case("What is 1,200 + 34?", "1234", "1"), Case('铜塔 "多高"?\nIn metres.', "83", "2")]
CSV = 'question,answer\n"What is 1,200 + 34?",1234\n"铜塔 ""多高""?\nIn metres.",83\n'
JSON_LINES = (
    '{"question": "What is 1,200 + 34?", "answer": 1234}\n\n'
    '{"Question": "铜塔 \\"多高\\"?\\nIn metres.", "answer": "83", "more": null}'
)


def read(text, name="cases.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return read_cases(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        CSV,
        CSV.replace("\n", "\r\n"),
        "sep=;\n" + CSV.replace('",', '";').replace("n,a", "n;a"),
        CSV.replace('",', '"\t').replace("n,a", "n\ta"),
        "My quiz,\n,\n" + CSV.replace("question,answer", " Question ,ANSWER,") + ",\n\n",
        CSV.replace("question,answer", "问题,答案"),
        CSV.replace(",83", ",'83").replace(",1234", ',"=""1234"""'),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text, encoding):
    assert read(text, encoding=encoding) == WANTED


def test_json_lines_and_a_json_array():
    assert read(JSON_LINES, "cases.jsonl") == WANTED
    assert read(f"[{JSON_LINES.replace('}', '},', 1)}]", "cases.json") == WANTED
    assert read('{"question": "Q", "answer": ["a", 0]}', "cases.txt")[0].answer == "a | 0"


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("a.csv", "What?,4\n", "needs a header row"),
        ("a.csv", "question,answer\n", "no rows"),
        ("a.csv", "question,answer\nA,1\nB,\n", "line 3 has no answer"),
        ("a.csv", "question,answer\nOne, two,3\n", "line 2 has more cells"),
        ("a.csv", 'question,answer\n"Open,3\nB,4\n', "line 2"),
        ("a.csv", "question;answer\nA;1.234\n", "1234 or 1.2340"),
        ("a.csv", "question,answer\nA,1.23457E+11\n", "as text"),
        ("a.jsonl", '{"question": "A", "answer": 1}\n{"question": ', "line 2 is not valid JSON"),
        ("a.jsonl", '{"text": "A"}', "none of the keys"),
        ("a.xls", "PK", "Save it as CSV"),
        ("a.xlsx", "PK", "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(name, text, complaint):
    with pytest.raises(FileError, match=re.escape(complaint)):
        read(text, name)


def test_a_bad_file_is_explained_in_chinese():
    with pytest.raises(FileError) as error:
        read("question,answer\nA,#N/A\n")
    with in_language("zh"):
        assert translate(error.value).startswith("cases.csv 第 2 行：电子表格软件把答案改成了")


@pytest.mark.parametrize(
    ("answer", "expected", "right"),
    [
        ("It is 1,234 coins.", "1234.0", True),
        ("1234", "$1,234.00", True),
        ("答案是３.５米", "3,5", True),
        ("3.3333", "3.33", True),
        ("3.4", "3", False),
        ("12345", "1234", False),
        ("-5", "5", False),
        ("680 are left of the 950.", "680", True),
        ("Either 680 or 681", "680", False),
        ("So 270 + 410 = 680", "270", False),
        ("Seven.", "7", True),
        ("It was the Amber Fox.", "amber fox", True),
        ("I do not know", "no", False),
        ("Yes.", "TRUE", True),
        ("首府是布林洛。", "布林洛", True),
        ("Kestow", "Brimlow | Kestow", True),
        ("It is C.", "C++", False),
        ("", "?", False),
        ("The answer is A.", "A", True),
        ("A) Paris", "a", True),
        ("B is a better fit", "A", False),
        ("Vitamin C", "Vitamin A", False),
        ("2.5 km", "5 km", False),
        ("It is 5km.", "5 km", True),
        ("5 °C", "-5 °C", False),
        ("3.4", "3/4", False),
        ("It is .5", "0.5", True),
        ("Kestow", "Brimlow|Kestow", True),
    ],
)
def test_what_counts_as_right(answer, expected, right):
    assert is_right(answer, expected, "Ann had 950 coins.") == right


def test_an_exact_match_allows_nothing_else():
    assert is_right("The Amber Fox.", "amber fox", match="exact")
    assert not is_right("It was the Amber Fox.", "amber fox", match="exact")
    assert not is_right("In 1865", "1865", match="exact")


def test_the_interval_agrees_with_published_values():
    # Newcombe, 1998, Statistics in Medicine 17, table II.
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_word_problems_are_varied_and_repeatable():
    cases = word_problems()
    assert len({re.sub(r"\d+", "", case.question) for case in cases}) == 50
    assert cases == word_problems() != word_problems(seed=1)
    assert all(int(case.answer) > 0 for case in cases)
