"""Solutions. 6. Reflection"""

from agentkit import Ask, assistant, user


def short_enough(draft):
    words = len(draft.split())
    return {"passed": 1 <= words <= 10, "feedback": f"It has {words} words. Use 1 to 10."}


def revise(task, tools, critic):
    messages = [user(task)]
    for _ in range(3):
        reply = yield Ask(messages)
        verdict = critic(reply.text)
        if verdict["passed"]:
            break
        messages += [assistant(reply.text), user(verdict["feedback"])]
    return reply.text


def mend_the_depth(run):
    return run.fork(4, '{"feedback": "It agrees with the search.", "passed": true}')
