"""Solutions. 7. Plan, execute, replan"""

from agentkit import Ask


def replan(steps, new_texts):
    tried = [step for step in steps if step["status"] != "waiting"]
    return tried + [{"text": text, "status": "waiting"} for text in new_texts]


def follow_plan(task, tools, steps):
    results = []
    for step in steps:
        reply = yield Ask("\n".join([*results, step]))
        results.append(reply.text)
    return results[-1]
