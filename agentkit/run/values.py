"""Find the value of a finished run. Its log holds only JSON, but its user wants an object."""

import json
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any

from agentkit.core import Answer, Phrase
from agentkit.core.log import Log
from agentkit.core.requests import json_schema_of
from agentkit.host.keys import hide_keys
from agentkit.parsing import Unreadable
from agentkit.parsing.typed import as_instance, stated_fields
from agentkit.run.recipe import Recipe
from agentkit.run.runner import PatternRunner, replay


def value_of(recipe: Recipe, log: Log, runner: PatternRunner | None) -> Any:
    if runner:
        return runner.value
    # The run was loaded or copied. A class may change or add values each time that it is used, so
    # take the first object that has exactly the logged ones.
    logged = log.events[-1].fields.get("value")
    for candidate in _rebuilt(recipe, log, logged):
        if hide_keys(Answer("", value=candidate).fields().get("value")) == logged:
            return candidate
    if recipe.output_type and logged is not None:
        raise ValueError(
            Phrase(
                "The class {name} no longer gives the saved value. "
                "That is in run.events[-1].value, as JSON.",
                name=recipe.output_type.__name__,
            )
        )
    return deepcopy(logged)


def _rebuilt(recipe: Recipe, log: Log, logged: Any) -> Iterator[Any]:
    """Make the object again: by the pattern, from the formatter's JSON, and from the log's."""
    value_class: Any = recipe.output_type
    if recipe.pattern and not recipe.missing:
        yield (replayed := replay(recipe, log).value)
        value_class = value_class or type(replayed)
    if logged is None or not hasattr(value_class, "model_validate_json"):
        return
    for written in log.of_kind("value")[-1:]:
        with suppress(Unreadable, ValueError):
            fields = stated_fields(json.loads(written.text), json_schema_of(value_class))
            yield as_instance(fields, value_class)
    with suppress(ValueError):
        yield value_class.model_validate_json(json.dumps(logged), by_alias=False, by_name=True)
