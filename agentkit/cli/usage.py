"""A mistake on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager

from agentkit.core import PatternError


class UsageError(Exception):
    """The command line is wrong. The message says how."""


@contextmanager
def wrong_usage() -> Iterator[None]:
    try:
        yield
    except (ValueError, PatternError) as error:
        raise UsageError(str(error)) from None
