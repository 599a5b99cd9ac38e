"""The tools that come with the kit.

Their docstrings are read by small models, so they are short. They are also part of every
recorded request: after changing one, record again.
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
