"""A script that can stand in for a model under prompts that nobody has recorded.

It knows only what its request shows. If a fact is lacking it asks for the next call, where it is
offered tools. Otherwise it makes a number up, as our small model does.
"""

import json
import re
from typing import Any

from agentkit.core import Ask, Call, Json, Reply
from agentkit.core.model import OnToken
from agentkit.lessons.project.tasks import Task
from agentkit.parsing import Step

MADE_UP = "It is 77."  # which is no task's answer


class SimulatedModel:
    live = False

    def __init__(self, task: Task) -> None:
        self._task = task

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        shown = "\n".join(str(message.get("content")) for message in request.messages)
        call, answer = self._next_move(shown)
        if request.schema:
            return Reply(json.dumps(self._filled(request.schema, call, answer)))
        if request.tools:
            is_offered = call and any(spec["name"] == call.tool for spec in request.tools)
            return Reply(calls=[call]) if call and is_offered else Reply(answer)
        if request.actions or "Action:" in shown:
            if call and isinstance(call.args, dict):
                return Reply(Step("I need more.", call.tool, call.args).text)
            return Reply(Step("That is all.", answer=answer).text)
        return Reply(answer)

    def _next_move(self, shown: str) -> tuple[Call | None, str]:
        steps, answer = self._task.steps, self._task.answer
        found = [n for n, (_, shows) in enumerate(steps, 1) if re.search(rf"\b{shows}\b", shown)]
        if (done := max(found, default=0)) < len(steps):
            return steps[done][0], MADE_UP
        return None, MADE_UP if answer is None else f"It is {answer}."

    def _filled(self, schema: Json, call: Call | None, answer: str, name: str = "") -> Any:
        """It plans the task as one step, and as a critic it passes everything."""
        if "enum" in schema:
            return schema["enum"][0]
        if "properties" in schema:
            needed = schema.get("required") or schema["properties"]
            return {n: self._filled(schema["properties"][n], call, answer, n) for n in needed}
        if schema.get("type") == "array":
            return [self._filled(schema.get("items", {}), call, answer)]
        text = answer if name == "answer" else self._task.question
        return {"boolean": True, "integer": 1, "number": 1}.get(schema.get("type", ""), text)
