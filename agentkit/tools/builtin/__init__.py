"""The tools that come with agentkit.

- `calculator` is in `arithmetic/`, `current_time` in `clock.py`, `read_file` in `files.py`, and
  `python` in `coding.py`.
- `search` is in `searching.py`. It asks `web.py`, or looks through `documents.py`'s passages by
  keywords (`index.py`) or by meaning (`meaning.py`). `formats/` reads each type of file.
- `remember` and `recall` are in `memory.py`.
- `inbox`, `library`, `payments`, `project` and `shop` are invented worlds for the lessons.

Small models read the tools' docstrings, so those are short. The docstrings, results and error
messages are all part of recorded requests, so changing one means recording again.
"""

from agentkit.tools.builtin.arithmetic import calculator
from agentkit.tools.builtin.clock import current_time, fixed_clock
from agentkit.tools.builtin.coding import python
from agentkit.tools.builtin.files import file_reader, read_file
from agentkit.tools.builtin.searching import local_search, search, web_search

__all__ = [
    "calculator",
    "current_time",
    "file_reader",
    "fixed_clock",
    "local_search",
    "python",
    "read_file",
    "search",
    "web_search",
]
