"""`agentkit app`: open the page."""

from argparse import Namespace
from typing import Any

from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error, busy_port_as_usage_error
from agentkit.core import Phrase
from agentkit.flows import Flow
from agentkit.host.datafiles import SUFFIXES
from agentkit.host.own_code import load_function, names_a_file


def app(arguments: Namespace) -> int:
    if arguments.cap is not None and not arguments.classroom:
        raise UsageError(Phrase("--cap is only for a class, so add --class."))
    if arguments.total_cap is not None and not arguments.classroom:
        raise UsageError(Phrase("--total-cap is only for a class, so add --class."))
    if arguments.new_class and not arguments.classroom:
        raise UsageError(Phrase("--new-class is only for a class, so add --class."))

    from agentkit.classroom.model_queue import DEFAULT_CAP, DEFAULT_TOTAL_CAP
    from agentkit.page import launch

    with busy_port_as_usage_error(), as_usage_error():
        launch(
            arguments.port,
            None if arguments.by_meaning else arguments.docs,
            open_browser=not arguments.no_browser,
            patterns=[_load_pattern_or_flow(spec) for spec in arguments.pattern],
            tools=_tools(arguments),
            task=arguments.task,
            classroom=arguments.classroom,
            cap=DEFAULT_CAP if arguments.cap is None else arguments.cap,
            total_cap=DEFAULT_TOTAL_CAP if arguments.total_cap is None else arguments.total_cap,
            new_class=arguments.new_class,
        )
    return 0


def _tools(arguments: Namespace) -> list[Any] | None:
    """Return the tools that the options choose, or None to let the page offer its usual ones."""
    if arguments.tools or arguments.mcp or arguments.skills or arguments.by_meaning:
        return chosen_tools(arguments, ["search"] if arguments.docs else [])
    return None


def _load_pattern_or_flow(spec: str) -> Any:
    if names_a_file(spec):
        return load_function(spec)
    return Flow.load(spec) if spec.endswith(SUFFIXES) else spec
