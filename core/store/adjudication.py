"""Where annotators differ, and settling it. What is settled is the work of `GOLD`."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from core.documents import GOLD, Document, Kind, Mark, Review, Stage, in_reading_order
from core.errors import FusenError, Progress, Report, ignore, message, phrase
from core.store.corpus import in_chunks
from core.store.database import among
from core.store.decisions import loose_relations
from core.store.history import Edit, now
from core.store.marks import to_row
from core.store.project import Project
from core.store.schema import annotations, reviews


@dataclass(frozen=True)
class Claim:
    """One mark, and who of those who finished the text made it."""

    mark: Mark
    makers: tuple[str, ...]
    is_agreed: bool
    has_majority: bool


def shared_texts(project: Project, layer: str | None = None) -> Iterator[Document]:
    """Those that at least two have finished."""
    query = select(reviews.c.document_id).filter_by(stage=Stage.FINISHED).distinct()
    query = query.filter_by(layer=layer) if layer else query
    query = query.group_by(reviews.c.document_id, reviews.c.layer).having(func.count() > 1)
    with project.reading() as connection:
        ids = connection.scalars(query).all()
    return project.documents(ids)


def open_layers(document: Document) -> list[str]:
    """The layers that several have finished, and that are not settled."""
    layers = dict.fromkeys(review.layer for review in document.reviewed())
    return [each for each in layers if len(who := document.finishers(each)) > 1 and GOLD not in who]


def claims(document: Document) -> list[Claim]:
    """Marks agree when their attributes do too, and nobody is unsure of them."""
    found = []
    for layer in open_layers(document):
        finishers = document.finishers(layer)
        same: dict[Hashable, list[Mark]] = defaultdict(list)
        for mark in in_reading_order(document.annotations(layer)):
            if (mark.author or "") in finishers:
                same[mark.claim, repr(sorted(mark.attributes.items()))].append(mark)
        for marks in same.values():
            makers = tuple(sorted({mark.author or "" for mark in marks}))
            is_sure = not any(mark.details.get("unsure") for mark in marks)
            shown = max(
                marks, key=lambda mark: (bool(mark.details.get("unsure")), len(mark.details))
            )
            found.append(
                Claim(
                    shown,
                    makers,
                    is_sure and len(makers) == len(finishers),
                    2 * len(makers) > len(finishers),
                )
            )
    return found


def settle(project: Project, document: Document, chosen: Collection[Claim]) -> None:
    """Keep the agreed marks and those of the disputed ones that were chosen."""
    found = claims(document)
    kept = [each.mark for each in found if each.is_agreed or each in chosen]
    for layer in project.scheme().layers:
        if layer.kind is Kind.DOCUMENT and layer.is_exclusive:
            count = sum(mark.layer == layer.name for mark in kept)
            is_choice = (
                len({each.mark.label for each in found if each.mark.layer == layer.name}) > 1
            )
            if count > 1 or (is_choice and not count):
                raise FusenError("Tick exactly one label of “{layer}”.", layer=layer.name)
    loose = loose_relations((each.mark for each in found), kept)
    with project.edit(phrase("Adjudicate"), document) as edit:
        _write(edit, [(document, [mark for mark in kept if mark not in loose])])
        edit.describe(about=document.text[:60])


def settle_agreed(project: Project, report: Report = ignore) -> int:
    """Settle every text on which the annotators agree throughout. Returns how many."""
    count, last = 0, project.last_id()
    with project.edit(phrase("Adjudicate")) as edit:
        for chunk in in_chunks(filter(open_layers, shared_texts(project))):
            report(Progress(message("Comparing the annotators"), chunk[0].id or 0, last))
            agreed = [
                (document, [each.mark for each in found])
                for document, found in zip(chunk, map(claims, chunk), strict=True)
                if all(each.is_agreed for each in found)
            ]
            _write(edit, agreed)
            count += len(agreed)
    return count


def _write(edit: Edit, settled: Sequence[tuple[Document, Iterable[Mark]]]) -> None:
    by_layer: dict[str, list[int]] = defaultdict(list)
    rows, created = [], now()
    for document, marks in settled:
        assert document.id
        for layer in open_layers(document):
            by_layer[layer].append(document.id)
        for mark in marks:
            details = {name: value for name, value in mark.details.items() if name != "unsure"}
            gold = replace(mark, author=GOLD, created=created, details=details)
            rows.append(to_row(gold, document.id))
    for layer, ids in by_layer.items():
        for table in (annotations, reviews):  # what was begun as gold but never finished
            own = (among(table.c.document_id, ids), table.c.layer == layer, table.c.author == GOLD)
            edit.delete(table, edit.ids(table, *own))
        edit.insert(reviews, [(document_id, *Review(layer, GOLD)) for document_id in ids])
    edit.insert(annotations, rows)
