"""Run a flow. It is a pattern like any other, so it can be stepped, approved, saved and forked."""

import inspect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from agentkit.core import Json, Message, Note, Notice, Parallel, Phrase, Steps, Tool, message_of
from agentkit.flows.binding import Path, as_text, bind
from agentkit.flows.checking import check_types
from agentkit.flows.errors import FlowError, MissingField, NodeError, field_error
from agentkit.flows.flow import Flow
from agentkit.flows.graph import END, START
from agentkit.flows.registry import NODE_TYPES, Context
from agentkit.flows.variables import Change, Variables, checked_json
from agentkit.patterns.parts.own_calls import refuse

MAX_PARALLEL_BRANCHES = 8


@dataclass
class Node(Note):
    """The note that a node is "running", or that it is "done" and has an output."""

    node: str
    node_type: str
    status: str
    output: Any = None
    by: str = "flow"


@dataclass
class Error(Note):
    """The note that ends a flow's run as failed."""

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
        reason = Phrase("No tool node ran the model's call of {tool}.", tool=call.tool)
        yield from refuse(call, reason)
    return Notice(as_text(output), by="flow")


@dataclass
class Branch:
    """The progress of one branch of a flow."""

    variables: Variables
    waiting: list[str] = field(default_factory=list)  # the joins at which it has stopped
    visits: Counter[str] = field(default_factory=Counter)  # how often each node has run
    last_node: str = START

    def wait_at(self, joins: list[str]) -> None:
        self.waiting += [node for node in joins if node not in self.waiting]

    def split_off(self) -> "Branch":
        return Branch(self.variables.for_branch(), visits=self.visits.copy())

    def merge(self, child: "Branch") -> Steps[None]:
        """Take over what a child branch has done. The run fails if their changes clash."""
        try:
            self.variables.join(child.variables)
        except FlowError as error:
            yield from _fail(Phrase("Two branches changed one variable. {cause}", cause=error))
        self.wait_at(child.waiting)
        self.visits |= child.visits
        self.last_node = child.last_node


@dataclass
class Walk:
    """One walk through a flow's graph, from its start to its answer."""

    flow: Flow
    inputs: Json
    outer: Context  # for a sub-flow, the context of its workflow node

    def run(self) -> Steps[Any]:
        var_nodes = [id for id, node in self.flow.nodes.items() if node["type"] == "var"]
        branch = Branch(Variables(var_nodes), waiting=[START])
        while branch.waiting:
            ready = self.flow.graph.ready(branch.waiting)
            branch.waiting = [node for node in branch.waiting if node not in ready]
            yield from self._run_from(ready, branch)
        last = END if branch.visits[END] else branch.last_node
        has_text = "text" in (NODE_TYPES[self.flow.nodes[last]["type"]].outputs or ())
        is_subflow = bool(self.outer.path)
        if has_text and not is_subflow:  # a person wants the words; an outer flow wants all fields
            return branch.variables[[last, "text"]]
        return branch.variables[[last]]

    def _run_from(self, nodes: list[str], branch: Branch) -> Steps[None]:
        """Run these nodes and all that follows them, as far as the next joins."""
        joins = self.flow.graph.joins
        while len(nodes) == 1:
            next_nodes = yield from self._run_node(nodes[0], branch)
            branch.wait_at([node for node in next_nodes if node in joins])
            nodes = [node for node in next_nodes if node not in joins]
        if not nodes:
            return
        children = {node: branch.split_off() for node in nodes}
        walks = [self._run_from([node], child) for node, child in children.items()]
        yield Parallel(walks, limit=MAX_PARALLEL_BRANCHES)
        for child in children.values():
            yield from branch.merge(child)

    def _run_node(self, id: str, branch: Branch) -> Steps[list[str]]:
        """Run one node, and return the nodes that come next."""
        type_name = self.flow.nodes[id]["type"]
        path = f"{self.outer.path}/{id}".lstrip("/")
        context = replace(self.outer, path=path, variables=branch.variables, goto=None)
        branch.visits[id] += 1
        branch.last_node = id
        if branch.visits[id] > self.flow.max_visits:
            problem = Phrase(
                "Node {node} has run {count} times, the limit for a loop. "
                "Check the selector that should end it, or raise max_visits.",
                node=repr(path),
                count=self.flow.max_visits,
            )
            yield from _fail(problem, "max_visits")
        try:
            output = NODE_TYPES[type_name](self._bound_config(id, context), context)
            if inspect.isgenerator(output):
                yield Node(path, type_name, "running")
                output = yield from output
            output = checked_json(output)
        except NodeError as error:
            yield from _fail(message_of(error), error.stop_reason)
        except FlowError as error:
            yield from _fail(Phrase("Node {node}: {problem}", node=repr(path), problem=error))
        branch.variables.change(Change("output", [id], output))
        yield Node(path, type_name, "done", output)
        edges = self.flow.graph.edges[id]
        return [node for node in edges if context.goto is None or node in context.goto]

    def _bound_config(self, id: str, context: Context) -> Any:
        """Return the node's config with its references filled in and its injections applied.

        The references come first, so that injected text is never mistaken for a reference.
        """
        if id == START and context.variables.is_variable(START):  # a loop has come back to it
            return context.variables[[START]]
        node = self.flow.nodes[id]

        def look_up(path: Path) -> Any:
            try:
                return context.variables[path]
            except MissingField:
                if node["type"] == "selector":  # it may be asking whether the field is there
                    return None
                raise

        def bind_field(name: str, template: Any) -> Any:
            if name in NODE_TYPES[node["type"]].fixed:
                return template
            try:
                return bind(template, look_up)
            except FlowError as error:
                raise field_error(context.path, name, error) from None

        if isinstance(node["config"], dict):
            config = {name: bind_field(name, value) for name, value in node["config"].items()}
        else:
            config = bind_field("config", node["config"])
        if id == START:
            config |= self.inputs
        config = checked_json(context.variables.with_injections(id, config))
        check_types(id, node, config, is_bound=True)
        return config


def _fail(message: str, stop_reason: str = "flow_error") -> Steps[NoReturn]:
    while True:  # resuming cannot fix the flow, so the run fails again each time
        yield Error(message, stop_reason)
