"""`agentkit app`: open the page."""

from argparse import Namespace
from typing import Any

from agentkit.cli.class_site import class_site
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error, busy_port_as_usage_error
from agentkit.core import Phrase
from agentkit.flows import Flow
from agentkit.host.datafiles import SUFFIXES
from agentkit.host.own_code import load_function, names_a_file


def app(arguments: Namespace) -> int:
    is_shared = arguments.classroom or arguments.public
    if not is_shared and (arguments.cap, arguments.total_cap) != (None, None):
        raise UsageError(Phrase("--cap and --total-cap need --class or --public."))
    if arguments.new_class and not arguments.classroom:
        raise UsageError(Phrase("--new-class is only for a class, so add --class."))
    if (arguments.course or arguments.no_course) and not arguments.classroom:
        raise UsageError(Phrase("--course and --no-course are only for a class, so add --class."))
    serves_a_course = arguments.classroom and not arguments.no_course
    course_site = class_site(arguments.course) if serves_a_course else None

    from agentkit.classroom.model_queue import DEFAULT_CAP
    from agentkit.page import launch

    with busy_port_as_usage_error(), as_usage_error():
        # Without --tools, the tools of --mcp and the like are added to each pattern's usual ones.
        tools = chosen_tools(arguments, ["search"] if arguments.docs else [])
        launch(
            arguments.port,
            None if arguments.by_meaning else arguments.docs,
            open_browser=not arguments.no_browser,
            patterns=[_load_pattern_or_flow(spec) for spec in arguments.pattern],
            tools=tools if arguments.tools else None,
            extra_tools=[] if arguments.tools else tools,
            task=arguments.task,
            classroom=arguments.classroom,
            cap=DEFAULT_CAP if arguments.cap is None else arguments.cap,
            total_cap=arguments.total_cap,
            public=arguments.public,
            new_class=arguments.new_class,
            course_site=course_site,
        )
    return 0


def _load_pattern_or_flow(spec: str) -> Any:
    if names_a_file(spec):
        return load_function(spec)
    return Flow.load(spec) if spec.endswith(SUFFIXES) else spec
