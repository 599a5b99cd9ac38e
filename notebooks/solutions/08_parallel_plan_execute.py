"""Solutions. 8. Parallel Plan-Execute"""

from agentkit import Call, Parallel


def in_groups(tasks):
    orders = sorted({order for _, order in tasks})
    return [[text for text, order in tasks if order == wanted] for wanted in orders]


def search_all(task, tools):
    def look_up(name):
        result = yield Call("search", {"query": name})
        return result.text

    results = yield Parallel([look_up(name) for name in task.split(", ")])
    return "\n".join(results)
