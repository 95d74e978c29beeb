"""`fusen import` and `fusen export`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from core.cli.console import Console
from core.cli.inputs import STANDARD, opened
from core.documents import Document
from core.errors import FusenError
from core.formats import READERS, WRITERS, jsonl, write_file


def add_commands(command: Callable[[str, object, str], ArgumentParser]) -> None:
    importing = command("import", import_files, "add files to a project, creating it if needed")
    importing.add_argument("project", metavar="PROJECT", type=Path)
    importing.add_argument("files", metavar="FILE", nargs="+")
    importing.add_argument("--format", choices=READERS)
    exporting = command("export", export, "write a project's texts and marks")
    exporting.add_argument("project", metavar="PROJECT", type=Path)
    exporting.add_argument("out", metavar="OUT", help="a file, or - for standard output")
    exporting.add_argument("--format", choices=WRITERS)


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
