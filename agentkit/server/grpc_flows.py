"""Flows over gRPC: one call, which streams a run's events. See flows.proto."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import grpc
import grpc_tools  # noqa: F401  (it compiles the .proto, so no generated code is kept)

from agentkit.core import Model, Tool
from agentkit.flows import Flow
from agentkit.host.datafiles import nearest
from agentkit.models import choose_model
from agentkit.run import Run
from agentkit.server.access import is_authorised, token_for
from agentkit.settings import Settings

MAX_RUNS = 32
ServedFlows = Mapping[str, tuple[Flow, Sequence[Tool]]]


@cache
def protos() -> tuple[Any, Any]:
    """The modules of messages and of services, for this server and for a client."""
    root = str(Path(__file__).parents[2])  # an editable install may leave it off the path
    sys.path += [root] * (root not in sys.path)
    messages, services = grpc.protos_and_services("agentkit/server/flows.proto")
    return messages, services


def start(
    flows: ServedFlows, model: Model | str | None = None, host: str = "127.0.0.1", port: int = 50051
) -> tuple[grpc.Server, int]:
    """Gives back the running server and its port."""
    service = _FlowsServicer(flows, choose_model(model, Settings()), token_for(host))
    server = grpc.server(
        ThreadPoolExecutor(MAX_RUNS),
        maximum_concurrent_rpcs=MAX_RUNS,
        options=[("grpc.so_reuseport", 0)],  # or two servers would share a port in silence
    )
    protos()[1].add_FlowsServicer_to_server(service, server)
    try:
        port = server.add_insecure_port(f"[{host}]:{port}" if ":" in host else f"{host}:{port}")
    except RuntimeError:
        raise ValueError(f"Cannot listen on {host}:{port}. Choose another with --port.") from None
    server.start()
    return server, port


class _FlowsServicer:
    def __init__(self, flows: ServedFlows, model: Model, token: str) -> None:
        self._flows, self._model, self._token = flows, model, token

    def Run(self, request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        header = dict(context.invocation_metadata()).get("authorization", "")
        if not is_authorised(str(header), self._token):
            context.abort(grpc.StatusCode.UNAUTHENTICATED, "Send authorization: Bearer TOKEN.")
        name = request.flow or (next(iter(self._flows)) if len(self._flows) == 1 else "")
        if name not in self._flows:
            advice = nearest(name[:100], self._flows)
            context.abort(grpc.StatusCode.NOT_FOUND, f"There is no flow {name[:100]!r}. {advice}")
        flow, tools = self._flows[name]
        try:
            if not isinstance(inputs := json.loads(request.inputs_json or "{}"), dict):
                raise ValueError("It must be a JSON object.")
            run = Run(flow, "", tools, self._model, inputs=inputs)
        except (ValueError, RecursionError) as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, f"inputs_json: {error!s:.500}")
        for event in run:  # a client that hangs up stops the run, since nothing asks for more
            whole = json.dumps(event.to_dict())
            yield protos()[0].Event(seq=event.seq, kind=event.kind, scope=event.scope, json=whole)
