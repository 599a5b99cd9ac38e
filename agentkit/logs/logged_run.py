"""One run of a file, with what the file says about it."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from agentkit.core import Json, Message, Phrase, join_phrases
from agentkit.host.keys import HIDDEN, hide_keys
from agentkit.logs.events import entries_for
from agentkit.logs.messages import text_of
from agentkit.logs.opened_run import OpenedRun
from agentkit.run import Run
from agentkit.storage.replies import digest
from agentkit.storage.saved_run import SavedRun

_KEY_FIELD = re.compile(r"(api[-_]?key|authorization)$", re.IGNORECASE)
_MAY_CHANGE = ("model", "budget", "prices")  # when a saved run goes on


@dataclass(eq=False)
class LoggedRun:
    """A saved run or a conversation. Its events are made only when `run` is first used."""

    content: SavedRun | list[Message] = field(repr=False)
    details: Json = field(repr=False)  # the record's other fields, such as tau-bench's `info`
    file: Path
    number: int = 1  # among the runs that were read together
    copy: int = field(default=1, repr=False)  # 2 for the second of two equal runs

    @cached_property
    def checksums(self) -> list[str]:
        """A checksum of the run up to each of its messages or log entries."""
        details = self.details
        if isinstance(self.content, SavedRun):
            parts = [entry.to_dict() for entry in self.content.entries]
            details = {name: value for name, value in details.items() if name not in _MAY_CHANGE}
        else:
            parts = self.content
        checksums = [digest(details)]
        for part in parts:
            checksums.append(digest([checksums[-1], part]))
        return checksums

    @property
    def key(self) -> str:
        """What identifies the run, wherever its file is and whatever else the file holds."""
        return f"{self.checksums[-1]}-{self.copy}"

    @cached_property
    def run(self) -> Run:
        if isinstance(self.content, SavedRun):
            return OpenedRun.of(self.content)
        details = _without_keys(self.details)
        model = str(details.get("model") or "")
        entries = entries_for(hide_keys(_without_keys(self.content)), model, self._ending, details)
        return OpenedRun.of(SavedRun("log", self.task, {}, [], [], "", {}, entries))

    @property
    def task(self) -> str:
        """The task of a saved run, or the user's first message."""
        if isinstance(self.content, SavedRun):
            return hide_keys(self.content.task)
        questions = (text_of(message) for message in self.content if message["role"] == "user")
        return hide_keys(next(questions, ""))

    @property
    def task_id(self) -> Any:
        return self.details.get("task_id")

    @property
    def trial(self) -> Any:
        return self.details.get("trial")

    @property
    def reward(self) -> float | None:
        try:
            reward = float(self.details["reward"])
        except (KeyError, TypeError, ValueError, OverflowError):
            return None
        return reward if math.isfinite(reward) else None

    @property
    def name(self) -> str:
        parts = [
            self.details.get("name") or self.details.get("id"),
            None if self.task_id is None else Phrase("task {id}", id=self.task_id),
            None if self.trial is None else Phrase("trial {number}", number=self.trial),
        ]
        names = [part if isinstance(part, str) else str(part) for part in parts if part]
        return hide_keys(join_phrases(names, ", ")) or self.file.name

    @property
    def passed(self) -> bool | None:
        """Whether the run succeeded. It is None if the file does not say."""
        if self.reward is None:
            # A run that finished gave an answer, but nothing says that the answer is right.
            return None if self._stop_reason in ("", "finished") else False
        if math.isclose(self.reward, 1, abs_tol=1e-6):  # this is tau-bench's rule
            return True
        return False if self.reward < 1 else None

    @property
    def outcome(self) -> str:
        """How the run ended, in a few words. It is empty if the file does not say."""
        if self.reward is not None:
            return Phrase("reward {reward}", reward=f"{self.reward:g}")
        if self._stop_reason == "finished":
            return Phrase("answered")
        if self._stop_reason:
            return Phrase("stopped: {reason}", reason=self._stop_reason)
        return Phrase("unfinished") if isinstance(self.content, SavedRun) else ""

    @property
    def _stop_reason(self) -> str:
        entries = self.content.entries if isinstance(self.content, SavedRun) else []
        if entries and entries[-1].kind in ("answer", "error"):
            return str(entries[-1].fields.get("stop_reason", ""))
        return ""

    @property
    def _ending(self) -> Phrase:
        if self.reward is None:
            return Phrase("The log ends here.")
        return Phrase("The log ends here, with a reward of {reward}.", reward=f"{self.reward:g}")

    def _repr_html_(self) -> str:
        return self.run._repr_html_()


def _without_keys(value: Any) -> Any:
    """Blank out API keys, which some programs log along with their requests."""
    if isinstance(value, list):
        return [_without_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: HIDDEN if _KEY_FIELD.search(name) else _without_keys(item)
        for name, item in value.items()
    }
