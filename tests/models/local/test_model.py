import shutil
from pathlib import Path

import pytest

from agentkit.core import Ask, ModelError, Reply
from agentkit.core.phrase import message_of
from agentkit.models import Auto
from agentkit.models.local.model import Local
from agentkit.models.local.names import SMALL_MODEL
from agentkit.settings import Settings
from agentkit.tools import calculator

YES_OR_NO = {"enum": ["yes", "no"]}


@pytest.fixture(autouse=True)
def own_home(model_home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AGENTKIT_HOME", str(model_home))
    monkeypatch.delenv("AGENTKIT_LOCAL_MODEL", raising=False)


@pytest.fixture
def tiny_model(tiny_gguf: Path, shared_home: Path, monkeypatch: pytest.MonkeyPatch) -> Local:
    monkeypatch.setenv("AGENTKIT_HOME", str(shared_home))
    return Local(str(tiny_gguf))


def ask(model: Local, request: Ask) -> Reply:
    return model(request, lambda _: None)


def test_nothing_is_downloaded_without_consent(model_home: Path) -> None:
    with pytest.raises(ModelError, match=r"not on this computer yet \(about 1\.9 GB"):
        ask(Local(), Ask("Hello"))
    assert not (model_home / "models").exists()


@pytest.mark.parametrize("make_model", [Local, lambda: Auto(Settings())], ids=["local", "auto"])
def test_the_parts_of_the_request_for_consent_are_values(make_model) -> None:
    with pytest.raises(ModelError) as failure:
        ask(make_model(), Ask("Hello"))
    values = message_of(failure.value).values
    assert (values["model"], values["warning"]) == ("SmolLM3-3B", "")
    assert "1.9 GB" in values["size"]


def test_the_language_warning_comes_before_the_download() -> None:
    with pytest.raises(ModelError, match="English only"):
        ask(Local(SMALL_MODEL), Ask("你好"))


def test_an_english_model_warns_once_about_chinese(tiny_gguf: Path, tmp_path: Path) -> None:
    model = Local(str(shutil.copy(tiny_gguf, tmp_path / "SmolLM2-tiny.gguf")))
    replies = [ask(model, Ask(text, schema=YES_OR_NO)) for text in ("Hello", "你好", "你好")]
    assert ["English only" in reply.warning for reply in replies] == [False, True, False]


def test_another_model_answers_to_a_schema_without_a_warning(
    tiny_model: Local, tiny_gguf: Path
) -> None:
    reply = ask(tiny_model, Ask("你好", schema=YES_OR_NO))
    assert reply.text in ('"yes"', '"no"')
    assert (reply.warning, reply.model) == ("", tiny_gguf.stem)


def test_any_model_is_sent_the_messages_and_the_tools_as_they_are(tiny_model: Local) -> None:
    request = Ask("Add 1 and 2.", tools=[calculator], options={"max_tokens": 5})
    sent = ask(tiny_model, request).sent
    assert sent["messages"] == request.messages
    assert [tool["function"] for tool in sent["tools"]] == [calculator.spec]


def test_no_call_is_lost_when_they_follow_one_another_quickly(tiny_model: Local) -> None:
    replies = {ask(tiny_model, Ask("Hi", schema=YES_OR_NO)).text for _ in range(150)}
    assert replies <= {'"yes"', '"no"'}
