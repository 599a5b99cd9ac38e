"""What a student's notebook may ask of the teacher's model.

A request is passed on unchanged or refused whole, so that the messages shown are those sent. It
cannot name a model or an address, and it holds only text, since a provider would fetch a picture.
"""

import json
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agentkit.core import Ask, Json, Phrase

MAX_REQUEST_BYTES = 200_000
MAX_REPLY_TOKENS = 2000
TOO_LARGE = Phrase(
    "The class's model takes requests of up to {limit} kB. Shorten the task or the conversation.",
    limit=MAX_REQUEST_BYTES // 1000,
)


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Function(_Part):
    name: str
    arguments: str


class _ToolCall(_Part):
    id: str
    type: Literal["function"]
    function: _Function
    extra_content: Json | None = None


class _Message(_Part):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | None = None
    name: str = ""
    tool_calls: list[_ToolCall] = []
    tool_call_id: str = ""
    # Some providers want these back with their earlier replies.
    reasoning_content: str | None = None
    reasoning_details: list[Json] | None = None
    extra_content: Json | None = None


class _Tool(_Part):
    name: str
    description: str = ""
    parameters: Json


class _Options(_Part):
    tool_choice: Literal["auto", "none", "required"] | Json = "auto"
    parallel_tool_calls: bool = True
    top_p: float = Field(1, ge=0, le=1)
    max_tokens: int = Field(1, ge=1, le=MAX_REPLY_TOKENS)
    max_completion_tokens: int = Field(1, ge=1, le=MAX_REPLY_TOKENS)


class _Request(_Part):
    messages: list[_Message] = Field(min_length=1)
    tools: list[_Tool] = []
    stop: list[str] = []
    reply_schema: Json | None = Field(None, alias="schema")
    actions: list[_Tool] | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    sample: int | None = Field(None, ge=0, lt=2**31)
    options: _Options | None = None


def read_request(body: bytes) -> Ask:
    """Return the request, or raise a ValueError that tells the student what is wrong with it."""
    try:
        content: Any = json.loads(body)
        _Request.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ValueError(
            Phrase(
                "The class's model does not accept {field} in this request ({cause}).",
                field=".".join(map(str, ("Ask", *problem["loc"]))),
                cause=problem["msg"],
            )
        ) from None
    except (ValueError, RecursionError):
        raise ValueError(Phrase("The request is not JSON.")) from None
    return Ask(**content)
