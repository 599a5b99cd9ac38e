"""Solutions. 1. A model call, and why it needs tools"""

from agentkit import system, user
from agentkit.lessons import ask
from agentkit.tools import local_search


def conversation(rules, question):
    if rules:
        return [system(rules), user(question)]
    return [user(question)]


def informed_answer(question, model):
    found = local_search()(question, num_results=1)
    return ask(f"{found}\n\n{question}", model).text


def mend_the_fare(run):
    return run.fork(2, "A ticket for the Heron Ferry costs 14 crowns.")
