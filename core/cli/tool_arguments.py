"""The arguments of the commands that use tools. A tool's flags are made from its options."""

from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import fields
from functools import partial
from pathlib import Path

from core.cli import tools
from core.cli.projects import AddCommand
from core.formats import READERS
from core.tools.catalogue import TOOLS

_INPUT = "a project, a file or folder, or - for standard input"
_MOST = 2**32 - 1  # the largest seed that every library takes


def add_commands(command: AddCommand) -> None:
    command("tools", tools.list_tools, "list the tools and their models")

    run = command("run", tools.run, "print what tools suggest; a project keeps it too")
    run.add_argument("tools", metavar="TOOL[,TOOL]")
    evaluate = command("evaluate", tools.evaluate, "score a tool against the input's annotations")
    evaluate.add_argument("tools", metavar="TOOL")
    train = command("train", tools.train, "train a tool's model on the input's annotations")
    train.add_argument("tools", metavar="TOOL")
    compare = command(
        "compare", tools.compare, "score two of a tool's models, and list their errors"
    )
    compare.add_argument("tools", metavar="TOOL")
    for each in (run, evaluate, train, compare):
        each.add_argument("input", metavar="INPUT", help=_INPUT)
        each.add_argument(
            "--format", choices=READERS, help="the input's format, if its name misleads"
        )
        each.add_argument(
            "--lang", type=str.lower, help="the texts' language, instead of detecting it"
        )
    for each in (run, evaluate, compare):
        each.add_argument("--project", type=Path, help="use the models trained in this project")
    for each in (run, evaluate):
        _add_tool_options(each)
    compare.add_argument(
        "--model",
        action="append",
        default=[],
        help="twice: a name that `fusen tools` lists, `learned`, `in-use`, or a folder",
    )
    compare.add_argument(
        "--seen", action="store_true", help="include text that a model has learned from"
    )
    train.add_argument(
        "--out", type=Path, help="the folder to write; needed unless INPUT is a project"
    )
    train.add_argument("--layer", help="the project's layer that entities or labels learns from")
    methods = (
        f"{t.name}: {', '.join(m.name for m in t.methods)}" for t in TOOLS.values() if t.methods
    )
    train.add_argument("--model", help=f"the kind of model ({'; '.join(methods)})")
    train.add_argument(
        "--fresh", action="store_true", help="start from nothing, not from the shipped model"
    )
    train.add_argument("--dev", help="texts to tune on; by default a tenth of INPUT")
    train.add_argument("--epochs", type=partial(_whole, 1), help="the most rounds of training")
    train.add_argument("--seed", type=partial(_whole, 0), default=0)
    train.add_argument(
        "--work", type=Path, help="keep encoder states and checkpoints in this folder"
    )


def _add_tool_options(parser: ArgumentParser) -> None:
    explanations: dict[str, list[str]] = {}
    for tool in TOOLS.values():
        for option in fields(tool.options):
            choices = option.metadata["choices"]
            listed = f" ({', '.join(choices)})" if choices else ""
            explanations.setdefault(option.name, []).append(
                f"{tool.name}: {option.metadata['help']}{listed}"
            )
    group = parser.add_argument_group(
        "options of the tools", "Write TOOL=VALUE to reach one tool of several."
    )
    for name, lines in explanations.items():
        group.add_argument(
            f"--{name}",
            action="append",
            dest=f"option_{name}",
            metavar=name.upper(),
            help="; ".join(lines),
        )


def _whole(least: int, text: str) -> int:
    if not (text.isdecimal() and least <= int(text) <= _MOST):
        raise ArgumentTypeError(f"must be a whole number from {least} to {_MOST}")
    return int(text)
