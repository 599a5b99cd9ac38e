"""The terminal's questions. This is the one place where agentkit blocks to wait for a person.

The letters that answer a question are the same in every language.
"""

import json
import sys
from contextlib import suppress

from agentkit.cli.usage import tell
from agentkit.core import Event, Phrase
from agentkit.host.language import gettext
from agentkit.player import live_offer
from agentkit.run import Run
from agentkit.views import terminal, wording
from agentkit.views.markup import for_a_terminal


def wait_for_enter() -> None:
    with suppress(EOFError):
        _ask(gettext("[Enter] next step"))


def ask_user(run: Run) -> Run | None:
    """Ask the first question that holds the run up. Return the run to continue, if there is one."""
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    with suppress(EOFError):
        if run.status == "failed":
            return _offer_recovery(run)
        if run.pending:
            return run if _ask_for_decision(run, run.pending[0]) else None
        return run if _ask_for_reply(run, run.prompts[0]) else None
    return None


def _offer_recovery(run: Run) -> Run | None:
    if run.stop_reason == "mismatch":
        answer = _ask(gettext("Go on live from there? [y/N]"))
        return run.go_live() if answer.lower() == "y" else None
    offer = live_offer(run)
    if not (offer and offer.model):
        return None
    match _ask_for_letter(
        gettext("{offer}? [y]es, [n]o, or let [m]e be the model:", offer=offer.label)
    ):
        case "y":
            return run.resume(offer.model)
        case "m":
            return run.resume("you")
    return None


def _ask_for_decision(run: Run, call: Event) -> bool:
    """Ask about a call until the answer is usable. Return False if the person decides later."""
    question = gettext(
        "{call}: [a]pprove, [e]dit, [r]eject, or decide [l]ater?",
        call=wording.call_text(call.tool, call.args),
    )
    while True:
        match _ask_for_letter(question):
            case "a":
                run.approve(call.id)
                return True
            case "r":
                run.reject(call.id, _ask(gettext("Your reason, which the model will read:")))
                return True
            case "e":
                if _approve_with_new_arguments(run, call):
                    return True
            case "l":
                return False


def _approve_with_new_arguments(run: Run, call: Event) -> bool:
    answer = _ask(gettext("New arguments, as in {example}:", example=json.dumps(call.args)))
    try:
        run.approve(call.id, json.loads(answer))
    except ValueError as error:
        tell(Phrase("Those arguments cannot be used: {cause}", cause=error))
        return False
    return True


def _ask_for_reply(run: Run, prompt: Event) -> bool:
    """Let the person play the model. Return False if they write nothing."""
    print(terminal.request(prompt), file=sys.stderr)
    tell(Phrase("Write the model's reply, and then an empty line."))
    lines = []
    while line := _ask(">"):
        lines.append(line)
    if lines:
        run.reply("\n".join(lines), prompt.id)
    return bool(lines)


def _ask_for_letter(question: str) -> str:
    return _ask(question).lower()[:1]


def _ask(question: str) -> str:
    """Work like `input`, but ask on standard error, so that standard output holds only events."""
    print(for_a_terminal(question), end=" ", file=sys.stderr, flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not line:
        raise EOFError
    return line.strip()
