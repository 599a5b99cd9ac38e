"""The life of one tool call. Its last entry in the log says what comes next:

(nothing)   ->  action
action      ->  started; or approval, if the gate holds it; or observation, if it is wrong
approval    ->  wait, until a person adds a decision
decision    ->  started, if it was approved; else observation
started     ->  observation; or, found after a crash, back to the gate
"""

import json
from collections.abc import Callable
from copy import deepcopy
from functools import partial

from agentkit.core.errors import PatternError, ToolError
from agentkit.core.events import Event, Place
from agentkit.core.gate import check_offered, reason_to_ask
from agentkit.core.log import Log
from agentkit.core.model import Reply
from agentkit.core.requests import Call
from agentkit.core.result import Result, value_in
from agentkit.core.threads import in_background
from agentkit.core.tool import Json, Tool, Toolbox
from agentkit.core.waiting import Wait, Work, result_of


class Calls:
    def __init__(self, log: Log, toolbox: Toolbox) -> None:
        self.log, self.toolbox = log, toolbox
        self._running: set[Place] = set()

    def carry_out(self, call: Call, place: Place, reply: Reply | None) -> Work[Result]:
        """Take the call on from whatever stage the log has it at."""
        if not isinstance(call.tool, str):
            raise PatternError('Call takes the name of a tool, as in Call("calculator", {...}).')

        def record(kind: str, **fields: object) -> Event:
            fields = {"id": place.id, "tool": str(call.tool), **deepcopy(fields)}
            origin = reply if kind == "action" else None
            return self.log.add(Event(kind, place, fields, call.fingerprint, origin))

        while not (observation := self.log.last(place, "observation")):
            last = self.log.last(place)
            if last is None:
                yield record("action", args=call.args)
            elif last.kind == "approval":
                yield Wait()
            elif last.kind == "decision" and not last.approved:
                result = self._rejection(last)
                yield record("observation", **result.fields(), by="person", rejected_by=last.by)
            else:
                yield from self._ask_or_run(call, last, record)

        return self._result_in(observation, call)

    def _result_in(self, observation: Event, call: Call) -> Result:
        """Build the result from the log, so that a resumed run gets exactly the same one."""
        text, edit_notice = observation.text, ""
        value = deepcopy(observation.fields.get("value", value_in(text)))
        decision = self.log.last(observation.place, "decision")
        if decision and decision.approved and decision.args != call.args:
            edited = json.dumps(decision.args, ensure_ascii=False)
            edit_notice = f"A person changed the arguments to {edited}."
            text = f"{edit_notice} Result: {text}"
        return Result(
            text,
            observation.error,
            observation.seconds,
            value=value,
            never_cut=observation.fields.get("never_cut", False),
            edit_notice=edit_notice,
        )

    def _ask_or_run(self, call: Call, last: Event, record: Callable[..., Event]) -> Work[None]:
        place, args = last.place, last.args  # each entry hands them on; a decision may edit them
        try:  # first, so that nobody is asked about nonsense
            check_offered(call)
            tool = self.toolbox.check(last.tool, args)
        except ToolError as error:
            yield record("observation", **Result(f"Error: {error}", True).fields(), by="agentkit")
            return
        approved = last.kind == "decision"
        if approved and not self.log.use_approval(last):
            reason = "Another copy of this run has already used this approval. Run it again?"
            yield record("approval", args=args, reason=reason)
            return
        if not approved and (reason := reason_to_ask(self.log, place, tool, self._running)):
            yield record("approval", args=args, reason=reason)
            return
        record("started", args=args)  # first, so that a crash cannot hide that it may have run
        result = yield from self._run(tool, args, place)
        consent = {"approved_by": last.by} if approved else {}
        edit = {"edited_args": args} if approved and args != call.args else {}
        yield record("observation", **result.fields(), by="tool", **consent, **edit)

    def _run(self, tool: Tool, args: Json, place: Place) -> Work[Result]:
        if tool.uses_state:  # no other branch moves meanwhile, so changes cannot collide
            return self.toolbox.execute(tool, args, self.log.changes)
        self._running.add(place)
        result = yield from result_of(in_background(partial(self.toolbox.execute, tool, args, [])))
        self._running.remove(place)
        return result

    def _rejection(self, decision: Event) -> Result:
        started = self.log.last(decision.place, "started") is not None
        text = "A person rejected this call, so it did not run."
        if started:
            text = "Its outcome is unknown: it was interrupted, and a person chose not to rerun it."
        reason = f" Their reason: {decision.reason}" if decision.reason else ""
        return Result(text + reason, error=True, outcome_unknown=started)
