"""Solutions. 8. Parallel Plan-Execute"""

from agentkit import Call, Parallel
from agentkit.patterns import react


def search_all(task, tools):
    def look_up(name):
        result = yield Call("search", {"query": name})
        return result.text

    results = yield Parallel([look_up(name) for name in task.split(", ")])
    return "\n".join(results)


def ask_all(task, tools):
    answers = yield Parallel([react(question, tools) for question in task.splitlines()])
    return "\n".join(answer.text for answer in answers)


def mend_the_workers(run):
    plan = """{"tasks": [
        {"instruction": "Find the lighthouse's height.", "order": 1},
        {"instruction": "Find the tower's height.", "order": 1},
        {"instruction": "Subtract.", "order": 2}]}"""
    return run.fork(1, plan)
