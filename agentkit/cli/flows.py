"""`agentkit flow`: check a flow, run it, or serve it over gRPC."""

import json
import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentkit.cli.running import ANSWERED, prints_sent_to_stderr, run_in_terminal
from agentkit.cli.tool_options import chosen_tools
from agentkit.cli.usage import UsageError, as_usage_error
from agentkit.flows import Flow
from agentkit.flows.tools import tools_for
from agentkit.host.datafiles import SUFFIXES
from agentkit.host.own_code import load_function, names_a_file
from agentkit.run import Run
from agentkit.tools.plugins import FolderLoader
from agentkit.toolsets import DEFAULT_TOOLS
from agentkit.views.terminal import printable


def flow(arguments: Namespace) -> int:
    """Run a flow, and print each event."""
    if arguments.grpc:
        return _serve(arguments)
    with prints_sent_to_stderr() as output:
        with as_usage_error():
            loaded = _load(arguments.file)
            inputs = dict(_input(text, loaded) for text in arguments.input)
            run = Run(loaded, "", _tools(loaded, arguments), arguments.model, inputs=inputs)
        if arguments.check:
            print(printable(repr(run.flowchart())), file=output)
            return ANSWERED
        status = run_in_terminal(run, arguments, output, arguments.save)
        if not arguments.json:
            print(printable(f"\n{run.flowchart()!r}"), file=sys.stderr)
        return status


def _serve(arguments: Namespace) -> int:
    try:
        from agentkit.server.grpc_flows import start
    except ImportError:
        raise UsageError(
            "gRPC is an extra: start it with `uv run --extra grpc agentkit`."
        ) from None
    folder = Path(arguments.file)
    with as_usage_error():
        files = [str(f) for f in sorted(folder.glob("*")) if f.suffix.lower() in SUFFIXES]
        flows = [_load(file) for file in (files if folder.is_dir() else [arguments.file])]
        served = {each.name: (each, _tools(each, arguments)) for each in flows}
        if not served or len(served) < len(flows):
            raise UsageError(f"{folder} must hold at least one flow, and no two of one name.")
        server, port = start(served, arguments.model, arguments.host, arguments.port)
    print(f"Serving {', '.join(served)} over gRPC at {arguments.host}:{port}", flush=True)
    with suppress(KeyboardInterrupt):
        server.wait_for_termination()
    server.stop(1).wait()
    return ANSWERED


def _load(spec: str) -> Flow:
    if not names_a_file(spec):
        return Flow.load(spec)
    loaded: Flow = load_function(f"{spec}:flow" if spec.endswith(".py") else spec, Flow)
    return loaded


def _tools(flow: Flow, arguments: Namespace) -> list[Any]:
    loader = FolderLoader(arguments.plugins) if arguments.plugins else None
    return tools_for(flow, chosen_tools(arguments, DEFAULT_TOOLS), loader)


def _input(text: str, flow: Flow) -> tuple[str, Any]:
    """The default's type says how to read it: `007` stays text where the default is text."""
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"--input takes NAME=VALUE, not {text!r}.")
    flow.checked_inputs({name: None})
    if isinstance(default := flow.inputs[name], str):
        return name, value
    try:
        parsed = json.loads(value.lower() if isinstance(default, bool) else value)
    except (ValueError, RecursionError):
        parsed = value
    types = {type(parsed), type(default)}
    if default is not None and len(types) > 1 and types != {int, float}:
        raise UsageError(f"{name} must be like its default, {json.dumps(default)}, not {value!r}.")
    return name, parsed
