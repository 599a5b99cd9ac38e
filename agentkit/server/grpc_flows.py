"""A gRPC server for flows. Its one call streams a run's events, as flows.proto describes."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import grpc
import grpc_tools  # noqa: F401  (compiles the .proto file, so no generated code is kept)

from agentkit.core import Model, Phrase, Tool
from agentkit.flows import Flow
from agentkit.host.datafiles import suggest_name
from agentkit.models import choose_model
from agentkit.run import Run
from agentkit.server.access import is_authorised, token_for
from agentkit.settings import Settings

MAX_RUNS = 32
ServedFlows = Mapping[str, tuple[Flow, Sequence[Tool]]]  # each flow with its tools, by name


@cache
def protos() -> tuple[Any, Any]:
    """Compile flows.proto, and return its module of messages and its module of services."""
    root = str(Path(__file__).parents[2])
    if root not in sys.path:  # as can happen with an editable install
        sys.path.append(root)
    messages, services = grpc.protos_and_services("agentkit/server/flows.proto")
    return messages, services


def start(
    flows: ServedFlows, model: Model | str | None = None, host: str = "127.0.0.1", port: int = 50051
) -> tuple[grpc.Server, int]:
    """Start serving these flows, and return the server and its port."""
    service = _FlowsServicer(flows, choose_model(model, Settings()), token_for(host))
    server = grpc.server(
        ThreadPoolExecutor(MAX_RUNS),
        maximum_concurrent_rpcs=MAX_RUNS,
        options=[("grpc.so_reuseport", 0)],  # otherwise two servers could silently share a port
    )
    _, services = protos()
    services.add_FlowsServicer_to_server(service, server)
    try:
        port = server.add_insecure_port(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
    except RuntimeError:
        message = Phrase(
            "Cannot listen on {host}:{port}. Choose another port with --port.", host=host, port=port
        )
        raise ValueError(message) from None
    server.start()
    return server, port


class _FlowsServicer:
    def __init__(self, flows: ServedFlows, model: Model, token: str) -> None:
        self._flows = flows
        self._model = model
        self._token = token

    def Run(self, request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        header = dict(context.invocation_metadata()).get("authorization", "")
        if not is_authorised(str(header), self._token):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "Send authorization: Bearer TOKEN.")
        name = request.flow
        if not name and len(self._flows) == 1:
            (name,) = self._flows
        if name not in self._flows:
            advice = suggest_name(name[:100], self._flows)
            context.abort(grpc.StatusCode.NOT_FOUND, f"There is no flow {name[:100]!r}. {advice}")
        flow, tools = self._flows[name]
        try:
            inputs = json.loads(request.inputs_json or "{}")
            if not isinstance(inputs, dict):
                raise ValueError("It must be a JSON object.")
            run = Run(flow, "", tools, self._model, inputs=inputs)
        except (ValueError, RecursionError) as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, f"inputs_json: {error!s:.500}")
        messages, _ = protos()
        for event in run:  # if the client disconnects, nobody asks for events, so the run stops
            as_json = json.dumps(event.to_dict())
            yield messages.Event(seq=event.seq, kind=event.kind, scope=event.scope, json=as_json)
