"""Solutions. 4. ReAct as a generator"""

from agentkit import Ask, Call


def countdown(n):
    while n > 0:
        yield n
        n -= 1


def drive(steps, answer):
    result = None
    try:
        while True:
            result = answer(steps.send(result))
    except StopIteration as end:
        return end.value


def look_then_answer(task, tools):
    found = yield Call("search", {"query": task})
    reply = yield Ask(f"{found.text}\n\n{task}")
    return reply.text


def mend_the_trip(run):
    return run.fork(5, 'Action: calculator(expression="3 * 14")')
