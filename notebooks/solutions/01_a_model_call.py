"""Solutions. 1. A model call, and why it needs tools"""

from agentkit import system, user


def conversation(rules, question):
    if rules:
        return [system(rules), user(question)]
    return [user(question)]


def with_facts(facts, question):
    return "\n".join([*facts, question])
