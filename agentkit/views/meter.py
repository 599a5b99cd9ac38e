"""One line that shows the calls, tokens, time and money that a run has used so far."""

from agentkit.host.language import gettext
from agentkit.models.usage import Usage, format_amount


def meter(usage: Usage) -> str:
    if usage.is_from_a_log:
        return gettext(
            "Model calls {calls} · Tool calls {tools}", calls=usage.calls, tools=usage.tool_calls
        )
    about = "≈" if usage.is_estimate else ""
    line = gettext(
        "Model calls {calls} · Tool calls {tools} · Tokens {tokens} · {seconds} s",
        calls=usage.calls,
        tools=usage.tool_calls,
        tokens=f"{about}{usage.tokens:,}",
        seconds=f"{usage.seconds:.1f}",
    )
    if usage.cost is not None:
        line += " · " + gettext("Cost {amount}", amount=about + format_amount(usage.cost))
    return f"{line} {gettext('(as recorded)')}" if usage.is_recorded else line
