"""`agentkit doctor`: for the five minutes before a class."""

import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from agentkit.cli.join_check import join_problem
from agentkit.core import Ask, Model, ModelError
from agentkit.host.keys import hide_keys
from agentkit.host.network import is_loopback, own_addresses
from agentkit.models import Local, Remote, choose_model
from agentkit.models.remote.failures import host_of
from agentkit.run.examples import EXAMPLES
from agentkit.settings import Settings
from agentkit.tools import calculator
from agentkit.views import graphs, terminal


class Finding(NamedTuple):
    mark: str  # "ok", "note" or "FIX"
    text: str


def doctor(arguments: Namespace) -> int:
    """Check the model and search that will be used, the graphs, and a class's join address."""
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Settings": _settings,
        "Examples": _examples,
        "Model": _model,
        "Search": _search,
        "Graphs": _graphs,
        "Class": partial(_class, arguments.port),
    }
    marks = []
    for topic, check in checks.items():
        for mark, text in _findings(check):
            marks.append(mark)
            line = terminal.printable(hide_keys(f"{mark:<5}{topic}: {text}"))
            print(
                textwrap.fill(line, 99, subsequent_indent=" " * 5, break_long_words=False),
                flush=True,
            )
    return int("FIX" in marks)


def _findings(check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from check()
    except (ValueError, ModelError) as error:  # their messages say what to change
        yield Finding("FIX", str(error))


def _settings() -> Iterator[Finding]:
    file = Settings().env_file
    source = f"the environment, then {file}" if file else "the environment; there is no .env file"
    yield Finding("ok", f"read from {source}.")


def _examples() -> Iterator[Finding]:
    if any(run.status == "failed" for example in EXAMPLES for run in example.branches()):
        yield Finding("FIX", "some have no recording. Undo edits to agentkit, or install it again.")
    else:
        yield Finding("ok", f"all {len(EXAMPLES)} play from recordings, with no key or download.")


def _model() -> Iterator[Finding]:
    settings = Settings()
    choice, model = settings.get("AGENTKIT_MODEL", "auto").lower(), choose_model(None, settings)
    because = f"AGENTKIT_MODEL is {choice}"
    if isinstance(model, Remote):
        endpoint = model.endpoint
        if choice == "auto":
            because = f"{endpoint.key_setting if endpoint.api_key else 'OPENAI_BASE_URL'} is set"
        name = endpoint.model or "the one model"
        yield Finding(
            "ok", f"your own questions go to {name} at {host_of(endpoint)}, as {because}."
        )
        yield from _try_model(model)
    elif choice in ("recorded", "you"):
        yield Finding("note", f"no live model will be asked, as {because}.")
    else:
        local = Local(settings=settings)
        because = "no API key or OPENAI_BASE_URL is set" if choice == "auto" else because
        yield Finding(
            "ok", f"your own questions go to {local.weights.label}, locally, as {because}."
        )
        if local.weights.download_size == "nothing":
            yield from _try_model(local)
        else:
            yield Finding(
                "note",
                f"it is not downloaded yet ({local.weights.download_size}). To fetch it before "
                'class: agentkit run react "What is 6 * 7?" --model local',
            )


def _try_model(model: Model) -> Iterator[Finding]:
    request = Ask("Use the calculator tool to work out 4817 * 3265.", tools=[calculator])
    reply = model(request, lambda _: None)
    assert reply
    yield Finding("ok", f"it answered a test request in {reply.seconds:.1f} s.")
    for repair in reply.repairs:
        yield Finding("note", repair)
    if any(call.tool == calculator.name for call in reply.calls):
        yield Finding("ok", "it really calls tools.")
    else:
        was_native = "tools" in (reply.sent or {})
        mend = "Set AGENTKIT_TOOL_CALLS=prompt, or choose" if was_native else "Choose"
        yield Finding(
            "FIX",
            "it did not call the tool that it was told to, so function calling will not work. "
            f"{mend} another model with OPENAI_MODEL.",
        )


def _search() -> Iterator[Finding]:
    if Settings().get("SERPAPI_API_KEY"):
        yield Finding("ok", "the web, through SerpApi, as SERPAPI_API_KEY is set (not tried here).")
    else:
        yield Finding(
            "ok",
            "local documents about an invented island, as SERPAPI_API_KEY is not set. "
            "Set it for the web, or pass --docs for your own documents.",
        )


def _graphs() -> Iterator[Finding]:
    if graphs.can_draw():
        yield Finding("ok", "they draw.")
    else:
        advice = "reinstall the package pygraphviz, which carries Graphviz"
        yield Finding(
            "FIX", f"nothing here can draw them, so they show as text. To mend it, {advice}."
        )


def _class(port: int) -> Iterator[Finding]:
    address = own_addresses()[0]
    if is_loopback(address):
        yield Finding(
            "note",
            "this computer is on no network, so nobody can join `agentkit app --class`. "
            "Connect to the room's wifi, or turn on this computer's hotspot.",
        )
    elif problem := join_problem(address, port):
        yield Finding("note", f"students could not join at http://{address}:{port}: {problem}")
    else:
        yield Finding(
            "ok",
            f"http://{address}:{port} answers from this computer. Try it from a phone too: only "
            "that shows a firewall, or wifi that keeps devices apart (then use a hotspot).",
        )
