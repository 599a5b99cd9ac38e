"""Flows: you draw the control flow, and the model fills in the boxes.

Read in this order: running, nodes, binding, variables. A flow runs like any pattern:
`Run(Flow.load("router.yaml"), "a task")`.
"""

from agentkit.flows import nodes  # noqa: F401  (importing it registers the built-in types)
from agentkit.flows.errors import FlowError
from agentkit.flows.flow import Flow
from agentkit.flows.registry import NODE_TYPES, Context, node_type

__all__ = ["NODE_TYPES", "Context", "Flow", "FlowError", "node_type"]
