"""Solutions. 19. Long-term memory"""

from agentkit import Call
from agentkit.patterns import function_calling


def recall_first(task, tools):
    known = yield Call("recall", {"query": task})
    prompt = f"Known about the user: {known.text}"
    return (yield from function_calling(task, tools, system_prompt=prompt))


def had_it_recalled(run, fact):
    for event in run.events:
        if event.kind == "observation" and event.tool == "recall":
            return run.fork(event.seq, fact).finish()


def mend_the_memory(run):
    return run.fork(3, 'Action: remember(fact="The cat is called Pepper.")')
