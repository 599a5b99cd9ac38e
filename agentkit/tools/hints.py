"""From a function's type hints to a JSON schema, and from a model's JSON to its arguments."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from agentkit.core import Json, ToolError


class Parameter(NamedTuple):
    name: str
    hint: Any
    default: Any  # a value, pydantic's Field(...), or Parameter.empty
    description: str


@dataclass
class Arguments:
    tool: str
    parameters: list[Parameter]

    def schema(self) -> Json:
        from pydantic import PydanticUserError

        try:
            return dict(_without_titles(self._model.model_json_schema()))
        except PydanticUserError as error:
            problem = f"A model sends JSON, so {self.tool} needs hints that JSON can fill."
            raise TypeError(problem) from error

    def convert(self, args: Json) -> Json:
        from pydantic import ValidationError
        from pydantic.fields import FieldInfo

        try:
            values = self._model.model_validate(args)
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
            raise ToolError("; ".join(problems)) from None
        converted = {}
        for (name, _, default, _), (_, value) in zip(self.parameters, values, strict=True):
            if isinstance(args.get(name), bool) and not isinstance(value, bool):
                raise ToolError(
                    f"{name}: true or false will not do here"
                )  # pydantic takes it for 1
            # A plain default is left to Python, since pydantic would hand over a copy.
            if name in args or default is inspect.Parameter.empty or isinstance(default, FieldInfo):
                converted[name] = value
        return converted

    @cached_property
    def _model(self) -> Any:
        from pydantic import ConfigDict, Field, create_model
        from pydantic.fields import FieldInfo

        fields: dict[str, Any] = {}
        for number, (name, hint, default, description) in enumerate(self.parameters):
            if default is not inspect.Parameter.empty:
                hint = Annotated[
                    hint, default if isinstance(default, FieldInfo) else Field(default)
                ]
            note: Json = {"description": description} if description else {}
            # An alias lets a parameter have a name that pydantic keeps for itself, such as "json".
            fields[f"field{number}"] = Annotated[hint, Field(alias=name, **note)]
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.tool, __config__=config, **fields)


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
