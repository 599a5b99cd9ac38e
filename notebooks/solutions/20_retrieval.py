from agentkit import Ask, Call


def search_again(task, tools):
    found = yield Call("search", {"query": task})
    if "No results" in found.text:
        reply = yield Ask(f"Give a few other keywords for this, and nothing else: {task}")
        found = yield Call("search", {"query": reply.text})
    return found.text


def merge(by_keywords, by_meaning):
    earned = {}
    for ranking in (by_keywords, by_meaning):
        for rank, passage in enumerate(ranking, 1):
            earned[passage] = earned.get(passage, 0) + 1 / (60 + rank)
    return sorted(earned, key=earned.get, reverse=True)
