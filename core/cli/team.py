"""`fusen split`, `merge` and `agreement`."""

import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.cli.console import Console
from core.cli.projects import AddCommand
from core.errors import FusenError
from core.formats import jsonl

if TYPE_CHECKING:
    from core.tools.comparison import Pair


def add_commands(command: AddCommand) -> None:
    splitting = command("split", split, "write a share of a project for each annotator")
    merging = command("merge", merge, "merge the shares that came back")
    agreeing = command("agreement", agreement, "print how well the annotators agree on each layer")
    for each in (splitting, merging, agreeing):
        each.add_argument("project", metavar="PROJECT", type=Path)
    add = splitting.add_argument
    add("names", metavar="NAME", nargs="+")
    add("--out", type=Path, help="the folder for the shares; by default the project's")
    add("--overlap", type=float, default=20, help="the percentage of texts that several people get")
    add("--readers", type=int, default=2, help="how many people get each of those")
    add("--no-suggestions", action="store_true", help="switch suggestions off in the shares")
    add("--gold", type=int, default=20, help="how many texts of the gold set everyone gets")
    add("--again", action="store_true", help="also deal texts that are in a share already")
    merging.add_argument("shares", metavar="SHARE", nargs="+", type=Path)


def split(given: Namespace, console: Console) -> None:
    from core.store import shares
    from core.store.project import Project

    if not 0 <= given.overlap <= 100 or given.readers < 2 or given.gold < 0:
        raise FusenError("--overlap must be from 0 to 100, --readers 2 or more, --gold 0 or more.")
    plan = shares.Split(
        given.names,
        given.overlap / 100,
        given.readers,
        not given.no_suggestions,
        given.gold,
        given.again,
    )
    with Project(given.project) as project:
        sizes = shares.split(project, given.out or given.project.parent, plan, console.report)
    sys.stdout.writelines(jsonl.line({"file": str(p), "texts": n}) for p, n in sizes.items())


def merge(given: Namespace, console: Console) -> None:
    from core.store import merging
    from core.store.project import Project

    with Project(given.project) as project:
        results = merging.merge(project, given.shares, console.report)
    sys.stdout.writelines(jsonl.line(asdict(each)) for each in results)


def agreement(given: Namespace, _console: Console) -> None:
    from core.store.adjudication import shared_texts
    from core.store.project import Project
    from core.tools.comparison import compare

    with Project(given.project) as project:
        layers = project.scheme().layers
        found = {each.name: compare(shared_texts(project, each.name), each) for each in layers}
    if not any(each.pairs or each.against_gold for each in found.values()):
        raise FusenError("No text has been finished by two annotators yet.")
    for layer, each in found.items():
        record = {
            "layer": layer,
            "texts": each.texts,
            "f1": each.f1,
            "fleiss_kappa": each.fleiss_kappa,
            "krippendorff_alpha": each.krippendorff_alpha,
            "pairs": [_record(pair) for pair in each.pairs],
            "against_gold": [_record(pair) for pair in each.against_gold],
        }
        sys.stdout.write(jsonl.line(record))


def _record(pair: "Pair") -> dict[str, Any]:
    return {
        "annotators": [pair.first, pair.second],
        "texts": pair.texts,
        **pair.matches.report(),
        "cohen_kappa": pair.kappa,
        "confusion": [[*labels, count] for labels, count in pair.confusion.most_common()],
    }
