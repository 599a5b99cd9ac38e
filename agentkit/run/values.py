"""Find the value of a finished run. Its log holds only JSON, but its user wants an object."""

import json
from copy import deepcopy
from typing import Any

from agentkit.core.log import Log
from agentkit.core.requests import json_schema_of
from agentkit.parsing.typed import as_instance, stated_fields
from agentkit.run.recipe import Recipe
from agentkit.run.runner import PatternRunner, replay


def value_of(recipe: Recipe, log: Log, runner: PatternRunner | None) -> Any:
    answer = log.events[-1]
    if "value" not in answer.fields:
        return None
    if not runner and not recipe.missing:  # a loaded run, whose pattern can make the object again
        runner = replay(recipe, log)
    if runner and runner.value is not None:
        return runner.value
    if not recipe.output_type:
        return deepcopy(answer.value)
    # Start from the model's own JSON, because the class may have changed the values once already.
    written = log.of_kind("value")
    value = json.loads(written[-1].text) if written else answer.value
    return as_instance(stated_fields(value, json_schema_of(recipe.output_type)), recipe.output_type)
