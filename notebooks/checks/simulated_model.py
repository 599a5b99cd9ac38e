"""A simulated model, which can answer the project's tasks under prompts that nobody has recorded.

It knows only what its request shows. If a fact is missing, it asks for the next call, provided
that it is offered tools. Otherwise it invents a number, as our small model does.
"""

import json
import re
from typing import Any

from agentkit.core import Ask, Call, Json, Reply
from agentkit.core.model import OnToken
from agentkit.lessons.project.tasks import Task
from agentkit.parsing import Step

MADE_UP = "It is 77."  # No task has this answer.


class SimulatedModel:
    live = False

    def __init__(self, task: Task) -> None:
        self._task = task

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        prompt = "\n".join(str(message.get("content")) for message in request.messages)
        call, answer = self._next_move(prompt)
        if request.schema:
            return Reply(json.dumps(self._fill_in(request.schema, answer)))
        if request.tools:
            is_offered = call and any(spec["name"] == call.tool for spec in request.tools)
            return Reply(calls=[call]) if call and is_offered else Reply(answer)
        if request.actions or "Action:" in prompt:
            if call and isinstance(call.args, dict):
                return Reply(Step("I need more.", call.tool, call.args).text)
            return Reply(Step("That is all.", answer=answer).text)
        return Reply(answer)

    def _next_move(self, prompt: str) -> tuple[Call | None, str]:
        """Return the next call, if one is needed, and the answer that the model would give now."""
        steps_done = 0
        for number, (_, result) in enumerate(self._task.steps, 1):
            if re.search(rf"\b{result}\b", prompt):
                steps_done = number
        if steps_done < len(self._task.steps):
            next_call, _ = self._task.steps[steps_done]
            return next_call, MADE_UP
        return None, MADE_UP if self._task.answer is None else f"It is {self._task.answer}."

    def _fill_in(self, schema: Json, answer: str, name: str = "") -> Any:
        """Return a value for a schema. A plan has the task as its only step; a critic passes."""
        if "enum" in schema:
            return schema["enum"][0]
        if "properties" in schema:
            required = schema.get("required") or schema["properties"]
            return {key: self._fill_in(schema["properties"][key], answer, key) for key in required}
        if schema.get("type") == "array":
            return [self._fill_in(schema.get("items", {}), answer)]
        text = answer if name == "answer" else self._task.question
        return {"boolean": True, "integer": 1, "number": 1}.get(schema.get("type", ""), text)
