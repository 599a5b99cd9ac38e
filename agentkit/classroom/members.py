"""The people in a class. What they have done and chosen belongs to them, and not to a tab."""

import math
import time
from dataclasses import dataclass, field

from agentkit.classroom.model_queue import QueuedModel
from agentkit.player.workspace import Workspace

NOTEBOOK_SECONDS = 300  # after a notebook's call, its student counts as present for this long


@dataclass(frozen=True)
class Choices:
    """What a person has chosen and typed on the page. It never holds an endpoint or a key."""

    language: str = ""
    pattern: str = ""
    task: str | None = None  # None while the Task box only shows the task of the present run
    model: str = "auto"
    tools: list[str] | None = None
    settings: dict[str, str] = field(default_factory=dict)  # the text of each box in Settings


@dataclass(eq=False, kw_only=True)
class Member:
    """The teacher or a student."""

    workspace: Workspace = field(default_factory=Workspace, repr=False)
    choices: Choices | None = None  # as they were after the latest press, in whichever tab
    is_alone: bool = False  # working on a run of their own, and not following the teacher
    is_stuck: bool = False  # they have pressed "I am stuck"
    save_problem: str = ""  # why the latest save of their work failed
    restore_problem: str = ""  # what could not be read after a restart, until their next press


@dataclass(eq=False)
class Student(Member):
    model: QueuedModel = field(repr=False)  # the live model of this student's runs
    number: int = 0  # from 1, in the order of joining; it is never given to anybody else
    name: str = ""
    last_notebook_call: float = -math.inf  # by the monotonic clock

    @property
    def is_in_a_notebook(self) -> bool:
        return time.monotonic() - self.last_notebook_call < NOTEBOOK_SECONDS
