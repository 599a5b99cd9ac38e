"""Everything that marking writes and keeps.

The records in the gradebook's folder are the truth. The sheets, the gradebook and the pages are
written from them, after whatever the teacher has typed into a sheet has been added to them.

To read this package, begin with `stored.py` and `marks.py`, and then read `updating.py`.
"""

from agentkit.marking.gradebook.book import open_lesson
from agentkit.marking.gradebook.finding import default_gradebook, refuse_another_class
from agentkit.marking.gradebook.folder import check_writable, result_paths

__all__ = [
    "check_writable",
    "default_gradebook",
    "open_lesson",
    "refuse_another_class",
    "result_paths",
]
