"""Solutions. 7. Plan, execute, replan"""

from agentkit import Ask


def follow_plan(task, tools, steps):
    results = []
    for step in steps:
        reply = yield Ask("\n".join([*results, step]))
        results.append(reply.text)
    return results[-1]


def mend_the_difference(run):
    return run.fork(6, "Final Answer: The lighthouse is 47 metres.")
