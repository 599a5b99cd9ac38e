"""The options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agentkit.cli.tool_options import EMBEDDERS
from agentkit.host.language import LANGUAGES, gettext
from agentkit.models import MODEL_CHOICES
from agentkit.models.usage import Prices
from agentkit.run.budget import Budget


def add_language(parser: ArgumentParser) -> None:
    """Accept --language, which cli/language.py has already read."""
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help=gettext(
            "the language of help and messages (default: AGENTKIT_LANGUAGE, or the system's)"
        ),
    )


def add_run_options(parser: ArgumentParser) -> None:
    add_model(parser)
    add_tools(parser)
    parser.add_argument(
        "--user",
        metavar="NAME",
        help=gettext("add the tools remember and recall, which use this user's memory"),
    )
    parser.add_argument(
        "--step", action="store_true", help=gettext("wait for Enter after each event")
    )
    add_budget(parser)
    add_outputs(parser)


def add_budget(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=_budget,
        metavar="NAME=N,...",
        help=gettext("stop a run after so many calls, tokens, seconds or cost, as in calls=10"),
    )
    parser.add_argument(
        "--prices",
        type=_prices,
        metavar="IN,OUT",
        help=gettext("the prices of a million input and a million output tokens, as in 0.5,2"),
    )


def _budget(text: str) -> Budget:
    try:
        pairs = [item.split("=") for item in text.split(",")]
        return Budget(**{name.strip(): _number(limit) for name, limit in pairs})
    except (TypeError, ValueError):
        raise ArgumentTypeError(
            gettext(
                "must be like calls=10,tokens=5000,seconds=60,cost=0.05, not {text}",
                text=repr(text),
            )
        ) from None


def _number(text: str) -> Any:
    return int(text) if text.isdecimal() else float(text)


def _prices(text: str) -> Prices:
    try:
        input_price, output_price = map(float, text.split(","))
        return Prices(input_price, output_price)
    except ValueError:
        raise ArgumentTypeError(
            gettext("must be two numbers, such as 0.5,2, not {text}", text=repr(text))
        ) from None


def add_pattern_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-steps",
        type=whole_number(1, 10_000),
        metavar="N",
        help=gettext("the most steps that the pattern may take"),
    )
    parser.add_argument(
        "--system-prompt",
        metavar="TEXT",
        help=gettext("text to add to the pattern's own system prompt"),
    )


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        choices=MODEL_CHOICES,
        help=gettext("who writes the replies; choosing local agrees to the model's download"),
    )
    add_recordings(parser)


def add_recordings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--recordings",
        type=Path,
        metavar="FILE",
        help=gettext("play the replies in this file, which `agentkit record` made"),
    )


def add_tools(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tools",
        metavar="A,B",
        help=gettext("the tools to offer, each as a name, as plugin.tool or as FILE.py:NAME"),
    )
    parser.add_argument(
        "--plugins",
        type=Path,
        metavar="FOLDER",
        help=gettext("the folder of plugins (default: ./plugins)"),
    )
    parser.add_argument(
        "--docs",
        type=Path,
        metavar="PATH",
        help=gettext(
            "search these documents: a folder or a file of PDF, Word, Excel, HTML, "
            "notebooks or text"
        ),
    )
    parser.add_argument(
        "--by-meaning",
        nargs="?",
        const="english",
        choices=EMBEDDERS,
        help=gettext(
            "search by meaning instead of by keywords; this agrees to a download of 91 or 480 MB"
        ),
    )
    parser.add_argument(
        "--mcp",
        action="append",
        default=[],
        metavar="SERVER",
        help=gettext(
            "add the tools of an MCP server: a command, an address, or a file such as .mcp.json"
        ),
    )
    parser.add_argument(
        "--trust-mcp",
        action="store_true",
        help=gettext(
            "let servers on other computers mark a tool as read-only, so that it needs no approval"
        ),
    )
    parser.add_argument(
        "--skills",
        type=Path,
        metavar="FOLDER",
        help=gettext("add the tool load_skill, which offers each NAME/SKILL.md in this folder"),
    )


def add_outputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--break",
        dest="breakpoint",
        default="",
        metavar="WHERE",
        help=gettext("pause at a call (tool:NAME), at an error (error), or at any other text"),
    )
    parser.add_argument(
        "--otlp", metavar="URL", help=gettext("send the run to this address as OpenTelemetry spans")
    )
    parser.add_argument(
        "--otlp-content",
        action="store_true",
        help=gettext("put the prompts, replies, arguments and results in those spans"),
    )
    parser.add_argument(
        "--json", action="store_true", help=gettext("print each event as one line of JSON")
    )
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help=gettext("save the run in this file")
    )


def add_address(parser: ArgumentParser, default_port: int) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help=gettext("the address to listen on; any but 127.0.0.1 needs AGENTKIT_TOKEN"),
    )
    add_port(
        parser, gettext("the port to listen on (default: {port})", port=default_port), default_port
    )


def add_port(parser: ArgumentParser, help: str, default: int | None = None) -> None:
    parser.add_argument("--port", type=whole_number(1, 65535), default=default, help=help)


def add_no_browser(parser: ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help=gettext("do not open a browser"))


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """Return an argparse type that accepts the whole numbers from `low` to `high`."""

    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise ArgumentTypeError(
                gettext(
                    "must be a whole number from {low} to {high}, not {text}",
                    low=low,
                    high=high,
                    text=repr(text),
                )
            )
        return int(text)

    return convert
