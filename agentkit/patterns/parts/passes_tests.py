"""A critic that judges a draft by running its code against tests in the sandbox."""

import re

from agentkit.core import Call, PatternError, Phrase, Steps
from agentkit.patterns.parts.critic import Critic
from agentkit.tools.collecting import collect_tests

ALL_PASSED = "All tests passed."


def passes_tests(tests: str) -> Critic:
    """Make a critic from `tests`, which is Python code that raises an error if the draft is wrong.

    The run must have the `python` tool.
    """
    try:
        collected = collect_tests(tests)  # a function test_...() does nothing until it is called
    except SyntaxError as error:
        raise PatternError(
            Phrase("The tests are not valid Python: {cause}.", cause=error)
        ) from None
    for test in collected:
        if test.obstacle:
            raise PatternError(test.why_not_run)
    calls = [test.code for test in collected]

    def run_the_tests(draft: str) -> Steps[tuple[bool, str]]:
        blocks = re.findall(r"```[\w ]*\n(.*?)(?:```|\Z)", draft, re.DOTALL) or [draft]
        code = "\n".join([*blocks, tests, *calls, f"print({ALL_PASSED!r})"])
        result = yield Call("python", {"code": code})
        if result.was_refused:
            raise PatternError(
                Phrase("passes_tests needs the sandbox: add `python` to the run's tools.")
            )
        return not result.error, result.excerpt

    return run_the_tests
