"""`agentkit doctor`: a check of this computer, for the five minutes before a class."""

from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from agentkit.cli.join_check import join_problem
from agentkit.cli.usage import print_result
from agentkit.cli.wrapping import display_width, wrap
from agentkit.core import Ask, Model, ModelError, Phrase
from agentkit.core.phrase import message_of
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext, translate
from agentkit.host.network import is_loopback, own_addresses
from agentkit.models import Local, Remote, choose_model
from agentkit.models.remote.failures import host_of
from agentkit.run.examples import EXAMPLES
from agentkit.settings import Settings
from agentkit.tools import calculator
from agentkit.views import graphs

OK = Phrase("ok")
NOTE = Phrase("note")
FIX = Phrase("FIX")
STATUS_WIDTH, TEXT_WIDTH = 5, 94


class Finding(NamedTuple):
    status: str  # OK, NOTE or FIX
    text: str


def doctor(arguments: Namespace) -> int:
    """Print each finding as soon as it is known. Return 1 if anything must be fixed."""
    checks = [  # each is a generator, so it runs only when its turn comes
        (gettext("Settings"), _check_settings()),
        (gettext("Examples"), _check_examples()),
        (gettext("Model"), _check_model()),
        (gettext("Search"), _check_search()),
        (gettext("Graphs"), _check_graphs()),
        (gettext("Class"), _check_class(arguments.port)),
    ]
    statuses = []
    for topic, check in checks:
        for finding in _with_errors_as_findings(check):
            _print_finding(topic, finding)
            statuses.append(finding.status)
    return 1 if FIX in statuses else 0


def _with_errors_as_findings(check: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from check
    except (ValueError, ModelError) as error:  # their messages say what to change
        yield Finding(FIX, message_of(error))


def _print_finding(topic: str, finding: Finding) -> None:
    margin = translate(finding.status)
    for line in wrap(hide_keys(f"{topic}: {translate(finding.text)}"), TEXT_WIDTH):
        print_result(margin + " " * (STATUS_WIDTH - display_width(margin)) + line)
        margin = ""


def _check_settings() -> Iterator[Finding]:
    if file := Settings().env_file:
        yield Finding(
            OK, Phrase("They are read from the environment, and then from {file}.", file=file)
        )
    else:
        yield Finding(OK, Phrase("They are read from the environment. There is no .env file."))


def _check_examples() -> Iterator[Finding]:
    if any(run.status == "failed" for example in EXAMPLES for run in example.branches()):
        yield Finding(
            FIX, Phrase("Some have no recording. Undo your edits to agentkit, or install it again.")
        )
    else:
        yield Finding(
            OK,
            Phrase(
                "All {count} play from recordings, with no key or download.", count=len(EXAMPLES)
            ),
        )


def _check_model() -> Iterator[Finding]:
    settings = Settings()
    choice = settings.get("AGENTKIT_MODEL", "auto").lower()
    model = choose_model(None, settings)
    reason = _reason_for(model, choice)
    if isinstance(model, Remote):
        yield Finding(
            OK,
            Phrase(
                "Your own questions go to {model} at {host}, because {reason}.",
                model=model.endpoint.model or Phrase("the only model"),
                host=host_of(model.endpoint),
                reason=reason,
            ),
        )
        yield from _try_model(model)
    elif choice in ("recorded", "you"):
        yield Finding(NOTE, Phrase("No live model will be asked, because {reason}.", reason=reason))
    else:
        yield from _check_local_model(Local(settings=settings), reason)


def _reason_for(model: Model, choice: str) -> Phrase:
    """Say which setting led to this model. `choice` is the value of AGENTKIT_MODEL."""
    if choice != "auto":
        return Phrase("AGENTKIT_MODEL is {choice}", choice=choice)
    if isinstance(model, Remote):
        setting = model.endpoint.key_setting if model.endpoint.api_key else "OPENAI_BASE_URL"
        return Phrase("{setting} is set", setting=setting)
    return Phrase("no API key or OPENAI_BASE_URL is set")


def _check_local_model(model: Local, reason: Phrase) -> Iterator[Finding]:
    yield Finding(
        OK,
        Phrase(
            "Your own questions go to {model} on this computer, because {reason}.",
            model=model.weights.label,
            reason=reason,
        ),
    )
    if model.weights.needs_download:
        yield Finding(
            NOTE,
            Phrase(
                "It is not downloaded yet ({size}). To download it before class, run: "
                'agentkit run react "What is 6 * 7?" --model local',
                size=model.weights.download_size,
            ),
        )
    else:
        yield from _try_model(model)


def _try_model(model: Model) -> Iterator[Finding]:
    """Send one short request, to see that the model answers and calls tools."""
    request = Ask("Use the calculator tool to work out 4817 * 3265.", tools=[calculator])
    reply = model(request, lambda _: None)
    assert reply
    yield Finding(
        OK, Phrase("It answered a test request in {seconds} s.", seconds=f"{reply.seconds:.1f}")
    )
    for repair in reply.repairs:
        yield Finding(NOTE, repair)
    if any(call.tool == calculator.name for call in reply.calls):
        yield Finding(OK, Phrase("It really calls tools."))
        return
    if "tools" in (reply.sent or {}):  # the server was given the tools, and may have ignored them
        advice = Phrase(
            "Set AGENTKIT_TOOL_CALLS=prompt, or choose another model with OPENAI_MODEL."
        )
    else:
        advice = Phrase("Choose another model with OPENAI_MODEL.")
    yield Finding(
        FIX,
        Phrase(
            "It did not call a tool when it was told to, so function calling will not work. "
            "{advice}",
            advice=advice,
        ),
    )


def _check_search() -> Iterator[Finding]:
    if Settings().get("SERPAPI_API_KEY"):
        yield Finding(
            OK,
            Phrase(
                "It searches the web through SerpApi, because SERPAPI_API_KEY is set. "
                "The key was not tried."
            ),
        )
    else:
        yield Finding(
            OK,
            Phrase(
                "It searches local documents about an invented island, because SERPAPI_API_KEY "
                "is not set. Set it to search the web, or pass --docs to search your own documents."
            ),
        )


def _check_graphs() -> Iterator[Finding]:
    if graphs.can_draw():
        yield Finding(OK, Phrase("They can be drawn."))
    else:
        yield Finding(
            FIX,
            Phrase(
                "Nothing here can draw them, so they are shown as text. To fix this, reinstall "
                "the package pygraphviz, which includes Graphviz."
            ),
        )


def _check_class(port: int) -> Iterator[Finding]:
    address = own_addresses()[0]
    url = f"http://{address}:{port}"
    if is_loopback(address):
        yield Finding(
            NOTE,
            Phrase(
                "This computer is on no network, so nobody can join `agentkit app --class`. "
                "Connect to the room's wifi, or turn on this computer's hotspot."
            ),
        )
    elif problem := join_problem(address, port):
        yield Finding(
            NOTE, Phrase("Students could not join at {url}. {problem}", url=url, problem=problem)
        )
    else:
        yield Finding(
            OK,
            Phrase(
                "{url} answers from this computer. Try it from a phone too, because only that "
                "reveals a firewall, or wifi that keeps devices apart. "
                "On such wifi, use a hotspot.",
                url=url,
            ),
        )
