import pytest

from agentkit.host import keys
from agentkit.host.keys import hide_keys, remember_secrets_in


@pytest.fixture(autouse=True)
def no_keys_known(monkeypatch):
    monkeypatch.setattr(keys, "_keys", set())


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("ANTHROPIC_API_KEY", "sk-ant-0123456789", "sk-ant-0123456789"),
        ("GITHUB_PAT", "ghp_0123456789", "ghp_0123456789"),
        ("AWS_SECRET_ACCESS_KEY", "wJal/rXUt+0123", "wJal/rXUt+0123"),
        ("Authorization", "Bearer abcdef0123456789xyz", "abcdef0123456789xyz"),
        ("DATABASE_URL", "postgresql://mia:hunter-2024@db/shop", "hunter-2024"),
    ],
)
def test_any_services_key_is_hidden(name, value, secret):
    remember_secrets_in({name: value})
    assert hide_keys(f"Use {secret}.") == "Use [key hidden]."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KEYBOARD_LAYOUT", "us-international"),
        ("TOKENIZERS_PARALLELISM", "not-set-1"),
        ("MAX_TOKENS", "10000000"),
        ("DB_PASSWORD", "password"),
        ("SSH_AUTH_SOCK", "/run/agent.1234"),
    ],
)
def test_ordinary_text_is_not_hidden(name, value):
    remember_secrets_in({name: value})
    assert hide_keys(value) == value
