"""The command line in Chinese."""

import ctypes
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from agentkit import Run
from agentkit.cli.language import system_language
from agentkit.cli.wrapping import display_width, wrap
from agentkit.host.language import current_language
from agentkit.run.examples import EXAMPLES
from tests.cli.test_cli import agentkit, events
from tests.endpoint import call, calls

COMMANDS = [
    "app",
    "lab",
    "run",
    "resume",
    "flow",
    "watch",
    "serve",
    "record",
    "mark",
    "memory",
    "eval",
    "doctor",
]
ENGLISH_WORDS = r"\b(the|an|of|to|is|and|or|not|for|usage|error:|arguments?)(?![\w-])(?<!--to)"


@pytest.fixture(autouse=True)
def no_language_chosen(monkeypatch):
    for name in ("AGENTKIT_LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")


@pytest.mark.parametrize(
    ("arguments", "variables", "is_chinese"),
    [
        ("--help", "", False),
        ("--language zh --help", "", True),
        ("run --help --language=zh", "", True),
        ("--help", "AGENTKIT_LANGUAGE=zh", True),
        ("--help", "LANG=zh_CN.UTF-8", True),
        ("--help", "LC_MESSAGES=zh_TW LANG=en_GB", True),
        ("--help", "LC_ALL=C LANG=zh_CN.UTF-8", False),
        ("--help", "AGENTKIT_LANGUAGE=en LANG=zh_CN.UTF-8", False),
        ("--language en --help", "AGENTKIT_LANGUAGE=zh", False),
        ("watch --help -- python mine.py --language zh", "", False),
    ],
)
def test_the_option_wins_over_the_setting_and_that_over_the_system(
    command, monkeypatch, arguments, variables, is_chinese
):
    for pair in variables.split():
        monkeypatch.setenv(*pair.split("="))
    status, out, _ = command(*arguments.split())
    assert (status, out.startswith("用法：" if is_chinese else "usage: ")) == (0, True)
    assert current_language() == "en"


@pytest.mark.parametrize(("language_id", "language"), [(0x804, "zh"), (0x404, "zh"), (0x809, "en")])
def test_windows_is_asked_for_its_display_language(monkeypatch, language_id, language):
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: language_id)
    with monkeypatch.context() as windows:
        windows.delenv("LANG")
        windows.setattr(sys, "platform", "win32")
        windows.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
        assert system_language() == language


def test_the_env_file_may_choose_and_a_wrong_one_does_not_stop_the_help(command):
    Path(".env").write_text("AGENTKIT_LANGUAGE=zh", "utf-8")
    assert command("--help")[1].startswith("用法：")
    Path(".env").write_text("AGENTKIT_LANGUAGE=french", "utf-8")
    status, _, err = command("--help")
    assert (status, "AGENTKIT_LANGUAGE must be one of en, zh" in err) == (0, True)
    Path(".env").write_text('OPENAI_API_KEY="unclosed', "utf-8")
    assert command("--help")[0] == 0


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_all_help_is_chinese_and_fits_the_terminal(command, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    _, out, _ = command(*name.split(), "--help", "--language", "zh")
    assert not re.search(ENGLISH_WORDS, out)
    assert max(map(display_width, out.splitlines()[1:])) <= 80


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "缺少以下必需的参数：COMMAND"),
        ("run react task --model gpt", "参数 --model：不能是 'gpt'"),
        ("run react task --max-steps 0", "必须是 1 到 10000 之间的整数"),
        ("run react task --save", "需要一个值"),
        ("run react task more", "无法识别这些参数：more"),
        ("run missing.py:mine task", "missing.py"),
        ("resume damaged.json", "这次运行缺少“version”"),
        ("flow router --input task", "应写成 NAME=VALUE"),
        ("eval triage --patterns react", "--patterns 不能用于 triage"),
        ("watch", "请写出要观察的程序"),
    ],
)
def test_wrong_usage_is_explained_in_chinese(command, arguments, words):
    Path("damaged.json").write_text('{"format": "agentkit-run"}', "utf-8")
    status, out, err = command("--language", "zh", *arguments.split())
    assert (status, out, words in err) == (2, "", True), err
    assert not re.search(ENGLISH_WORDS, err.replace(str(Path.cwd()), ""))


def test_cards_are_chinese_and_json_is_the_same_in_both_languages(command):
    run = ("run", "react", EXAMPLES[0].task)
    assert re.findall(r"(?m)^\d\. (\w+)", command(*run, "--language", "zh")[1])[:3] == [
        "思考",
        "行动",
        "观察",
    ]
    english, chinese = (
        [event | {"seconds": 0} for event in events(command(*run, "--json", "--language", name)[1])]
        for name in ("en", "zh")
    )
    assert english == chinese


def test_a_chinese_question_takes_the_same_letters(command, endpoint, typing):
    endpoint.replies = [calls(call("refund", '{"order": 7, "amount": 9}')), "Done."]
    typing("l")
    status, _, err = command(
        "run", "hitl", "task", "--tools", "refund", "--save", "run.json", "--language", "zh"
    )
    assert (status, "[a] 批准" in err, 'agentkit resume "run.json"' in err) == (3, True, True)
    typing("a")
    assert command("resume", "run.json", "--language", "zh")[0] == 0
    assert Run.load("run.json").state == {"refunded": {"7": 9}}


@pytest.mark.parametrize(("encoding", "start"), [("gbk", "用法："), ("cp1252", "usage: ")])
def test_a_console_that_cannot_show_chinese_gets_english(encoding, start):
    status, out, err = agentkit("--language", "zh", "--help", PYTHONIOENCODING=encoding)
    assert (status, out.startswith(start)) == (0, True)
    assert ("cannot show Chinese" in err) == (encoding == "cp1252")


def test_wrapping_counts_columns_and_keeps_words_and_punctuation_together():
    assert wrap("请用 --port 另选一个。", 8) == ["请用", "--port", "另选一", "个。"]
    assert wrap("a plan-execute run", 8) == ["a", "plan-execute", "run"]
