"""Settings that both the tests and the notebooks need."""

import os


def pytest_addoption(parser):
    about = "a folder whose wire/ holds real providers' response bodies"
    parser.addoption("--data", help=about)


def pytest_configure(config):
    # The notebooks must not notice keys. If one did, it would meet a closed port and fail.
    os.environ |= {
        "AGENTKIT_LANGUAGE": "en",  # the developer's system may be Chinese
        "OPENAI_API_KEY": "dummy-openai-key",
        "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
        "DEEPSEEK_API_KEY": "dummy-deepseek-key",
        "SERPAPI_API_KEY": "dummy-serpapi-key",
    }
