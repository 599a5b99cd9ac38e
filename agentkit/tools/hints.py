"""Use a function's type hints to make its JSON schema, and to convert a model's arguments."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from agentkit.core import Json, Phrase, ToolError


class Parameter(NamedTuple):
    name: str
    hint: Any
    default: Any  # a value, pydantic's Field(...), or Parameter.empty
    description: str


@dataclass
class Arguments:
    """The arguments that one tool takes. pydantic describes them and checks them."""

    tool_name: str
    parameters: list[Parameter]

    def schema(self) -> Json:
        from pydantic import PydanticUserError

        try:
            return dict(_without_titles(self._model.model_json_schema()))
        except PydanticUserError as error:
            problem = Phrase(
                "A model sends JSON, so {name} needs type hints that a JSON value can satisfy.",
                name=self.tool_name,
            )
            raise TypeError(problem) from error

    def convert(self, args: Json) -> Json:
        """Convert a model's JSON to the types that the function expects, or raise ToolError."""
        from pydantic import ValidationError
        from pydantic.fields import FieldInfo

        try:
            values = self._model.model_validate(args)
        except ValidationError as error:
            problems = [
                f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
                for problem in error.errors()
            ]
            raise ToolError("; ".join(problems)) from None
        converted = {}
        for (name, _, default, _), (_, value) in zip(self.parameters, values, strict=True):
            if isinstance(args.get(name), bool) and not isinstance(value, bool):
                # pydantic would accept true as the number 1.
                raise ToolError(Phrase("{name}: true or false will not do here", name=name))
            # Python fills in a plain default, because pydantic would pass a copy of it.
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
                default_field = default if isinstance(default, FieldInfo) else Field(default)
                hint = Annotated[hint, default_field]
            details: Json = {"description": description} if description else {}
            # An alias lets a parameter have a name that pydantic reserves, such as "json".
            fields[f"field{number}"] = Annotated[hint, Field(alias=name, **details)]
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        return create_model(self.tool_name, __config__=config, **fields)


def _without_titles(schema: Any) -> Any:
    """Remove the titles. They only repeat the names, and a small model pays for every word."""
    if isinstance(schema, list):
        return [_without_titles(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result = {}
    for key, value in schema.items():
        if key in ("default", "const", "enum") and "type" in schema:
            result[key] = value  # this is data, in which a "title" must stay
        elif not (key == "title" and isinstance(value, str)):
            result[key] = _without_titles(value)
    return result
