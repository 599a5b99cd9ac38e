"""Recognise a folder that holds a built site, which is never handed out as part of a course."""

from pathlib import Path

MANIFEST = ".agentkit-site.json"  # each file that the build wrote, with its hash
WORKSPACE = ".agentkit-building"


def is_site(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() or (folder / WORKSPACE).is_dir()
