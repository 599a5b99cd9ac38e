"""Every message has its Chinese, and a message keeps its template wherever it goes."""

import json
from pathlib import Path

import pytest

from agentkit import Run
from agentkit.core import Notice, Phrase, join_phrases
from agentkit.host.keys import forget_key, hide_keys, remember_key
from agentkit.host.language import in_language, translate
from agentkit.host.textfiles import FileError
from agentkit.lessons.folder import load_checks
from agentkit.models import Scripted
from scripts import translations

NEEDS_APPROVAL = "{tool} needs a person's approval."


def in_chinese(message):
    with in_language("zh"):
        return translate(message)


@pytest.mark.parametrize("folder", translations.CATALOGUES, ids=lambda folder: folder.name)
def test_the_catalogue_matches_the_source(folder):
    assert list(translations.problems(folder)) == [], "Run scripts/translations.py"


def test_the_check_notices_each_kind_of_problem(monkeypatch):
    folder = Path.cwd()
    source = (
        'Phrase("New.")\nPhrase("Hi {name}", name=1)\ngettext(f"Hi {name}")\nOSError("No disk.")'
    )
    Path("mine.py").write_text(source, "utf-8")
    catalogue = 'msgid "Hi {name}"\nmsgstr "{who}"\n\nmsgid "Old."\nmsgstr "x"\n'
    Path("zh.po").write_text(catalogue, "utf-8")
    monkeypatch.setattr(translations, "ROOT", folder)
    monkeypatch.setattr(translations, "PACKAGE", folder)
    monkeypatch.setattr(translations, "pattern_labels", list)
    monkeypatch.setitem(translations.CATALOGUES, folder, folder / "zh.po")
    assert [line.split(": ")[1] for line in translations.problems(folder)] == [
        "no translation",
        "the translation has other placeholders",
        "no longer used",
        "write one plain string, with a {name} for each value",
        "put this error's message in a Phrase",
    ]


def test_only_the_template_is_translated():
    message = Phrase(NEEDS_APPROVAL, tool="Step {tool}")
    assert message == "Step {tool} needs a person's approval."
    assert in_chinese(ValueError(message)).startswith("Step {tool} 需要")
    assert in_chinese(str(message)) == message
    assert in_chinese(join_phrases([Phrase("Step"), "Step"])) == "单步 Step"


def test_joined_sentences_have_a_space_between_them_in_english_only():
    joined = join_phrases([Phrase("Choose something first."), Phrase("The task is empty.")])
    assert joined == "Choose something first. The task is empty."
    assert in_chinese(joined).count("。") == 2
    assert " " not in in_chinese(joined)
    assert in_chinese(join_phrases(["好。 好。", "a"], "\n")) == "好。 好。\na"


def test_a_message_with_no_translation_is_not_half_translated():
    assert in_chinese(Phrase("Nobody wrote {this}.", this=Phrase("Step"))) == "Nobody wrote Step."


def test_a_key_is_hidden_in_both_languages():
    remember_key(key := "sk-not-to-be-shown-1234")
    message = hide_keys(Phrase(NEEDS_APPROVAL, tool=key))
    forget_key(key)
    assert in_chinese(message).startswith("[key hidden] 需要") and key not in message


def bomb(depth):
    value = bomb(depth - 1) if depth else "x"
    return {"template": "{a}" * 100, "values": {"a": value}}


@pytest.mark.parametrize("damage", [None, 7, {"template": "Step", "values": {}}, bomb(20)])
def test_a_saved_message_is_translated_unless_its_template_is_damaged(damage):
    def pattern(task, tools):
        yield from ()
        return Notice(Phrase(NEEDS_APPROVAL, tool="pay"))

    Run(pattern, "task", [], Scripted([])).finish().save("run.json")
    saved = json.loads(Path("run.json").read_bytes())
    if damage:
        saved["log"][-1]["phrases"]["text"] = damage
    Path("run.json").write_text(json.dumps(saved), "utf-8")
    answer = Run.load("run.json").answer
    assert answer == "pay needs a person's approval."
    assert ("需要" in in_chinese(answer)) == (damage is None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_teachers_catalogue_is_read_however_it_was_saved(encoding):
    english, chinese = f"Search once ({encoding}).", "只搜索一次，不要重复搜索同一个问题。"
    Path("checks.py").touch()
    Path("zh.po").write_bytes(f'msgid "{english}"\r\nmsgstr "{chinese}"\r\n'.encode(encoding))
    load_checks(Path("checks.py").resolve())
    assert in_chinese(Phrase(english)) == chinese


def test_a_mistake_in_a_teachers_catalogue_is_placed():
    Path("checks.py").touch()
    Path("zh.po").write_text('msgid "Hi."\nmsgtsr "你好。"\n', "utf-8")
    with pytest.raises(FileError, match=r"Line 2 of zh\.po"):
        load_checks(Path("checks.py").resolve())
