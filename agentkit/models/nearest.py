"""Find the recorded request that is most like a new one, and say how the two differ."""

import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from functools import lru_cache

from agentkit.core import Ask, Phrase
from agentkit.core.messages import text_in
from agentkit.host.keys import hide_keys
from agentkit.models.differences import changed_span, difference_between

NEW_QUESTION = Phrase("The question is a new one.")
OTHER_PROMPTS = Phrase("Its task was recorded only with other prompts, such as another pattern's.")
MIN_LIKENESS = 0.6  # a text that is less like the recorded one is new, and not an edited one
MIN_QUOTED_TASK = 12  # characters; a shorter task occurs inside other prompts by accident
_WORD = re.compile(r"[a-z0-9]+|\w")  # each Chinese character counts as a word

# A run sets this. The request alone does not show whether its task or a tool's result has changed.
current_task = ContextVar("current_task", default="")


def explain_miss(request: Ask, recorded: Sequence[Ask]) -> Phrase:
    """Say why a request has no recording. It is never compared with an unrelated one."""
    if not recorded:
        return NEW_QUESTION
    question, task = _question(request), current_task.get()
    same_question = [old for old in recorded if _question(old) == question]
    nearest = _nearest(request, same_question or recorded)
    is_same_subject = has_task([nearest], task) or _is_edited(_question(nearest), question, task)
    if (same_question or is_same_subject) and not _is_another_prompt(nearest, request):
        return difference_from_nearest(request, [nearest])
    return OTHER_PROMPTS if same_question or has_task(recorded, task) else NEW_QUESTION


def has_task(requests: Iterable[Ask], task: str) -> bool:
    """Say whether any of these requests has the task in a user's message."""
    task = task.strip()
    texts = (text.strip() for request in requests for text in _user_texts(request))
    if len(task) < MIN_QUOTED_TASK:
        return task in texts
    return any(task in text for text in texts)


def difference_from_nearest(request: Ask, recorded: Sequence[Ask]) -> Phrase:
    request = without_keys(request)  # before it is quoted, since half a key cannot be recognised
    return Phrase(
        "It differs from the nearest recorded request.\n{difference}",
        difference=difference_between(_nearest(request, recorded), request),
    )


def without_keys(request: Ask) -> Ask:
    """Return the request as a file holds it."""
    return Ask(**hide_keys(request.content()), purpose=request.purpose)


def _nearest(request: Ask, recorded: Sequence[Ask]) -> Ask:
    """Count the changed parts, which is quick. Then compare words, but only to break a tie."""
    counts = [_count_changed_parts(old, request) for old in recorded]
    fewest = min(counts)
    tied = [old for old, count in zip(recorded, counts, strict=True) if count == fewest]

    def likeness(old: Ask) -> float:
        _, removed, added = changed_span(old.messages, request.messages)
        return _likeness("\n".join(map(text_in, removed)), "\n".join(map(text_in, added)))

    return max(tied, key=likeness)


def _count_changed_parts(old: Ask, new: Ask) -> int:
    """Count the messages that differ, and add one if any setting does."""
    _, removed, added = changed_span(old.messages, new.messages)
    return max(len(removed), len(added)) + _settings_differ(old, new)


def _settings_differ(old: Ask, new: Ask) -> bool:
    return old.content() | {"messages": []} != new.content() | {"messages": []}


def _is_another_prompt(old: Ask, new: Ask) -> bool:
    """Say whether both the instructions and the settings differ, as they do between patterns."""
    old_prompt, new_prompt = ("".join(map(text_in, each.messages[:1])) for each in (old, new))
    return _settings_differ(old, new) and _likeness(old_prompt, new_prompt) < MIN_LIKENESS


def _user_texts(request: Ask) -> list[str]:
    return [text_in(message) for message in request.messages if message["role"] == "user"]


def _question(request: Ask) -> str:
    """Return the last thing that the user said. In ReAct, a tool's result has that role too."""
    texts = [text for text in _user_texts(request) if not text.startswith("Observation")]
    return texts[-1] if texts else ""


def _is_edited(old: str, new: str, task: str) -> bool:
    """Say whether a question is the old one with a few changes. It may be inside a long prompt."""
    if task and task in new:
        return any(_likeness(text, task) >= MIN_LIKENESS for text in [old, *old.splitlines()])
    return _likeness(old, new) >= MIN_LIKENESS


def _likeness(old: str, new: str) -> float:
    """Return the share of their words that two texts have in common, from 0 to 1."""
    old_words, new_words = _words_in(old), _words_in(new)
    total = len(old_words) + len(new_words)
    return 2 * len(old_words & new_words) / total if total else 1.0


@lru_cache(maxsize=8)  # the new request may be long, and it is compared with many others
def _words_in(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
