"""Turn a model's JSON into an object of a pydantic class, which has checks of its own."""

import json
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.json_schema import properties_of


def as_instance(value: Any, pydantic_class: Any) -> Any:
    """Return the JSON value as an object of the class, or raise Unreadable to say what is wrong."""
    from pydantic import ValidationError

    try:
        return pydantic_class.model_validate_json(json.dumps(value))
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, ['$', *problem['loc']]))}: {problem['msg']}"
            for problem in error.errors()
        ]
        raise Unreadable(
            Phrase("The JSON does not fit, at {problems}.", problems="; ".join(problems))
        ) from None


def without_defaults(schema: Json) -> Json:
    """Remove the defaults of a class's fields, since filling those in is not a repair."""
    properties = {
        name: {keyword: value for keyword, value in part.items() if keyword != "default"}
        for name, part in properties_of(schema).items()
    }
    return schema | {"properties": properties} if properties else schema
