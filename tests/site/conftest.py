import pytest

from tests.helpers import no_keys_remembered


@pytest.fixture(scope="package", autouse=True)
def only_this_packages_keys():
    with no_keys_remembered():
        yield
