"""The JSON bodies that the routes accept."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from agentkit.flows.flow import shipped_flows
from agentkit.host.datafiles import as_json, suggest_name
from agentkit.patterns import PATTERNS
from agentkit.run.recipe import FLOW, MAX_TASK_CHARS
from agentkit.tools.builtin.payments import CUSTOMERS
from agentkit.tools.sandbox import MAX_CODE_CHARS


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("The text is empty.")
    return text


def _known_pattern(name: str) -> str:
    """Accept only a known name. A caller must never make the server read or run a file."""
    known = [*PATTERNS, *(f"{FLOW}{flow}" for flow in shipped_flows())]
    name = name.replace("-", "_")
    if name not in known:
        raise ValueError(f"There is no such pattern. {suggest_name(name, known)}")
    return name


def _known_customer(name: str) -> str:
    if name.lower() not in CUSTOMERS:
        raise ValueError(f"There is no such customer. {suggest_name(name, CUSTOMERS)}")
    return name.lower()


Text = Annotated[str, Field(max_length=MAX_TASK_CHARS)]
Message = Annotated[Text, AfterValidator(_not_blank)]
JsonObject = Annotated[dict[str, Any], AfterValidator(as_json)]
PatternName = Annotated[str, Field(max_length=100), AfterValidator(_known_pattern)]
CustomerName = Annotated[str, Field(max_length=100), AfterValidator(_known_customer)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewSession(Body):
    title: str = Field(default="", max_length=200)


class RunRequest(Body):
    """The body of any request that starts or continues a run."""

    wait: bool = Field(default=True, description="If false, answer at once while the run continues")


class NewTurn(RunRequest):
    message: Message
    pattern: PatternName = "function_calling"
    system_prompt: Text | None = None
    max_steps: int | None = Field(default=None, ge=1, le=100)
    max_turns: int | None = Field(
        default=None, ge=0, description="How many earlier turns to remember"
    )
    user: str | None = Field(
        default=None, min_length=1, description="The user whose memory `remember` and `recall` use"
    )


class NewBranch(NewTurn):
    node_id: str | None = Field(description="The node to continue from, or null for a new root")


class Decision(RunRequest):
    call_id: str | None = Field(default=None, description="An `id` from `pending`")
    by: str = Field(
        default="person", min_length=1, max_length=200, description="Who decided, for the audit"
    )


class Approval(Decision):
    args: JsonObject | None = Field(
        default=None, description="Other arguments to run the call with"
    )


class Rejection(Decision):
    reason: Text = ""


class TriageMessage(RunRequest):
    message: Message
    customer: CustomerName = "mia"


class NewTool(Body):
    """A tool with a sandboxed `script` or a `url`. A name alone restores an operator's tool."""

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
            raise ValueError("name: `script` is reserved for the python nodes of flows.")
        return self
