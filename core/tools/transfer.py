"""Files into a project and out of it, for the window and the command line alike."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from core.documents import READINGS, Document, Review, Status
from core.errors import FusenError, Progress, Report, ignore, message
from core.files import is_project
from core.formats import Options, read_file
from core.store import counts
from core.store.project import Project
from core.store.shares import work_of


def incoming(project: Project, path: Path, options: Options) -> Iterator[Document]:
    if path.resolve() == project.path.resolve():
        raise FusenError("A project cannot be imported into itself.")
    if is_project(path):
        with Project(path) as other:
            yield from other.documents()
    else:
        yield from read_file(path, options)


def signed(documents: Iterable[Document], annotator: str | None) -> Iterable[Document]:
    """With what names no author taken as one annotator's work."""
    return (_signed(each, annotator) for each in documents) if annotator else documents


def _signed(document: Document, annotator: str) -> Document:
    marks = (
        m
        if m.author or m.status is Status.SUGGESTED or m.layer == READINGS
        else replace(m, author=annotator)
        for m in document.marks
    )
    said = (Review(layer, by or annotator, stage) for layer, by, stage in document.reviewed())
    return replace(document, marks=tuple(marks), reviews=tuple(dict.fromkeys(said)))


def outgoing(
    project: Project, annotator: str | None = None, report: Report = ignore
) -> Iterator[Document]:
    """Every text; or, for one annotator, the texts that they worked on with their marks alone."""
    if annotator and annotator not in (names := counts.annotators(project)):
        raise FusenError(
            "Nobody called “{name}” has worked in this project. Its annotators are: {names}.",
            name=annotator,
            names=", ".join(names) or "–",
        )
    last = project.last_id()
    for number, document in enumerate(project.documents()):
        if number % 500 == 0:
            report(Progress(message("Exporting"), document.id or 0, last))
        if not annotator:
            yield document
        elif (work := work_of(document, annotator)).marks or work.reviews:
            yield work
