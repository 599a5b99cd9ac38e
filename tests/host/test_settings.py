from pathlib import Path

import pytest

from agentkit import Run
from agentkit.settings import Endpoint, Settings, SettingsError

OPENAI = "https://api.openai.com/v1"
DEEPSEEK = "https://api.deepseek.com/v1"
MINE = "http://127.0.0.1:1/v1"


@pytest.mark.parametrize(
    ("environment", "file", "expected"),
    [
        ("", "OPENAI_API_KEY=", None),
        ("DEEPSEEK_API_KEY=d", "", (DEEPSEEK, "d")),
        ("DEEPSEEK_API_KEY=d", "OPENAI_API_KEY=o", (OPENAI, "o")),
        ("OPENAI_API_KEY=e", "OPENAI_API_KEY=f", (OPENAI, "e")),
        (f"DEEPSEEK_API_KEY=d OPENAI_BASE_URL={DEEPSEEK}", "", (DEEPSEEK, "d")),
        (f"OPENAI_BASE_URL={MINE}", "OPENAI_API_KEY=f", (MINE, "f")),
        ("OPENAI_API_KEY=e", f"OPENAI_BASE_URL={OPENAI}", (OPENAI, "e")),
        # A key never follows an address that it was not set beside.
        ("OPENAI_API_KEY=e", f"OPENAI_BASE_URL={MINE}", (MINE, "")),
        (f"DEEPSEEK_API_KEY=d OPENAI_BASE_URL={MINE}", "", (MINE, "")),
        ("OPENAI_API_KEY=e", f"OPENAI_API_KEY=f OPENAI_BASE_URL={MINE}", (MINE, "f")),
        (f"OPENAI_BASE_URL={MINE}", f"OPENAI_API_KEY=f OPENAI_BASE_URL={OPENAI}", (MINE, "")),
    ],
)
def test_which_key_goes_where(monkeypatch, environment, file, expected):
    for pair in environment.split():
        monkeypatch.setenv(*pair.split("="))
    Path(".env").write_text(file.replace(" ", "\n"), "utf-8")
    endpoint = Settings().endpoint
    assert (endpoint and (endpoint.base_url, endpoint.api_key)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
@pytest.mark.parametrize(
    "line",
    [
        "OPENAI_MODEL=m-1",
        'export OPENAI_MODEL="m-1"',
        "OPENAI_MODEL = 'm-1'  # mine",
        "OPENAI_MODEL=“m-1”",
        "set OPENAI_MODEL=m-1",
        '$env:OPENAI_MODEL="m-1"',
        "OPENAI_MODEL＝m-1",
    ],
)
def test_env_files_as_they_are_really_saved(encoding, line):
    Path(".env").write_bytes(
        f"{line}\r\n# 这是我的设置\r\nOPENAI_BASE_URL={MINE}\r\n".encode(encoding)
    )
    assert Settings().endpoint == Endpoint(MINE, "m-1")


@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_a_windows_path_keeps_its_backslashes_and_spaces(quote):
    path = r"C:\Users\Li Na\new\tiny.gguf"
    Path(".env").write_text(f"AGENTKIT_LOCAL_MODEL={quote}{path}{quote}", "utf-8")
    assert Settings().get("AGENTKIT_LOCAL_MODEL") == path


def test_a_line_that_cannot_be_read_is_named_but_not_shown():
    Path(".env").write_text('# keys\n\nOPENAI_API_KEY="sk-unclosed-quote\n', "utf-8")
    with pytest.raises(SettingsError, match=r"Line 3 of .*\.env") as caught:
        Settings()
    assert "sk-unclosed" not in str(caught.value)


def test_the_file_is_found_from_a_subfolder_and_under_notepads_name(monkeypatch):
    Path(".env.txt").write_text("OPENAI_MODEL=found", "utf-8")
    Path("notebooks").mkdir()
    monkeypatch.chdir("notebooks")
    assert Settings().get("OPENAI_MODEL") == "found"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("AGENT_TEMPERATURE", "warm"),
        ("AGENT_TEMPERATURE", "nan"),
        ("AGENTKIT_MODEL", "gpt"),
        ("OPENAI_BASE_URL", "localhost:1234"),
        ("AGENTKIT_TOOL_CALLS", "yes"),
    ],
)
def test_a_wrong_setting_is_named(endpoint, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=name):
        Run("react", "task")
