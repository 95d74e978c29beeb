"""Writing a person's decisions: whose they are, what they replace, and what hangs on them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.documents import GOLD, READINGS, Document, Kind, Mark, Span, Stage, Status, covering
from core.store.history import Edit, now
from core.store.marks import DECIDED, parts_of, place, read_marks, to_row
from core.store.project import Project
from core.store.schema import MARKS
from core.store.settings import read_scheme
from core.text.offsets import with_ends


def signer(project: Project, document: Document, layer: str) -> str | None:
    """Someone who sees the agreed marks of an adjudicated text is changing those."""
    is_gold = project.sees_everyone and GOLD in document.finishers(layer)
    return GOLD if is_gold else project.annotator or None


def is_finished(project: Project, document: Document, layer: str) -> bool:
    finishers = document.finishers(layer)
    return bool(finishers) if project.sees_everyone else project.annotator in finishers


def seen(project: Project, document: Document, marks: Iterable[Mark]) -> list[Mark]:
    """Those of a document's marks that the project's annotator has before them."""
    if not project.has_suggestions:
        marks = [mark for mark in marks if mark.status is not Status.SUGGESTED]
    if project.sees_everyone:
        only = {r.layer: GOLD for r in document.reviewed() if r[1:] == (GOLD, Stage.FINISHED)}
    else:
        marks = list(marks)
        only = {mark.layer: project.annotator for mark in marks if mark.layer != READINGS}
    return [
        mark
        for mark in marks
        if mark.layer not in only
        or mark.status is Status.SUGGESTED
        or (mark.author or "") == only[mark.layer]
    ]


class Decisions:
    """Those of one edit about one document."""

    def __init__(self, project: Project, edit: Edit, document: Document) -> None:
        assert document.id
        self.edit, self._project, self._document, self._id = edit, project, document, document.id

    def record(self, marks: Sequence[Mark], status: Status) -> None:
        """In the place of the same person's earlier decision about the same thing."""
        if not marks:
            return
        scheme = read_scheme(self.edit.connection)
        about = {(place(mark), mark.label) for mark in marks}
        exclusive = {
            mark.layer
            for mark in marks
            if mark.kind is Kind.DOCUMENT and status is Status.ACCEPTED
            if (layer := scheme.layer(mark.layer)) and layer.is_exclusive
        }
        signers = {m.layer: signer(self._project, self._document, m.layer) for m in marks}
        replaced = [
            mark
            for mark in self._seen(marks)
            if ((place(mark), mark.label) in about and mark.author in (signers[mark.layer], None))
            or (mark.layer in exclusive and mark.start is None and mark.status is Status.ACCEPTED)
        ]
        delete_marks(self.edit, replaced)
        created = now()
        signed = (replace(mark, author=signers[mark.layer], created=created) for mark in marks)
        self.edit.insert(MARKS[status], [to_row(mark, self._id) for mark in signed])
        if status is Status.ACCEPTED:
            self.edit.set_scheme(scheme, scheme.covering((m.layer, m.kind, m.label) for m in marks))

    def remove(self, marks: Sequence[Mark], heir: Mark | None = None) -> None:
        """With the same marks by others, which are shown as one. Relations go to the `heir`."""
        if not marks:
            return
        claims = {mark.claim for mark in marks}
        there = [mark for mark in self._seen(marks) if mark.status is Status.ACCEPTED]
        gone = {m.id: m for m in (*marks, *there) if m.claim in claims}
        delete_marks(self.edit, gone.values())
        for relation in loose_relations(gone.values(), [m for m in there if m.id not in gone]):
            if heir:
                ends = (heir.span if end == marks[0].span else end for end in relation.ends)
                move_mark(self.edit, relation, with_ends(relation, *ends))
            else:
                delete_marks(self.edit, [relation])

    def _seen(self, around: Sequence[Mark]) -> list[Mark]:
        nearby = decided(self.edit, self._id, covering(mark.span for mark in around))
        return seen(self._project, self._document, nearby)


def loose_relations(gone: Iterable[Mark], left: Sequence[Mark]) -> list[Mark]:
    """The relations that have lost the span at one of their ends."""
    lost = {mark.span for mark in gone if mark.kind is Kind.SPAN}
    lost -= {mark.span for mark in left if mark.kind is Kind.SPAN}
    return [mark for mark in left if lost.intersection(mark.ends)]


def decided(edit: Edit, document_id: int, touching: Span | None = None) -> list[Mark]:
    return read_marks(edit.connection, [document_id], touching, DECIDED)[document_id]


def move_mark(edit: Edit, mark: Mark, moved: Mark) -> None:
    assert mark.id
    edit.update(
        MARKS[mark.status], [mark.id], start=moved.start, end=moved.end, parts=parts_of(moved)
    )


def delete_marks(edit: Edit, marks: Iterable[Mark]) -> None:
    marks = list(marks)
    for status in DECIDED:
        edit.delete(MARKS[status], (m.id for m in marks if m.status is status and m.id))
