"""The terminal's questions. This is the one place where agentkit blocks to wait for a person."""

import json
import sys
from contextlib import suppress

from agentkit.core import Event
from agentkit.player import live_offer
from agentkit.run import Run
from agentkit.views import terminal, wording


def wait_for_enter() -> None:
    with suppress(EOFError):
        _ask("[Enter] next step ")


def ask_user(run: Run) -> Run | None:
    """Put the run's first open question. Return the run to go on with, if there is one."""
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
        return run.go_live() if _ask("Go on live from there? [y/N] ").lower() == "y" else None
    if not ((offer := live_offer(run)) and offer.model):
        return None
    answer = _ask(f"{offer.label}? [y]es, [n]o, or let [m]e be the model: ").lower()
    model = {"y": offer.model, "m": "you"}.get(answer[:1])
    return run.resume(model) if model else None


def _ask_for_decision(run: Run, call: Event) -> bool:
    while True:
        shown = terminal.printable(wording.call_text(call.tool, call.args))
        match _ask(f"{shown}: [a]pprove, [e]dit, [r]eject, or decide [l]ater? ").lower()[:1]:
            case "a":
                run.approve(call.id)
            case "r":
                run.reject(call.id, _ask("Reason, for the model: "))
            case "e":
                try:
                    run.approve(
                        call.id, json.loads(_ask(f"New arguments, as in {json.dumps(call.args)}: "))
                    )
                except ValueError as error:
                    print(f"Those cannot be used: {error}", file=sys.stderr)
                    continue
            case "l":
                return False
            case _:
                continue
        return True


def _ask_for_reply(run: Run, prompt: Event) -> bool:
    print(terminal.request(prompt), file=sys.stderr)
    print("Write the model's reply, then an empty line.", file=sys.stderr)
    text = "\n".join(iter(lambda: _ask("> "), ""))
    if text:
        run.reply(text, prompt.id)
    return bool(text)


def _ask(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline() if sys.stdin else ""):
        raise EOFError
    return line.strip()
