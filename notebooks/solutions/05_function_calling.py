"""Solutions. 5. Function calling"""

from agentkit import Ask, user
from agentkit.core import tool_result


def results_for(calls):
    messages = []
    for call in calls:
        result = yield call
        messages.append(tool_result(call.id, result.text))
    return messages


def one_round(task, tools):
    reply = yield Ask([user(task)], tools=tools)
    if reply.calls:
        results = yield from results_for(reply.calls)
        reply = yield Ask([user(task), reply.message, *results])
    return reply.text


def mend_the_euros(run):
    return run.fork(3, 'Action: convert(amount=40, source="crown", target="euro")')
