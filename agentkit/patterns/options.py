"""Check the options that the patterns have in common."""

from agentkit.core import Json

# The lowest value that each of the patterns' limits may have.
LIMITS = dict.fromkeys(["max_steps", "max_reflections", "max_rounds", "max_retries"], 0)
LIMITS |= dict.fromkeys(["max_tool_rounds", "max_parallel", "context_char_limit"], 1)


def check_options(options: Json) -> None:
    for name, value in options.items():
        if name in LIMITS and not (isinstance(value, int) and value >= LIMITS[name]):
            raise ValueError(f"{name} must be a whole number from {LIMITS[name]}, not {value!r}.")
    if not all(isinstance(turn, dict) and "role" in turn for turn in options.get("history") or []):
        raise TypeError('history is a list of messages, such as [user("Hi"), assistant("Hello")].')
