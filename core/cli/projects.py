"""`fusen import`, `export` and `search`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from pathlib import Path

from core.cli.console import Console
from core.cli.inputs import STANDARD
from core.documents import Document
from core.errors import FusenError
from core.formats import (
    OFFSETS,
    READERS,
    SPLITS,
    WRITERS,
    Options,
    jsonl,
    read_stream,
    write_file,
    write_stream,
)
from core.text.matching import By

AddCommand = Callable[[str, object, str], ArgumentParser]


def add_commands(command: AddCommand) -> None:
    importing = command("import", import_files, "add files to a project, creating it if needed")
    exporting = command("export", export, "write a project's texts and marks")
    searching = command("search", search, "print one JSON line for every occurrence")
    for each in (importing, exporting, searching):
        each.add_argument("project", metavar="PROJECT", type=Path)
    add = importing.add_argument
    add("files", metavar="FILE", nargs="+", help="a file, a folder, or - for standard input")
    add("--format", type=str.lower, choices=READERS, help="if it is not recognised")
    add("--text-column", metavar="NAME", help="the column of a table that holds the texts")
    add("--label-column", metavar="NAME", help="a column that holds a label of each text")
    add("--split", choices=SPLITS, default="file", help="what makes one text in running prose")
    add("--offsets", choices=OFFSETS, help="how a doccano file counts, where that is in doubt")
    add("--annotator", metavar="NAME", help="whose work the unsigned marks are")
    add("--match", action="store_true", help="put marks on the project's texts of the same wording")
    add("--skip-bad", action="store_true", help="leave out bad records, instead of stopping")
    add = exporting.add_argument
    add("out", metavar="OUT", help="a file, a folder for brat, or - for standard output")
    add(
        "--format", type=str.lower, choices=WRITERS, help="by default from OUT's ending, else fusen"
    )
    add("--annotator", metavar="NAME", help="only this person's work")
    add("--finished", action="store_true", help="only the texts that are finished")
    searching.add_argument("query", metavar="QUERY")
    searching.add_argument("--by", choices=[each.value for each in By], default=By.TEXT.value)


def import_files(given: Namespace, console: Console) -> None:
    from core.store.corpus import add_documents
    from core.store.project import Project
    from core.tools import transfer

    def skip(problem: FusenError) -> None:
        console.say(f"Skipped: {problem}")

    options = Options(
        format=given.format,
        text_column=given.text_column,
        label_column=given.label_column,
        split=given.split,
        offsets=given.offsets,
        skip=skip if given.skip_bad else None,
        report=console.report,
    )

    def documents(project: Project) -> Iterator[Document]:
        for name in given.files:
            if name == STANDARD:
                yield from read_stream(sys.stdin.buffer, "standard input", options)
            else:
                yield from transfer.incoming(project, Path(name), options)

    is_new = not given.project.exists()
    try:
        with Project(given.project, create=True) as project:
            new = transfer.signed(documents(project), given.annotator)
            names = ", ".join(Path(name).name for name in given.files[:3])
            added = add_documents(project, new, about=names, matching=given.match)
    except (FusenError, KeyboardInterrupt):
        if is_new:
            given.project.unlink(missing_ok=True)
        raise
    console.say(f"Texts added to {given.project}: {len(added):,}")


def export(given: Namespace, console: Console) -> None:
    from core.store.project import Project
    from core.tools import transfer

    with Project(given.project) as project:
        documents = transfer.outgoing(
            project, given.annotator, console.report, only_finished=given.finished
        )
        if given.out == STANDARD:
            name = given.format or "fusen"
            losses = write_stream(sys.stdout.buffer, documents, name, project.scheme())
        else:
            losses = write_file(Path(given.out), documents, given.format, project.scheme())
    for loss in losses:
        console.say(str(loss))


def search(given: Namespace, _console: Console) -> None:
    from core.store.project import Project
    from core.tools import search as searching

    with Project(given.project) as project:
        for hits in searching.search(project, searching.Query(given.query, By(given.by))):
            for hit in hits:
                fields = hit._asdict()
                sys.stdout.write(jsonl.line({"document": fields.pop("document_id"), **fields}))
