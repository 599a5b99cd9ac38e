import os
import shutil
from pathlib import Path

import pytest

from tests.helpers import need


@pytest.fixture
def node():
    """Give the command that runs one of the programs here, beside the installed packages."""
    need(folder := os.environ.get("JAVASCRIPT_PACKAGES"), "JAVASCRIPT_PACKAGES is not set")
    Path("node_modules").symlink_to(Path(folder, "node_modules"), target_is_directory=True)
    return lambda name: ["node", shutil.copy(Path(__file__).with_name(name), Path.cwd())]
