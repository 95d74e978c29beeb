"""Reading the command line."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import NoReturn

from core.cli import mistakes, projects, team
from core.errors import FusenError


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise FusenError("{cause} (see `{command} --help`).", cause=message, command=self.prog)


def parse(arguments: Sequence[str]) -> Namespace:
    parser = _Parser(
        prog="fusen",
        description="Annotate Japanese and English text with models at your side.",
        epilog="`fusen` alone opens the window, and `fusen NAME.fusen` opens a project in it.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: object, summary: str) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=action)
        return added

    # Finding the tools and the version would add a tenth to the time of a small import.
    if not arguments or arguments[0] not in ("import", "export", "search"):
        from importlib.metadata import version

        from core.cli import tool_arguments

        parser.add_argument("--version", action="version", version=f"fusen {version('fusen')}")
        tool_arguments.add_commands(command)
    projects.add_commands(command)
    team.add_commands(command)
    mistakes.add_commands(command)
    return parser.parse_args(arguments)
