"""Open other people's runs: saved runs, and logs of OpenAI or Anthropic chat messages.

json_files.py   the JSON values in a file or a folder
reading.py      which of those values are runs; begin here
messages.py     one conversation's messages, checked and put in one form
events.py       those messages as the events of a run
logged_run.py   one run of a file, with its name and its outcome
opened_run.py   a Run that can be viewed, and runs nothing
labels.py       the labels that a person gives to runs
"""

from agentkit.logs.labels import Label, Labels
from agentkit.logs.logged_run import LoggedRun
from agentkit.logs.reading import read_logs

__all__ = ["Label", "Labels", "LoggedRun", "read_logs"]
