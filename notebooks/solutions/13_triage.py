"""Solutions. 13. Triage: the model advises, and code decides"""

from agentkit import Ask
from agentkit.patterns import function_calling


def route(risk, message):
    if "stolen" in message.lower():
        return "person"
    return {"low": "answer", "medium": "act"}.get(risk, "person")


def front_desk(task, tools):
    question = "Is its risk low or high? Only theft and fraud are high. Reply with one word."
    reply = yield Ask(f"Message: {task}\n{question}")
    if route(reply.text.lower().strip(" ."), task) == "answer":
        return (yield from function_calling(task, tools))
    return "A person will help you."


def mend_the_desk(run):
    return run.fork(1, '{"intent": "fraud", "risk": "high"}')
