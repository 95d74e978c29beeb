"""`fusen mistakes`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.cli.console import Console
from core.cli.projects import AddCommand
from core.errors import Progress
from core.formats import jsonl

if TYPE_CHECKING:
    from core.tools.mistakes import Mistake


def add_commands(command: AddCommand) -> None:
    listing = command("mistakes", mistakes, "list annotations that are probably wrong")
    listing.add_argument("project", metavar="PROJECT", type=Path)
    listing.add_argument("--layer", help="a layer of spans; by default the first")


def mistakes(given: Namespace, console: Console) -> None:
    from core.store.project import Project, Seat
    from core.tools.engine import Engine
    from core.tools.mistakes import check, standing

    with Project(given.project) as project:
        for step in check(Seat.at(project), given.layer, Engine(console.report, may_download=True)):
            if isinstance(step, Progress):
                console.report(step)
                continue
            found = list(standing(project, step.mistakes))
            sys.stdout.writelines(jsonl.line(_record(each)) for each in found)
            which = "the newest " * step.is_cut
            console.say(f"Likely mistakes in {which}{step.sentences:,} sentences: {len(found):,}.")
            if step.doubt and found:
                console.say(str(step.doubt))


def _record(mistake: "Mistake") -> dict[str, Any]:
    sides = {
        name: [
            {"start": m.start, "end": m.end, "label": m.label, "text": mistake.words(m.span)}
            for m in marks
        ]
        for name, marks in (("marked", mistake.marked), ("proposed", mistake.proposed))
    }
    return {
        "document": mistake.document_id,
        "kind": mistake.kind.value,
        "strength": round(mistake.strength, 2),
        **sides,
        "sentence": mistake.sentence,
    }
