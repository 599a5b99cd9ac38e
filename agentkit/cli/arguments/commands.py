"""What every command's parser starts from."""

from argparse import ArgumentParser, _SubParsersAction
from typing import TypeAlias

from agentkit.cli.wrapping import WrappingFormatter

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"  # what add_subparsers returns


def add_command(commands: Commands, name: str, summary: str) -> ArgumentParser:
    return commands.add_parser(
        name, help=summary, description=summary, formatter_class=WrappingFormatter
    )
