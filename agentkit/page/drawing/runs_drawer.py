"""The Runs drawer, which lists the runs of an opened file with their outcomes and labels."""

from agentkit.host.language import gettext, translate
from agentkit.logs import Label, LoggedRun
from agentkit.page.drawing import label_drawer, menus
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.opened import RUNS_PER_PAGE
from agentkit.page.state.visit import Visit
from agentkit.views.markup import escape, muted, shorten

MAX_TASK_CHARS = 90


def add(screen: Screen) -> None:
    for action in (show_run, filter_by_outcome, filter_by_label, turn_to_page):
        screen.allow(action)
    screen.html("run-filters", _filters)
    screen.html("run-list", _list)


def show_run(visit: Visit, key: str) -> None:
    visit.show_logged_run(visit.browsing.file.run_with(key))


def filter_by_outcome(visit: Visit, passed: bool | None) -> None:
    visit.browsing.passed = passed
    visit.browsing.page = 0


def filter_by_label(visit: Visit, label: str | None) -> None:
    visit.browsing.label = label
    visit.browsing.page = 0


def turn_to_page(visit: Visit, page: int) -> None:
    visit.browsing.page = max(page, 0)


def outcome(run: LoggedRun) -> str:
    text = escape(translate(run.outcome))
    if run.passed is None:
        return text
    if run.passed:
        return f'<span class="ak-passed">{gettext("✓ passed")}</span> ({text})'
    return f'<span class="ak-failed">{gettext("✗ failed")}</span> ({text})'


def _filters(visit: Visit) -> str:
    """Draw two rows of buttons. A run is listed if it fits the choice in both."""
    browsing, runs = visit.browsing, visit.browsing.file.runs
    outcomes = menus.button(
        filter_by_outcome,
        [None],
        menus.with_count(gettext("All"), len(runs)),
        browsing.passed is None,
    )
    for passed, name in ((False, gettext("Failed")), (True, gettext("Passed"))):
        if count := sum(run.passed is passed for run in runs):
            html = menus.with_count(name, count)
            outcomes += menus.button(filter_by_outcome, [passed], html, browsing.passed is passed)

    counts = browsing.label_counts()
    choices = [("", gettext("Not labelled"), len(runs) - counts.total())]
    choices += [(label, label, count) for label, count in counts.most_common()]
    if browsing.label and browsing.label not in counts:  # its last run has been given another label
        choices.append((browsing.label, browsing.label, 0))
    labels = ""
    for label, name, count in choices:
        is_chosen = browsing.label == label  # then a press turns the filter off
        values: list[object] = [None if is_chosen else label]
        labels += menus.button(filter_by_label, values, menus.with_count(name, count), is_chosen)
    return f'<div class="ak-chips">{outcomes}</div><div class="ak-chips">{labels}</div>'


def _list(visit: Visit) -> str:
    browsing = visit.browsing
    listed, labels = browsing.listed(), browsing.labels()
    if not listed:
        return muted(gettext("No run fits these filters."))
    pages = [
        listed[start : start + RUNS_PER_PAGE] for start in range(0, len(listed), RUNS_PER_PAGE)
    ]
    page = min(browsing.page, len(pages) - 1)
    rows = [_row(run, labels.get(run, Label()), run is browsing.current) for run in pages[page]]
    if page > 0:
        rows.insert(0, menus.button(turn_to_page, [page - 1], gettext("Show earlier runs")))
    if page < len(pages) - 1:
        rows.append(menus.button(turn_to_page, [page + 1], gettext("Show later runs")))
    return "".join(rows)


def _row(run: LoggedRun, label: Label, is_current: bool) -> str:
    name = f"<b>{run.number}.</b> {escape(translate(run.name))}"
    heading = " · ".join(filter(None, [name, outcome(run), label_drawer.summary(label)]))
    task = escape(shorten(run.task, MAX_TASK_CHARS))
    return menus.button(show_run, [run.key], f"{heading}<small>{task}</small>", is_current)
