"""`agentkit memory`: show or delete what the tool `remember` has stored for a user."""

from argparse import Namespace

from agentkit.cli.running import ANSWERED
from agentkit.cli.tool_options import open_memory
from agentkit.cli.usage import UsageError, print_result
from agentkit.core import Phrase
from agentkit.core.phrase import message_of


def memory(arguments: Namespace) -> int:
    from agentkit.sessions import NotFound

    user_memory = open_memory(arguments.user)
    if arguments.forget_all:
        user_memory.forget_all()
    elif arguments.forget is not None:
        try:
            user_memory.forget(arguments.forget)
        except NotFound as error:
            raise UsageError(message_of(error)) from None
    facts = user_memory.facts()
    for fact in facts:
        print_result(f"{fact.id}  {fact.text}")
    if not facts:
        print_result(Phrase("Nothing is remembered of {user}.", user=user_memory.user))
    return ANSWERED
