"""Bring a class file of format 1 up to date. That format held the teacher's runs in the file."""

from pathlib import Path

from agentkit.classroom.member_files import Index, IndexedRun, Origin, run_path, write_index
from agentkit.core import Json
from agentkit.host.atomic import write_atomically

STUDENTS_RUN = "A student's run"  # the name that format 1 gave to a copy of one
UNKNOWN_STUDENT = -1


def move_runs_to_folder(state: Json, folder: Path) -> None:
    """Write the teacher's runs as files of their own, and tie the latest poll to its run."""
    if not state["runs"]:
        return
    numbers = {seat["name"]: seat["number"] for seat in state["seats"].values() if seat["name"]}
    index = Index(looking_at=state["seq"], is_blank=state["is_blank"], typed_tasks=state["typed"])
    for number, stored in enumerate(state["runs"]):
        indexed = IndexedRun(f"{number:08}", stored["name"], stored["seq"], stored["detail"])
        if indexed.name == STUDENTS_RUN:  # its detail may be the student's name
            indexed.origin = Origin(student=numbers.get(indexed.detail, UNKNOWN_STUDENT))
            indexed.detail = ""
        write_atomically(run_path(folder, indexed.key), stored["saved"])
        index.runs.append(indexed)
    index.in_view = [index.runs[number].key for number in state["in_view"]]
    write_index(folder, index)
    if state["is_asking"]:
        state["polls"][-1]["run"] = index.in_view[0]
