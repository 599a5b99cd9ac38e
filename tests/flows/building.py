"""Short ways to build and run a flow in a test."""

from agentkit import Run
from agentkit.flows import Flow
from agentkit.models import Scripted


def node(id, type="var", **config):
    return {"id": id, "type": type, "config": {k.rstrip("_"): v for k, v in config.items()}}


def end(value):
    return {"id": "end", "type": "var", "config": value}


def edges(text):
    """Turn a text such as "a>b>c d>e" into a list of edges."""
    chains = [chain.split(">") for chain in text.split()]
    return [[a, b] for chain in chains for a, b in zip(chain, chain[1:], strict=False)]  # noqa: RUF007


def in_line(*nodes, **options):
    return Flow(nodes, edges(">".join(each["id"] for each in nodes)), **options)


def finished(flow, script=(), tools=None, **inputs):
    return Run(flow, "", tools, Scripted(script), inputs=inputs).finish()


def visited(run):
    return [event.node for event in run.events if event.kind == "node" and event.status == "done"]
