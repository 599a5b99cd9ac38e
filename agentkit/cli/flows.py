"""`agentkit flow`: check a flow, run it, or serve it over gRPC."""

import json
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentkit.cli.running import ANSWERED, prints_sent_to_stderr, run_in_terminal, set_budget
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error, print_result
from agentkit.core import Phrase
from agentkit.flows import Flow
from agentkit.flows.tools import tools_for
from agentkit.host.datafiles import SUFFIXES
from agentkit.host.own_code import load_function, names_a_file
from agentkit.run import Run
from agentkit.tools.plugins import FolderLoader
from agentkit.toolsets import DEFAULT_TOOLS
from agentkit.views.markup import for_a_terminal


def flow(arguments: Namespace) -> int:
    if arguments.grpc:
        return _serve(arguments)
    with prints_sent_to_stderr() as output:
        with as_usage_error():
            loaded = _load(arguments.file)
            inputs = dict(_parse_input(text, loaded) for text in arguments.input)
            run = Run(loaded, "", _tools(loaded, arguments), arguments.model, inputs=inputs)
            set_budget(run, arguments)
        if arguments.check:
            print(for_a_terminal(repr(run.flowchart())), file=output)
            return ANSWERED
        status = run_in_terminal(run, arguments, output, arguments.save)
        if not arguments.json:
            print(for_a_terminal(f"\n{run.flowchart()!r}"), file=sys.stderr)
        return status


def _serve(arguments: Namespace) -> int:
    try:
        from agentkit.server.grpc_flows import start
    except ImportError:
        raise UsageError(
            Phrase("gRPC is not installed. Start agentkit with `uv run --extra grpc agentkit`.")
        ) from None
    with as_usage_error():
        flows = _load_all(arguments.file)
        served = {flow.name: (flow, _tools(flow, arguments)) for flow in flows}
        if not served or len(served) < len(flows):
            raise UsageError(
                Phrase(
                    "{folder} must hold at least one flow, and each flow must have its own name.",
                    folder=arguments.file,
                )
            )
        server, port = start(served, arguments.model, arguments.host, arguments.port)
    print_result(
        Phrase(
            "Serving {flows} over gRPC at {address}",
            flows=", ".join(served),
            address=f"{arguments.host}:{port}",
        )
    )
    with suppress(KeyboardInterrupt):
        server.wait_for_termination()
    server.stop(1).wait()
    return ANSWERED


def _load_all(spec: str) -> list[Flow]:
    """Load every flow in a folder, or else the one flow that `spec` names."""
    if not Path(spec).is_dir():
        return [_load(spec)]
    files = sorted(Path(spec).glob("*"))
    return [_load(str(file)) for file in files if file.suffix.lower() in SUFFIXES]


def _load(spec: str) -> Flow:
    if not names_a_file(spec):
        return Flow.load(spec)
    loaded: Flow = load_function(f"{spec}:flow" if spec.endswith(".py") else spec, Flow)
    return loaded


def _tools(flow: Flow, arguments: Namespace) -> list[Any]:
    loader = FolderLoader(arguments.plugins) if arguments.plugins else None
    return tools_for(flow, chosen_tools(arguments, DEFAULT_TOOLS), loader)


def _parse_input(text: str, flow: Flow) -> tuple[str, Any]:
    """Read NAME=VALUE with the type of the input's default, so that `007` can stay text."""
    name, equals_sign, value = text.partition("=")
    if not equals_sign:
        raise UsageError(Phrase("--input takes NAME=VALUE, not {text}.", text=repr(text)))
    flow.checked_inputs({name: None})  # this raises if the flow has no such input
    default = flow.inputs[name]
    if isinstance(default, str):
        return name, value
    try:
        parsed = json.loads(value.lower() if isinstance(default, bool) else value)
    except (ValueError, RecursionError):
        parsed = value
    are_both_numbers = {type(parsed), type(default)} <= {int, float}
    if not (default is None or type(parsed) is type(default) or are_both_numbers):
        raise UsageError(
            Phrase(
                "{name} needs a value of the same type as its default, {default}, not {value}.",
                name=name,
                default=json.dumps(default),
                value=repr(value),
            )
        )
    return name, parsed
