"""What each route takes."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from agentkit.flows.flow import shipped_flows
from agentkit.host.datafiles import as_json, nearest
from agentkit.patterns import PATTERNS
from agentkit.run.recipe import FLOW, MAX_TASK_CHARS
from agentkit.tools.builtin.payments import CUSTOMERS
from agentkit.tools.sandbox import MAX_CODE_CHARS


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("It is empty.")
    return text


def _known_pattern(name: str) -> str:
    """Never a file: a caller must not have the server read or run one."""
    known = [*PATTERNS, *(f"{FLOW}{flow}" for flow in shipped_flows())]
    if (name := name.replace("-", "_")) not in known:
        raise ValueError(f"There is no such pattern. {nearest(name, known)}")
    return name


def _known_customer(name: str) -> str:
    if name.lower() not in CUSTOMERS:
        raise ValueError(f"There is no such customer. {nearest(name, CUSTOMERS)}")
    return name.lower()


Text = Annotated[str, Field(max_length=MAX_TASK_CHARS)]
Message = Annotated[Text, AfterValidator(_not_blank)]
JsonObject = Annotated[dict[str, Any], AfterValidator(as_json)]
Wait = Annotated[bool, Field(description="false: answer at once, while the run goes on")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewSession(Body):
    title: str = Field(default="", max_length=200)


class RunRequest(Body):
    wait: Wait = True


class NewTurn(RunRequest):
    message: Message
    pattern: Annotated[str, Field(max_length=100), AfterValidator(_known_pattern)] = (
        "function_calling"
    )
    system_prompt: Text | None = None
    max_steps: int | None = Field(default=None, ge=1, le=100)
    max_turns: int | None = Field(
        default=None, ge=0, description="how many earlier turns to remember"
    )
    user: str | None = Field(
        default=None, min_length=1, description="offer remember and recall, on this user's memory"
    )


class NewBranch(NewTurn):
    node_id: str | None = Field(description="the node to go on from; null for a new root")


class Decision(RunRequest):
    call_id: str | None = Field(default=None, description="an `id` from `pending`")
    by: str = Field(default="person", min_length=1, max_length=200, description="for the audit")


class Approval(Decision):
    args: JsonObject | None = Field(default=None, description="to run it with other arguments")


class Rejection(Decision):
    reason: Text = ""


class TriageMessage(RunRequest):
    message: Message
    customer: Annotated[str, Field(max_length=100), AfterValidator(_known_customer)] = "mia"


class NewTool(Body):
    """A sandboxed `script`, or a `url`. With neither, it restores one of the operator's tools."""

    name: str = Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$")
    description: str = Field(default="", max_length=2000)
    parameters: JsonObject = {}
    needs_approval: bool = False
    script: str | None = Field(default=None, min_length=1, max_length=MAX_CODE_CHARS)
    url: str | None = Field(default=None, max_length=2000)
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] | None = None

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.script and (self.url or self.method):
            raise ValueError("A tool has a script, or a url and a method, but not both.")
        if self.name == "script":
            raise ValueError("name: flows keep `script` for their python nodes.")
        return self
