"""Writing a person's decisions: whose they are, what they replace, and what hangs on them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.documents import (
    GOLD,
    READINGS,
    Document,
    Kind,
    Mark,
    Review,
    Span,
    Stage,
    Status,
    covering,
)
from core.errors import FusenError
from core.scheme import UNLABELLED
from core.store.history import Edit, now
from core.store.marks import DECIDED, parts_of, place, read_marks, to_row
from core.store.project import Project
from core.store.schema import MARKS, annotations, reviews
from core.store.settings import read_scheme
from core.text.offsets import with_ends


class Protected(FusenError):
    """The change would alter what another annotator did."""


def is_anothers(project: Project, document: Document, mark: Mark) -> bool:
    own = (None, "", signer(project, document, mark.layer))
    return mark.author not in own and mark.layer not in UNLABELLED


def is_worked_by_others(document: Document, marks: Iterable[Mark], annotator: str) -> bool:
    """A model has then learned their marks on this very text, and its suggestions would tell."""
    decisions = (m for m in marks if m.status is not Status.SUGGESTED and m.layer != READINGS)
    authors = {m.author or "" for m in decisions} | {each.author for each in document.reviewed()}
    return bool(authors - {annotator})


def signer(project: Project, document: Document, layer: str) -> str | None:
    """Someone who sees the agreed marks of an adjudicated text is changing those."""
    is_gold = project.sees_everyone and GOLD in document.finishers(layer)
    return GOLD if is_gold else project.annotator or None


def is_finished(project: Project, document: Document, layer: str) -> bool:
    finishers = document.finishers(layer)
    return bool(finishers) if project.sees_everyone else project.annotator in finishers


def seen(project: Project, document: Document, marks: Iterable[Mark]) -> list[Mark]:
    """Those of a document's marks that the project's annotator has before them."""
    marks = list(marks)
    is_telling = not project.sees_everyone and is_worked_by_others(
        document, marks, project.annotator
    )
    if is_telling or not project.has_suggestions:
        marks = [mark for mark in marks if mark.status is not Status.SUGGESTED]
    if project.sees_everyone:
        only = {r.layer: GOLD for r in document.reviewed() if r[1:] == (GOLD, Stage.FINISHED)}
    else:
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
        exclusive = {
            mark.layer
            for mark in marks
            if mark.kind is Kind.DOCUMENT and status is Status.ACCEPTED
            if (layer := scheme.layer(mark.layer)) and layer.is_exclusive
        }
        if exclusive:
            standing = (m for m in self._seen(marks) if m.status is Status.ACCEPTED)
            self.remove([m for m in standing if m.layer in exclusive and m.start is None])
        about = {(place(mark), mark.label) for mark in marks}
        signers = {m.layer: signer(self._project, self._document, m.layer) for m in marks}
        same = (mark for mark in self._seen(marks) if (place(mark), mark.label) in about)
        delete_marks(self.edit, (m for m in same if m.author in (signers[m.layer], None)))
        created = now()
        signed = (replace(mark, author=signers[mark.layer], created=created) for mark in marks)
        self.edit.insert(MARKS[status], [to_row(mark, self._id) for mark in signed])
        if status is Status.ACCEPTED:
            self.edit.set_scheme(scheme, scheme.covering((m.layer, m.kind, m.label) for m in marks))

    def remove(
        self, marks: Sequence[Mark], heir: Mark | None = None, *, keep_relations: bool = False
    ) -> None:
        """With every copy that is shown as the same mark. Relations go to the `heir`."""
        if not marks:
            return
        claims = {(mark.claim, place(mark)) for mark in marks}
        there = [mark for mark in self._seen(marks) if mark.status is Status.ACCEPTED]
        gone = [mark for mark in there if (mark.claim, place(mark)) in claims]
        if theirs := [mark for mark in gone if is_anothers(self._project, self._document, mark)]:
            self._copy_to_gold(theirs)
            self.remove(marks, heir, keep_relations=keep_relations)
            return
        delete_marks(self.edit, gone)
        for relation in loose_relations(gone, [mark for mark in there if mark not in gone]):
            if keep_relations or is_anothers(self._project, self._document, relation):
                continue
            if heir:
                ends = (heir.span if end == marks[0].span else end for end in relation.ends)
                move_mark(self.edit, relation, with_ends(relation, *ends))
            else:
                delete_marks(self.edit, [relation])

    def _copy_to_gold(self, theirs: Sequence[Mark]) -> None:
        """Someone else's work is never changed. A change is made to a copy, the agreed one."""
        document = replace(self._document, marks=tuple(decided(self.edit, self._id)))
        for mark in theirs:
            if len(finishers := document.finishers(mark.layer)) > 1:
                raise Protected("Several annotators have finished this text. Adjudicate it first.")
            if not finishers:
                raise Protected(
                    "This mark is part of unfinished work by {name}. Only they can change it.",
                    name=mark.author,
                )
        layers = {each.layer for each in document.reviewed()}
        layers = {each for each in layers if len(document.finishers(each) - {GOLD}) == 1}
        layers -= {each for each in layers if GOLD in document.finishers(each)}
        copies = (replace(m, author=GOLD) for m in document.agreed() if m.layer in layers)
        rows = [to_row(mark, self._id) for mark in copies]
        delete_marks(
            self.edit, (m for m in document.marks if m.author == GOLD and m.layer in layers)
        )
        self.edit.insert(annotations, rows)
        settled = [Review(layer, GOLD) for layer in sorted(layers)]
        self.edit.insert(reviews, [(self._id, *each) for each in settled])
        self._document = replace(self._document, reviews=(*document.reviewed(), *settled))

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
