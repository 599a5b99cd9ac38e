"""A name for each run in the list. Runs that would have the same name also say how they differ."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from os.path import commonprefix

from agentkit.host.language import gettext
from agentkit.player.run_list import ListedRun
from agentkit.run import Run
from agentkit.run.examples import catalogue
from agentkit.views.bylines import reply_author
from agentkit.views.labels import status_name, translate_label
from agentkit.views.markup import shorten

MAX_DETAIL_CHARS = 40
MAX_TOOLS_NAMED = 3
CONTEXT_CHARS = 8  # shown before the place at which two long texts begin to differ

Feature = Callable[[Run, Sequence[Run]], str]  # describes a run, given the runs that it resembles


def names_of(runs: Sequence[ListedRun]) -> dict[ListedRun, str]:
    origins = {listed: _origin(listed) for listed in runs}
    details = {listed: _brief(listed.detail or listed.run.task) for listed in runs}
    differences: dict[ListedRun, list[str]] = {listed: [] for listed in runs}
    for feature in FEATURES:
        groups = defaultdict(list)
        for listed in runs:
            groups[origins[listed], details[listed], *differences[listed]].append(listed)
        for alike in groups.values():
            for listed, text in _described_if_different(alike, feature).items():
                differences[listed].append(text)

    names = {}
    for listed in runs:
        notes = "; ".join(filter(None, differences[listed]))
        origin = f"{origins[listed]} ({notes})" if notes else origins[listed]
        names[listed] = f"{listed.number + 1}. {origin}: {details[listed]}"
    return names


def _origin(listed: ListedRun) -> str:
    name = translate_label(listed.name)
    if listed.seq:
        return gettext("{name} at event {seq}", name=name, seq=listed.seq)
    return name


def _described_if_different(alike: list[ListedRun], feature: Feature) -> dict[ListedRun, str]:
    if len(alike) == 1:
        return {}
    runs = [listed.run for listed in alike]
    texts = {listed: feature(listed.run, runs) for listed in alike}
    return texts if len(set(texts.values())) > 1 else {}


def _brief(text: str) -> str:
    return shorten(" ".join(text[: 5 * MAX_DETAIL_CHARS].split()), MAX_DETAIL_CHARS)


def _from_first_difference(text: str, texts: Sequence[str]) -> str:
    """Shorten a text, and leave out a long beginning that all the texts share."""
    shared = len(commonprefix(texts))  # noqa: RUF071 (these are not paths)
    if shared < MAX_DETAIL_CHARS // 2:
        return _brief(text)
    return "…" + _brief(text[shared - CONTEXT_CHARS :])


# The ways in which two runs can differ


def _pattern(run: Run, alike: Sequence[Run]) -> str:
    name = run.recipe.pattern_name
    about = catalogue().get(name)
    return translate_label(about.title) if about and about.title else name.removeprefix("custom:")


def _task(run: Run, alike: Sequence[Run]) -> str:
    return _from_first_difference(run.task, [other.task for other in alike])


def _options(run: Run, alike: Sequence[Run]) -> str:
    described = []
    for name, value in run.recipe.options.items():
        values = [str(other.recipe.options.get(name, "")) for other in alike]
        if isinstance(value, int | float | str) and len(set(values)) > 1:
            described.append(f"{name}={_from_first_difference(str(value), values)}")
    return ", ".join(described)


def _tools(run: Run, alike: Sequence[Run]) -> str:
    """Name the tools that this run has and that some of the others lack."""
    shared = set.intersection(*({tool.name for tool in other.recipe.tools} for other in alike))
    own = [tool.name for tool in run.recipe.tools if tool.name not in shared]
    if len(own) > MAX_TOOLS_NAMED:
        own = [*own[:MAX_TOOLS_NAMED], f"+{len(own) - MAX_TOOLS_NAMED}"]
    return gettext("with {tools}", tools=", ".join(own)) if own else ""


def _earlier_answer(run: Run, alike: Sequence[Run]) -> str:
    def answer_before(run: Run) -> str:
        history = run.recipe.history
        return str(history[-1].get("content")) if history else ""

    text = _from_first_difference(answer_before(run), [answer_before(other) for other in alike])
    return gettext("after “{answer}”", answer=text) if text else ""


def _authors(run: Run, alike: Sequence[Run]) -> str:
    return ", ".join(dict.fromkeys(map(reply_author, run.log.replies)))


def _decisions(run: Run, alike: Sequence[Run]) -> str:
    edited = {event.id for event in run.log.of_kind("observation") if "edited_args" in event.fields}
    verdicts = []
    for decision in run.log.of_kind("decision"):
        if not decision.approved:
            verdicts.append(gettext("rejected"))
        else:
            verdicts.append(gettext("edited") if decision.id in edited else gettext("approved"))
    return ", ".join(verdicts)


def _outcome(run: Run, alike: Sequence[Run]) -> str:
    if run.answer is None:
        return status_name(run.status)
    answers = [other.answer for other in alike if other.answer is not None]
    return f"→ {_from_first_difference(run.answer, answers if len(answers) > 1 else [])}"


def _length(run: Run, alike: Sequence[Run]) -> str:
    return gettext("Events: {count}", count=len(run.log.events))


# What the user chose comes first, and what came of it comes last.
FEATURES: list[Feature] = [
    _pattern,
    _task,
    _options,
    _tools,
    _earlier_answer,
    _authors,
    _decisions,
    _outcome,
    _length,
]
