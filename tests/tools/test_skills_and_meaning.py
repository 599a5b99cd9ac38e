from pathlib import Path

import pytest

from agentkit.core import ModelError
from agentkit.host.textfiles import FileError
from agentkit.lessons import recorded_vectors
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
        ("---\ndescription: a\n---\n", "characters of instructions"),
    ],
)
def test_a_faulty_skill_is_named(text, cause):
    Path("SKILL.md").write_text(text, "utf-8")
    with pytest.raises(FileError, match=cause):
        skills(".")


def test_an_embedding_model_is_not_downloaded_unasked():
    with pytest.raises(ModelError, match="91 MB") as refusal:
        local_search(None, Embedder())
    assert refusal.value.stop_reason == "needs_download"


def real(name):
    folder = USERS_OWN_HOME / "embedders" / name.replace("/", "--")
    need((folder / "model.safetensors").exists(), f"{name} has not been downloaded")
    return Embedder(str(folder))


@pytest.mark.slow
def test_the_vectors_are_the_models_own_and_the_lessons_are_those():
    embed = real(ENGLISH)
    # What the sentence-transformers library gives for this sentence begins so.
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
    assert "猫和狗" in local_search("notes", real(MULTILINGUAL))("能带宠物吗", 1)
