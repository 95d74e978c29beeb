"""Files into a project and out of it, for the window and the command line alike."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from core.documents import Document, Stage
from core.errors import FusenError, Progress, Report, message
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
    return (each.signed(annotator) for each in documents) if annotator else documents


def outgoing(
    project: Project, annotator: str | None, report: Report, *, only_finished: bool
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
        own = work_of(document, annotator) if annotator else document
        if only_finished:
            if any(review.stage is Stage.FINISHED for review in own.reviewed()):
                yield own
        elif not annotator or own.marks or own.reviews:
            yield own
