"""The set phrases of a Thought. The model completes each sentence in its own words.

Left free, a small model repeats its last Thought word for word. Made to say what it has just
learned and what the task asks for, it notices whether the two are the same.
"""

import re
from dataclasses import dataclass, replace

from agentkit.core import Message
from agentkit.models.local.transcript import latest_task, work_done
from agentkit.parsing import Step


@dataclass(frozen=True)
class Wording:
    openings: tuple[str, ...]  # one for each sentence before the decision
    need: str  # leads to a call
    done: str  # leads to the answer
    may_finish: bool = True

    def thought(self, *endings: str, need: str = "") -> str:
        """A Thought in these words, which leads to the answer if nothing is needed."""
        pairs = zip(self.openings, endings, strict=True)
        sentences = [f"{opening} {ending}." for opening, ending in pairs]
        return " ".join([*sentences, f"{self.need} {need}." if need else self.done])


AT_START = Wording(("The task asks for",), "First I need", "No tool is needed.")
AFTER_RESULT = Wording(
    ("Now I know that", "The task asks for"), "Next I need", "That answers the task."
)
# Without "both", the second of two look-ups pushes the first out of its mind.
AFTER_PAIR = Wording(("Now I know both that",), "Next I need", "That answers the task.")
AFTER_FAILURE = Wording(("That did not work, because",), "Next I need", "I have to say so.")


def wording_after(messages: list[Message]) -> Wording:
    """The phrases that suit what has just happened."""
    work = work_done(messages)
    if not work:
        return AT_START
    if work[-1][1].startswith(("Error", "A person rejected")):
        return AFTER_FAILURE
    steps = [step for step, _ in work[-2:]]
    if _are_a_pair(steps, latest_task(messages)):
        return AFTER_PAIR
    first_thought = work[0][0].thought
    is_halfway = len(work) == 1 and _sought_only_a_link(first_thought)
    return replace(_holding_to_goal(first_thought), may_finish=not is_halfway)


def _holding_to_goal(first_thought: str) -> Wording:
    """It would bend the goal to fit the latest result, so it must repeat its own first words."""
    goal = re.match(r"(The task asks for .+?\.) First I need", first_thought)
    if not goal:
        return AFTER_RESULT
    need, done = f"{goal[1]} {AFTER_RESULT.need}", f"{goal[1]} {AFTER_RESULT.done}"
    return Wording(AFTER_RESULT.openings[:1], need, done)


def _are_a_pair(steps: list[Step], task: str) -> bool:
    """Two uses of one tool, on different names that the task gives: neither led to the other."""
    if len(steps) < 2 or steps[0].tool != steps[1].tool:
        return False
    first, second = (set(re.findall(r"[A-Z]\w+", str(step.args))) for step in steps)
    return bool(second - first) and all(name.lower() in task.lower() for name in second)


def _sought_only_a_link(first_thought: str) -> bool:
    """As in "The task asks for the age of the owner. First I need to find the owner."

    By its own account there is a second step, yet it would give the owner as the answer.
    """
    plan = re.search(r"(\w+) of the ([a-z]+).*First I need (.+)", first_thought)
    if not plan:
        return False
    wanted, link, need = plan.groups()
    return wanted not in need and link.removesuffix("er") in need  # "owner", or "who owns"
