"""Run a flow. It is a pattern like any other, so it can be stepped, approved, saved and forked."""

import inspect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from agentkit.core import Json, Message, Note, Notice, Parallel, Steps, Tool
from agentkit.flows.binding import MissingField, Path, as_text, bind
from agentkit.flows.errors import FlowError, field_error
from agentkit.flows.flow import Flow
from agentkit.flows.graph import START
from agentkit.flows.registry import NODE_TYPES, Context
from agentkit.flows.variables import Change, Variables, checked_json
from agentkit.patterns.parts.own_calls import refuse


@dataclass
class Node(Note):
    """A node is "running", or is "done" and has an output."""

    node: str
    node_type: str
    status: str
    output: Any = None
    by: str = "flow"


@dataclass
class Error(Note):
    text: str
    stop_reason: str
    by: str = "flow"


def run_flow(
    task: str,
    tools: Sequence[Tool],
    flow: Json,
    inputs: Json | None = None,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Notice]:
    """Follow a flowchart from its start: you drew the control flow, and the model fills it in."""
    context = Context("", Variables(()), tools, system_prompt, history)
    output = yield from Walk(Flow(**flow), inputs or {}, context).run()
    for call in context.calls_not_run:
        yield from refuse(call, f"No tool node ran the model's call of {call.tool}.")
    return Notice(as_text(output), by="flow")


@dataclass
class Branch:
    """Where a branch has got to."""

    variables: Variables
    waiting: list[str] = field(default_factory=list)  # the joins that it has come to
    visits: Counter[str] = field(default_factory=Counter)
    last: str = START


@dataclass
class Walk:
    flow: Flow
    inputs: Json
    outer: Context  # of the workflow node, in a sub-flow

    def run(self) -> Steps[Any]:
        var_nodes = [id for id, node in self.flow.nodes.items() if node["type"] == "var"]
        branch = Branch(Variables(var_nodes), [START])
        while branch.waiting:
            ready = self.flow.graph.ready(branch.waiting)
            branch.waiting = [node for node in branch.waiting if node not in ready]
            yield from self._run_from(ready, branch)
        last = "end" if branch.visits["end"] else branch.last
        has_text = "text" in (NODE_TYPES[self.flow.nodes[last]["type"]].outputs or ())
        # A sub-flow gives its whole output, and the outermost its words.
        return branch.variables[[last, "text"] if has_text and not self.outer.path else [last]]

    def _run_from(self, nodes: list[str], branch: Branch) -> Steps[None]:
        """Run these nodes and all that follows them, as far as the next joins."""
        while len(nodes) == 1:
            after = yield from self._run_node(nodes[0], branch)
            nodes = [node for node in after if node not in self.flow.graph.joins]
            branch.waiting += [node for node in after if node not in nodes + branch.waiting]
        if not nodes:
            return
        branches = [Branch(branch.variables.for_branch(), [], branch.visits.copy()) for _ in nodes]
        pairs = zip(nodes, branches, strict=True)
        yield Parallel([self._run_from([node], child) for node, child in pairs], limit=8)
        for child in branches:
            try:
                branch.variables.join(child.variables)
            except FlowError as error:
                yield from _fail(FlowError(f"Two branches changed one variable. {error}"))
            branch.waiting += [node for node in child.waiting if node not in branch.waiting]
            branch.visits, branch.last = branch.visits | child.visits, child.last

    def _run_node(self, id: str, branch: Branch) -> Steps[list[str]]:
        """Gives back the nodes to go on to."""
        type_name, path = self.flow.nodes[id]["type"], f"{self.outer.path}/{id}".lstrip("/")
        context = replace(self.outer, path=path, variables=branch.variables, goto=None)
        branch.visits[id] += 1
        branch.last = id
        if branch.visits[id] > self.flow.max_visits:
            problem = f"Node {path!r} has run {self.flow.max_visits} times, the limit for a loop."
            advice = "Check the selector that should end it, or raise max_visits."
            yield from _fail(FlowError(f"{problem} {advice}", "max_visits"))
        try:
            output = NODE_TYPES[type_name](self._config(id, context), context)
            if inspect.isgenerator(output):
                yield Node(path, type_name, "running")
                output = yield from output
            output = checked_json(output)
        except FlowError as error:
            is_placed = str(error).startswith("Node ")
            yield from _fail(error if is_placed else FlowError(f"Node {path!r}: {error}"))
        branch.variables.change(Change("output", [id], output))
        yield Node(path, type_name, "done", output)
        edges = self.flow.graph.edges[id]
        return [node for node in edges if context.goto is None or node in context.goto]

    def _config(self, id: str, context: Context) -> Any:
        """References are filled in first, so that nothing injected is ever taken for one."""
        config, type_name = self.flow.nodes[id]["config"], self.flow.nodes[id]["type"]

        def bound(name: str, template: Any) -> Any:
            try:
                return bind(template, look_up)
            except FlowError as error:
                raise field_error(context.path, name, error) from None

        def look_up(path: Path) -> Any:
            try:
                return context.variables[path]
            except MissingField:
                if type_name != "selector":  # which may ask whether a field is there
                    raise
                return None

        if id == START and context.variables.is_variable(START):  # a loop has come back to it
            return context.variables[[START]]
        if isinstance(config, dict):
            fixed = NODE_TYPES[type_name].fixed
            config = {name: v if name in fixed else bound(name, v) for name, v in config.items()}
        else:
            config = bound("config", config)
        if id == START and self.inputs:
            config |= self.inputs
        config = checked_json(context.variables.with_injections(id, config))
        self.flow.check_types(id, config)
        return config


def _fail(error: FlowError) -> Steps[NoReturn]:
    while True:  # resuming cannot mend it
        yield Error(str(error), error.stop_reason)
