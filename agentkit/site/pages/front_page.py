"""The front page: a recorded run to step through, and the list of lessons."""

from agentkit.host.language import current_language, gettext
from agentkit.patterns.parts import tasks
from agentkit.run import Run
from agentkit.run.display import as_branch
from agentkit.run.examples import find_example
from agentkit.site.pages.contents import Contents
from agentkit.site.pages.layout import TEMPLATES, other_language, render
from agentkit.site.paths import FRONT_PAGES
from agentkit.views.offline import Branch, Fork, player_html, player_script

_PANES = ("code", "pictures")
_TASKS = {"en": tasks.FERRY, "zh": tasks.FERRY_IN_CHINESE}


def front_page(contents: Contents) -> str:
    language_script = (TEMPLATES / "language.js").read_text("utf-8")
    return render(
        "front.html",
        FRONT_PAGES[current_language()],
        FRONT_PAGES[other_language()],
        contents.reading_order[0].file.parent,
        scripts=[language_script, player_script()],
        language_script=language_script,
        player=_player(),
        player_script=player_script(),
        contents=contents,
        words=_words(),
    )


def _player() -> str:
    """Play the recorded example and its fork, and draw both for the offline player."""
    example = find_example("react", _TASKS[current_language()])
    assert example
    run = example.start().finish()
    search_result = example.fork_point(run)
    assert search_result
    fork = run.fork(search_result.seq, example.what_if).finish()
    question = gettext("What if the search had said 25 crowns?")
    return player_html(_branch(run), Fork(_branch(fork), search_result.seq, question))


def _branch(run: Run) -> Branch:
    """Draw a run with only the panes that the front page shows, to keep that page small."""
    trace, frames = as_branch(run)
    return Branch(trace, [{pane: frame[pane] for pane in _PANES} for frame in frames])


def _words() -> dict[str, str]:
    return {
        "title": gettext("Learn how LLM agents work, one step at a time"),
        "invitation": gettext(
            "Press Step to follow a real model's recorded run, and the code that drives it."
        ),
        "lessons": gettext("Lessons"),
        "about_title": gettext("What is agentkit?"),
        "about": gettext(
            "An agent is a loop in which a language model chooses an action, and a program "
            "carries it out. agentkit is a Python kit in which each kind of agent is one short "
            "function. You can pause it, read what the model was sent, and change what happened."
        ),
        "running_title": gettext("Nothing to install"),
        "running": gettext(
            "Read opens a lesson as an ordinary page. Run opens it as a notebook, with Python "
            "running in your browser. You need no API key for the recorded runs."
        ),
        "work_title": gettext("Download your work"),
        "work": gettext(
            "Your work is kept in this browser only, and is lost if the browser's data is "
            "cleared. Download each notebook that you want to keep or hand in."
        ),
        "read": gettext("Read"),
        "run": gettext("Run"),
        "needs_installing": gettext("Runs only on an installed copy"),
    }
