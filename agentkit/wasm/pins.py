"""The exact files that a build downloads. scripts/pins.py writes their list, pins.toml."""

import tomllib
from pathlib import Path

from agentkit.wasm.downloads import Pin

PINS_FILE = Path(__file__).with_name("pins.toml")


def pinned(group: str) -> list[Pin]:
    return [Pin(**entry) for entry in tomllib.loads(PINS_FILE.read_text("utf-8"))[group]]
