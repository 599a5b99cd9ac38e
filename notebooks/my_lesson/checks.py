"""The checks of lesson.ipynb. Each has the name of the function that the student writes."""

from agentkit import Call, Run
from agentkit.lessons.debugging import Failure, debugging
from agentkit.lessons.writing import exercise, expect, played, searches, text_of, vary
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.tools import local_search

SEARCH = local_search("documents")


@exercise
def gardener(work):
    # A student's notebook gets the first value. `agentkit mark` draws from the others too.
    plant, fact = vary(("beans", "70 days"), [("radishes", "25 days")])
    reply = vary("Not long.")
    run, requests = played(work, f"How long do {plant} need?", [reply], [SEARCH])
    expect(searches(run) == [run.task], "Search once, for the task.")
    expect(requests and fact in text_of(requests[0]), "Show the model what the search found.")
    expect(run.answer == reply, f"It should return the reply's text, not {run.answer!r}.")


@debugging
def mend_the_harvest():
    def model(messages):
        """React to the latest message, so that a fork changes the answer."""
        if messages[-1]["role"] == "user":
            return Call("search", {"query": "radishes"})
        return "70 days." if "70" in messages[-1]["content"] else "25 days."

    run = Run(function_calling, "How long do beans need?", [SEARCH], Scripted(model))
    return Failure(run, at=1, is_mended=lambda fork: fork.answer == "70 days.")
