"""Read a student's name from the path that a learning platform gave to their file."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from agentkit.marking.hand_ins.file_names import person_in

# Mia Chen_1234_assignsubmission_file/work.ipynb, or the same with "_" in place of "/"
_MOODLE = re.compile(r"(?:^|/)([^/]+?)_(\d+)_assignsubmission_")
# 1234-567 - Mia Chen - Oct 10, 2026 1022 AM/work.ipynb, or the same with " - " in place of "/"
_BRIGHTSPACE = re.compile(r"(?:^|/)(\d+)-\d+ - ([^/]+?) - [^/]*\d{4}")
# Submitted files/Mia Chen/Lesson 4/Version 1/work.ipynb
_TEAMS = re.compile(r"(?:^|/)(?:Submitted|Working) files/([^/]+)")
# Lesson 4_mchen_attempt_2026-10-10-10-22-00_work.ipynb
_BLACKBOARD = re.compile(r"(?:^|/)([^/]+?)_(?:attempt|尝试)_\d{4}(?:-\d\d){5}")
# chenmia_LATE_1234_56789_work-1.ipynb, or chenmia_1234_text.html
_CANVAS = re.compile(
    r"(?:^|/)([^/\sA-Z]+?)(?:_LATE|_late)?_(\d+)_(?:\d{3,}_|text\.html|link\.html)"
)


class Account(NamedTuple):
    student: str  # the same in every assignment
    number: str = ""  # tells apart two students of one name, but only in this assignment


def accounts_in(paths: Sequence[str], folder: str) -> dict[str, Account]:
    """Return the account of each path in a platform's form. The paths are relative to `folder`."""
    accounts = _on_canvas(paths) | _on_blackboard(paths)
    for path in paths:
        whole = f"{folder}/{path}"  # The teacher may be marking one student's folder.
        if match := _MOODLE.search(whole):
            accounts[path] = Account(match[1].strip(), match[2])
        elif match := _BRIGHTSPACE.search(whole):
            accounts[path] = Account(f"{match[2].strip()} ({match[1]})")
        elif match := _TEAMS.search(whole):
            accounts[path] = Account(match[1])
    return accounts


def is_platforms_index(path: str, paths: Sequence[str]) -> bool:
    """Say whether this is the table of contents that Brightspace adds to a download."""
    folder, _, name = path.rpartition("/")
    if name != "index.html" or _BRIGHTSPACE.search(folder):
        return False
    return any(_BRIGHTSPACE.search(other) for other in paths)


def _on_blackboard(paths: Sequence[str]) -> dict[str, Account]:
    words = {path: match[1].split("_") for path in paths if (match := _BLACKBOARD.search(path))}
    # Both the title and the user name may contain "_". The title is what all the names begin with.
    columns = zip(*(each[:-1] for each in words.values()), strict=False)
    title = list(takewhile(lambda column: len(set(column)) == 1, columns))
    return {path: Account("_".join(each[len(title) :])) for path, each in words.items()}


def _on_canvas(paths: Sequence[str]) -> dict[str, Account]:
    # People also put numbers in names, as in lesson_4_1001_mia or garden_2026_1001_mia.
    accounts = {
        path: Account(f"{match[1]} ({match[2]})")
        for path in paths
        if (match := _CANVAS.search(path)) and person_in(match[1])
    }
    notebooks = [path for path in accounts if path.endswith(".ipynb") and ".zip/" not in path]
    return {} if len(set(accounts.values())) == 1 and len(notebooks) > 1 else accounts
