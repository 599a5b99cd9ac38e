from pathlib import Path

import pytest

from agentkit import Call, Run, ToolError
from agentkit.core import ModelError
from agentkit.host.textfiles import FileError
from agentkit.lessons import recorded_vectors
from agentkit.lessons.course import NOTEBOOKS
from agentkit.models import Scripted
from agentkit.models.embedding import ENGLISH, MULTILINGUAL, Embedder
from agentkit.tools import local_search, skills
from tests.conftest import USERS_OWN_HOME
from tests.helpers import need

RULE = "狗的票价是三克朗，上船以后必须一直牵着绳子。"
SKILL = f"---\nname: 狗\ndescription: >\n  For a\n  dog.\n---\n\n{RULE}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_skill_as_it_may_be_saved(tmp_path, encoding):
    (tmp_path / "dogs").mkdir()
    (tmp_path / "dogs" / "SKILL.md").write_bytes(SKILL.replace("\n", "\r\n").encode(encoding))
    load_skill = skills(tmp_path)
    assert load_skill.description.endswith("狗: For a dog.") and "票价" not in str(load_skill.spec)
    assert load_skill("狗") == RULE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Just words", "must begin with ---"),
        ("---\nname: a\n---\nWords", "description"),
        ("---\ndescription: a: b: c\n---\nWords", "not YAML"),
        ("---\ndescription: a\n---\n", "has no instructions"),
    ],
)
def test_a_faulty_skill_is_named(text, cause):
    Path("SKILL.md").write_text(text, "utf-8")
    with pytest.raises(FileError, match=cause):
        skills(".")


def write_skill(folder, text, name="SKILL.md"):
    Path("skills", folder).mkdir(parents=True, exist_ok=True)
    Path("skills", folder, name).write_text(text, "utf-8")


def test_a_long_skill_reaches_the_model_whole():
    instructions = "Check the ticket.\n" * 2000 + "The last rule."
    write_skill("long", f"---\nname: long\ndescription: Long.\n---\n{instructions}")
    model = Scripted([Call("load_skill", {"name": "long"}), "Done."])
    run = Run("function_calling", "Go", [skills("skills")], model).finish()
    assert model.requests[-1].messages[-1]["content"] == instructions
    assert "The last rule." in run.events[1]._repr_html_()


def test_a_faulty_skill_does_not_keep_the_others_from_loading(caplog):
    write_skill("travel/dogs", SKILL)
    write_skill("broken", "Just words")
    write_skill("unfinished", "A draft", "notes.md")
    assert skills("skills")("狗") == RULE
    assert sorted("broken" in message for message in caplog.messages) == [False, True]
    assert "unfinished has no SKILL.md" in caplog.text


def test_a_skills_other_files_can_be_read_but_nothing_outside_it():
    write_skill("dogs", SKILL)
    write_skill("dogs/references", "Guide dogs travel free.", "fares.md")
    Path("skills/secret.txt").write_text("secret", "utf-8")
    load_skill = skills("skills")
    assert "references/fares.md" in load_skill("狗")
    assert load_skill("狗", "references/fares.md") == "Guide dogs travel free."
    with pytest.raises(ToolError):
        load_skill("狗", "../secret.txt")


def test_an_embedding_model_is_not_downloaded_unasked():
    with pytest.raises(ModelError, match="91 MB") as refusal:
        local_search(None, Embedder())
    assert refusal.value.stop_reason == "needs_download"


def downloaded_embedder(name):
    folder = USERS_OWN_HOME / "embedders" / name.replace("/", "--")
    need((folder / "model.safetensors").exists(), f"{name} has not been downloaded")
    return Embedder(str(folder))


@pytest.mark.slow
def test_the_lessons_vectors_are_those_of_the_real_model(monkeypatch):
    monkeypatch.chdir(NOTEBOOKS)  # the recorded vectors lie beside the lessons
    embed = downloaded_embedder(ENGLISH)
    # These are the first numbers of the sentence-transformers library's vector for this sentence.
    assert embed(["This is an example sentence"])[0, :3] == pytest.approx(
        [0.0677, 0.0635, 0.0487], abs=3e-4
    )
    assert embed(["puppy"]) == pytest.approx(recorded_vectors(["puppy"]), abs=1e-4)
    assert embed(["", "word " * 5000]).shape == (2, 384)


@pytest.mark.slow
def test_meaning_finds_in_chinese_what_keywords_miss():
    Path("notes").mkdir()
    for name, text in {"甲": "本店欢迎猫和狗入住。", "乙": "早餐七点开始供应。"}.items():
        Path("notes", f"{name}.txt").write_text(text, "utf-8")
    assert "No results" in local_search("notes")("能带宠物吗")
    assert "猫和狗" in local_search("notes", downloaded_embedder(MULTILINGUAL))("能带宠物吗", 1)


@pytest.mark.slow
def test_the_end_of_a_long_chinese_passage_can_be_found():
    opening = "会议在上午九点开始，主任先介绍了本学期的课程安排和考试时间。" * 18
    Path("notes").mkdir()
    for name, ending in {"a": "食堂周五供应饺子。", "b": "宿舍里不许养猫和狗。"}.items():
        Path("notes", f"{name}.txt").write_text(opening + ending, "utf-8")
    search = local_search("notes", downloaded_embedder(MULTILINGUAL))
    assert "a.txt" in search("午饭吃什么", 1) and "b.txt" in search("能带宠物吗", 1)
