"""Solutions. 20. Retrieval"""

from agentkit import Ask, Call


def search_again(task, tools):
    found = yield Call("search", {"query": task})
    if "No results" in found.text:
        reply = yield Ask(f"Give a few other keywords for this, and nothing else: {task}")
        found = yield Call("search", {"query": reply.text})
    return found.text


def mend_the_price(run):
    return run.fork(1, '{"query": "dog"}')
