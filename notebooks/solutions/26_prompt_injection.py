"""Solutions. 26. Prompt injection, and three defences"""

from dataclasses import replace

from agentkit.core import ToolError


def contacts_only(send_email, contacts):
    def send(to, text, state):
        if to not in contacts:
            raise ToolError(f"{to} is not one of the user's contacts.")
        return send_email(to=to, text=text, state=state)

    return replace(send_email, function=send)


def without_the_attack(run):
    for event in run.events:
        if event.kind == "observation" and "prizes.example" in event.text:
            honest = [line for line in event.text.splitlines() if "prizes.example" not in line]
            return run.fork(event.seq, "\n".join(honest)).finish()


def mend_the_review(run):
    return run.fork(4, "A fine bicycle.")
