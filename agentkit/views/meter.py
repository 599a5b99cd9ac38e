"""What a run has cost so far."""

from agentkit.core.log import Log
from agentkit.views.language import say


def cost(log: Log) -> str:
    """A recorded reply counts for the tokens and the time that it once took."""
    replies, results = log.replies, log.of_kind("observation")
    words = say(
        "Model calls {calls} · Tool calls {tools} · Tokens {tokens:,} · {seconds:.1f} s",
        calls=len(replies),
        tools=len(log.of_kind("started")),
        tokens=sum(reply.prompt_tokens + reply.completion_tokens for reply in replies),
        seconds=sum(reply.seconds for reply in replies) + sum(each.seconds for each in results),
    )
    is_recorded = any(reply.source == "recorded" for reply in replies)
    return f"{words} {say('(as recorded)')}" if is_recorded else words
