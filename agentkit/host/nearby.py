"""Find the files that lie beside a notebook or a script, such as its course's recordings."""

import sys
from pathlib import Path
from typing import Any


def ipython_shell() -> Any:
    """Return the shell that runs this notebook, or None in an ordinary program."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def nearby_folders() -> list[Path]:
    """Return the folders to look in, the nearest first.

    A notebook's own folder comes before the working folder, so that `%cd` loses nothing. The
    parent of each is included, because translated lessons lie in a subfolder of their course.
    """
    folders = [Path.cwd()]
    if shell := ipython_shell():
        folders.insert(0, Path(shell.starting_dir))
    return [place for folder in folders for place in (folder, folder.parent)]
