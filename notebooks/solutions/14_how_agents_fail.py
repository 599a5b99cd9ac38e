"""Solutions. 14. Self-correction, and how agents fail"""

from agentkit import Ask, user
from agentkit.core import tool_result


def only_allowed(calls, allowed):
    texts = []
    for call in calls:
        if call.tool in allowed:
            texts.append((yield call).text)
        else:
            texts.append(f"Error: {call.tool} is not allowed here.")
    return texts


def no_repeats(task, tools):
    messages, made = [user(task)], []
    for _ in range(8):
        reply = yield Ask(messages, tools=tools)
        if not reply.calls:
            return reply.text
        messages.append(reply.message)
        for call in reply.calls:
            if (call.tool, call.args) in made:
                return "I am stuck."
            made.append((call.tool, call.args))
            result = yield call
            messages.append(tool_result(call.id, result.text))
    return "I am stuck."


def mend_the_loop(run):
    return run.fork(5, 'Action: search(query="Senna")')
