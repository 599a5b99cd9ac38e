"""Flows: you draw the control flow as a graph of nodes, and a model does the work inside them.

A flow runs like any pattern: `Run(Flow.load("router.yaml"), "a task")`. To learn how, read the
modules in this order: running, nodes, binding, variables.
"""

from agentkit.flows import nodes  # noqa: F401  (importing it registers the built-in types)
from agentkit.flows.errors import FlowError
from agentkit.flows.flow import Flow
from agentkit.flows.registry import NODE_TYPES, Context, node_type

__all__ = ["NODE_TYPES", "Context", "Flow", "FlowError", "node_type"]
