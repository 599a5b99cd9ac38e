"""`agentkit memory`."""

from argparse import Namespace

from agentkit.cli.running import ANSWERED
from agentkit.cli.tool_options import open_memory
from agentkit.cli.usage import UsageError
from agentkit.views.terminal import printable


def memory(arguments: Namespace) -> int:
    """Show what the tool remember has kept for a user, or delete it."""
    from agentkit.sessions import NotFound

    kept = open_memory(arguments.user)
    if arguments.forget_all:
        kept.forget_all()
    elif arguments.forget is not None:
        try:
            kept.forget(arguments.forget)
        except NotFound as error:
            raise UsageError(str(error)) from None
    lines = [f"{fact.id}  {fact.text}" for fact in kept.facts()]
    print(printable("\n".join(lines) or f"Nothing is remembered of {kept.user}."))
    return ANSWERED
