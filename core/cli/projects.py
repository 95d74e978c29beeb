"""`fusen import` and `fusen export`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from core.cli.console import Console
from core.cli.inputs import STANDARD, opened
from core.documents import Document
from core.errors import FusenError
from core.formats import jsonl, write_file


def import_files(given: Namespace, console: Console) -> None:
    from core.store.edits import add_documents
    from core.store.project import Project

    def documents() -> Iterator[Document]:
        for name in given.files:
            if Path(name).resolve() == given.project.resolve():
                raise FusenError("A project cannot be imported into itself.")
            with opened(name, given.format) as (found, _):
                yield from found

    is_new = not given.project.exists()
    try:
        with Project(given.project, create=True) as project:
            added = add_documents(project, documents())
    except FusenError:
        if is_new:
            given.project.unlink(missing_ok=True)
        raise
    console.say(f"Texts added to {given.project}: {len(added):,}")


def export(given: Namespace, _console: Console) -> None:
    from core.store.project import Project

    with Project(given.project) as project:
        if given.out == STANDARD:
            sys.stdout.writelines(jsonl.line(jsonl.export_record(d)) for d in project.documents())
        else:
            write_file(Path(given.out), project.documents())
