"""Finding every occurrence of something in a project, and strings that are labelled differently."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.documents import Document, Kind, Span, Status
from core.errors import FusenError, Progress, Report, ignore, message
from core.store.bulk import Place
from core.store.decisions import seen
from core.store.project import Project
from core.text.folding import fold
from core.text.matching import By
from core.tools.finders import FINDERS

CONTEXT = 60  # characters on either side
_TEXTS_A_STEP = 100


@dataclass(frozen=True)
class Query:
    text: str
    by: By = By.TEXT


class Hit(NamedTuple):
    document_id: int
    start: int
    end: int
    left: str
    text: str
    right: str
    labels: tuple[str, ...]  # of the annotations on exactly these characters

    @property
    def place(self) -> Place:
        return Place(self.document_id, self.start, self.end, self.text)


def search(project: Project, query: Query, report: Report = ignore) -> Iterator[list[Hit]]:
    """The hits in the order of the texts, in batches that take little time and may be empty."""
    if not query.text.strip():
        raise FusenError("There is nothing to search for.")
    finder = FINDERS[query.by](query.text)
    last = project.last_id()
    for page in project.pages(finder.candidates(project), _TEXTS_A_STEP):
        report(Progress(message("Searching"), page[0][0], last))
        if finder.reads_marks:
            documents = list(_as_seen(project, [row[0] for row in page]))
            found = {each.id: finder.find(each) for each in documents}
        else:
            found = {row[0]: finder.find(Document(row[1], id=row[0])) for row in page}
            documents = list(_as_seen(project, [row[0] for row in page if found[row[0]]]))
        finder.after_page(project)
        yield [hit for document in documents for hit in _hits(document, found[document.id])]


def inconsistencies(
    project: Project, layer: str
) -> Iterator[list[tuple[str, Counter[str]]] | None]:
    """None while it works, and last the strings that bear several labels, the commonest first."""
    labels: dict[str, Counter[str]] = defaultdict(Counter)
    written: dict[str, str] = {}
    for number, document in enumerate(_as_seen(project, None)):
        for mark in document.agreed():
            if mark.layer == layer and mark.label and mark.kind is Kind.SPAN and not mark.fragments:
                text = document.text[slice(*mark.span)]
                labels[key := fold(text)][mark.label] += 1
                written.setdefault(key, text)
        if number % 2000 == 0:
            yield None
    mixed = [(written[key], counts) for key, counts in labels.items() if len(counts) > 1]
    yield sorted(mixed, key=lambda each: -each[1].total())


def _as_seen(project: Project, ids: list[int] | None) -> Iterator[Document]:
    for document in project.documents(ids):
        accepted = (mark for mark in document.marks if mark.status is Status.ACCEPTED)
        yield replace(document, marks=tuple(seen(project, document, accepted)))


def _hits(document: Document, spans: Sequence[Span]) -> Iterator[Hit]:
    labels: dict[Span, dict[str, None]] = defaultdict(dict)
    for mark in document.marks:
        if mark.label and not mark.ends:
            labels[mark.span][mark.label] = None
    text = document.text
    for start, end in spans:
        left, right = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
        yield Hit(
            document.id or 0, start, end, left, text[start:end], right, (*labels[start, end],)
        )
