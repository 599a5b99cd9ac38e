from tests.page.conftest import start  # noqa: F401
