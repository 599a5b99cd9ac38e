"""Solutions. 22. Fewer requests, or more: ReWOO and the vote"""

from agentkit import Ask


def until_two_agree(task, tools):
    seen = []
    for number in range(5):
        reply = yield Ask(task, temperature=0.8, sample=number)
        if reply.text in seen:
            return reply.text
        seen.append(reply.text)
    return "No agreement"


def with_a_better_plan(run):
    plan = "#E1 = search[Copper Tower height]\n#E2 = search[Gull Lighthouse height]"
    return run.fork(1, plan).finish()


def mend_the_heights(run):
    return run.fork(6, "47")
