"""Labelling many places as one undo step."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from core.documents import Document, Mark, Status
from core.errors import FusenError, Progress, Report, ignore, message, phrase
from core.store.decisions import Decisions, Protected, delete_marks, is_anothers, seen, signer
from core.store.history import now
from core.store.marks import to_row
from core.store.project import Project
from core.store.schema import annotations

_PLACES_AT_ONCE = 2000


class Place(NamedTuple):
    document_id: int
    start: int
    end: int
    text: str  # as it was found


def label_places(
    project: Project,
    places: Iterable[Place],
    layer: str,
    label: str,
    report: Report = ignore,
    *,
    only_free: bool = False,
) -> int:
    """Returns how many changed.

    A span that has another label on this layer is relabelled. With `only_free`, every place that
    overlaps a decision on this layer is left as it is. So is a text where another annotator's work
    is protected.
    """
    remaining, count, last = iter(places), 0, project.last_id()
    with project.edit(phrase("Label all")) as edit:
        while chunk := sorted(set(islice(remaining, _PLACES_AT_ONCE))):
            report(Progress(message("Labelling"), chunk[0].document_id, last))
            own = {key: list(each) for key, each in groupby(chunk, attrgetter("document_id"))}
            old, rows = [], []
            for document in project.documents(own):
                assert document.id
                wanted = (
                    _free(project, document, own[document.id], layer)
                    if only_free
                    else own[document.id]
                )
                replaced, new = _label(project, document, wanted, layer, label)
                if any(is_anothers(project, document, mark) for mark in replaced):
                    with suppress(Protected):
                        decisions = Decisions(project, edit, document)
                        decisions.remove(replaced, keep_relations=True)
                        decisions.record(new, Status.ACCEPTED)
                        count += len(new)
                    continue
                old += replaced
                rows += [to_row(mark, document.id) for mark in new]
            delete_marks(edit, old)
            count += len(edit.insert(annotations, rows))
            edit.describe(about=f"{chunk[0].text[:60]} {label} × {count:,}")
    return count


def _free(project: Project, document: Document, places: list[Place], layer: str) -> list[Place]:
    decided = (m for m in document.marks if m.layer == layer and m.status is not Status.SUGGESTED)
    pieces = (piece for mark in seen(project, document, decided) for piece in mark.pieces)
    taken = {offset for piece in pieces for offset in range(*piece)}
    return [place for place in places if taken.isdisjoint(range(place.start, place.end))]


def _label(
    project: Project, document: Document, places: list[Place], layer: str, label: str
) -> tuple[list[Mark], list[Mark]]:
    there: dict[tuple[int, int], list[Mark]] = {}
    for mark in seen(project, document, document.annotations(layer)):
        if not mark.fragments:
            there.setdefault(mark.span, []).append(mark)
    author, created = signer(project, document, layer), now()
    replaced, new = [], []
    for _, start, end, text in places:
        if document.text[start:end] != text:
            raise FusenError("A text has changed since this search. Search again.")
        others = there.get((start, end), [])
        if all(mark.label != label for mark in others):
            replaced += others
            basis = others[0] if others else Mark(layer, start, end, status=Status.ACCEPTED)
            new.append(replace(basis, label=label, score=None, author=author, created=created))
    return replaced, new
