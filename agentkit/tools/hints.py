"""From a function's type hints to a JSON schema, and from a model's JSON to its arguments."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from agentkit.core import Json, ToolError

_PLAIN: list[tuple[Any, Json]] = [
    (str, {"type": "string"}),
    (int, {"type": "integer"}),
    (float, {"type": "number"}),
    (bool, {"type": "boolean"}),
    (dict[str, Any], {"additionalProperties": True, "type": "object"}),
]


class Parameter(NamedTuple):
    name: str
    hint: Any
    default: Any  # ... if it is required
    description: str


@dataclass
class Arguments:
    tool: str
    parameters: list[Parameter]

    def schema(self) -> Json:
        """Plain hints do without pydantic, which would double the time of `import agentkit`."""
        properties = {each.name: _plain_schema(each) for each in self.parameters}
        if not all(properties.values()):
            return self.schema_from_pydantic()
        required = [each.name for each in self.parameters if each.default is ...]
        schema = {"additionalProperties": False, "properties": properties}
        return schema | ({"required": required} if required else {}) | {"type": "object"}

    def schema_from_pydantic(self) -> Json:
        from pydantic import PydanticUserError

        try:
            return dict(_without_titles(self._model.model_json_schema()))
        except PydanticUserError as error:
            problem = f"A model sends JSON, so {self.tool} needs hints that JSON can fill."
            raise TypeError(problem) from error

    def convert(self, args: Json) -> Json:
        from pydantic import ValidationError

        try:
            values = self._model.model_validate(args)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
            raise ToolError("; ".join(problems)) from None
        pairs = zip(self.parameters, values, strict=True)
        given = {each.name: value for each, (_, value) in pairs if each.name in args}
        for name, value in given.items():
            # pydantic takes true for 1.
            if isinstance(args[name], bool) and not isinstance(value, bool):
                raise ToolError(f"{name}: true or false will not do here")
        return given

    @cached_property
    def _model(self) -> Any:
        from pydantic import ConfigDict, Field, create_model

        fields: dict[str, Any] = {}
        for number, (name, hint, default, description) in enumerate(self.parameters):
            note: Json = {"description": description} if description else {}
            # An alias lets a parameter have a name that pydantic keeps for itself, such as "json".
            fields[f"field{number}"] = (hint, Field(default, alias=name, **note))
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.tool, __config__=config, **fields)


def _plain_schema(parameter: Parameter) -> Json:
    _, hint, default, description = parameter
    schema = next((schema for plain, schema in _PLAIN if plain == hint), None)
    if schema is None or not (default is ... or type(default) in (str, int, bool)):
        return {}
    notes = {} if default is ... else {"default": default}
    return notes | ({"description": description} if description else {}) | schema


def _without_titles(schema: Any) -> Any:
    """Titles only repeat the names, and a small model pays for every word."""
    if isinstance(schema, list):
        return [_without_titles(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: value
        if key in ("default", "const", "enum") and "type" in schema
        else _without_titles(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
    }
