"""What a format can hold, and the count of what an export had to leave out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, Flag, auto
from functools import cache

from core.documents import (
    CATEGORIES,
    ENTITIES,
    GOLD,
    NOTES,
    RELATIONS,
    Document,
    Kind,
    Mark,
    Review,
    Span,
    Status,
    implied_reviews,
)
from core.errors import Message, phrase
from core.text.offsets import with_ends, with_pieces

USUAL_LAYERS = {Kind.SPAN: ENTITIES, Kind.RELATION: RELATIONS, Kind.DOCUMENT: CATEGORIES}


class Loss(Enum):
    EMPTY = phrase("Texts left out because they hold no word: {count:,}")
    OVERLAPS = phrase("Spans left out because they overlap another: {count:,}")
    BLANK = phrase("Spans left out because they hold only white space: {count:,}")
    POINTS = phrase("Marks between two characters left out: {count:,}")
    RELATIONS = phrase("Relations left out: {count:,}")
    LOOSE = phrase("Relations left out because an end is not an exported span: {count:,}")
    CATEGORIES = phrase("Labels of whole texts left out: {count:,}")
    NOTES = phrase("Notes on whole texts left out: {count:,}")
    VALUES = phrase("Readings, commas, translations and suchlike left out: {count:,}")
    UNLABELLED = phrase("Marks left out because they have no label: {count:,}")
    SUGGESTED = phrase("Suggestions left out: {count:,}")
    REJECTED = phrase("Rejected suggestions left out: {count:,}")
    DISPUTED = phrase(
        "Marks left out because annotators differ and have not adjudicated: {count:,}"
    )
    OTHERS = phrase("Marks left out because another annotator's stand for them: {count:,}")
    SPANCAT_ONLY = phrase("Overlapping spans kept for spancat but not for NER: {count:,}")
    FRAGMENTS = phrase("Discontinuous spans written as separate spans: {count:,}")
    TRIMMED = phrase("Spans written without the white space at their edges: {count:,}")
    JOINED = phrase(
        "Discontinuous spans that will read as one, since only a line break parts them: {count:,}"
    )
    RENAMED = phrase("Names written with _ for characters that the format forbids: {count:,}")
    LAYERS = phrase("Marks written without the name of their layer: {count:,}")
    DETAILS = phrase("Marks written without their attributes, note or other details: {count:,}")
    AUTHORS = phrase("Marks written without their annotator: {count:,}")
    HISTORY = phrase("Marks written without their date, model or score: {count:,}")
    META = phrase("Texts written without some or all of their metadata: {count:,}")
    LANGUAGE = phrase("Texts written without their language: {count:,}")
    REVIEWS = phrase("Texts written without whether they are finished or skipped: {count:,}")


class Holds(Flag):
    """What a format has room for, besides labelled spans."""

    NOTHING = 0
    POINTS = auto()
    RELATIONS = auto()
    CATEGORIES = auto()
    NOTES = auto()
    VALUES = auto()
    UNLABELLED = auto()
    FRAGMENTS = auto()
    SUGGESTED = auto()
    REJECTED = auto()
    LAYERS = auto()
    DETAILS = auto()
    AUTHORS = auto()
    HISTORY = auto()
    META = auto()
    LANGUAGE = auto()


_KINDS = {Kind.POINT: "POINTS", Kind.RELATION: "RELATIONS", Kind.DOCUMENT: "CATEGORIES"}


class Losses:
    def __init__(self) -> None:
        self._counts: Counter[Loss] = Counter()
        self._renamed: set[str] = set()

    def add(self, loss: Loss, count: int = 1) -> None:
        if count:
            self._counts[loss] += count

    def messages(self) -> list[Message]:
        return [Message(loss.value, {"count": n}) for loss in Loss if (n := self._counts[loss])]

    def held(self, document: Document, holds: Holds) -> list[Mark]:
        """The marks that such a format can take. Pass those it does take on to `written`."""
        marks = list(document.marks)
        if Holds.AUTHORS not in holds:
            others = [mark for mark in marks if mark.status is not Status.ACCEPTED]
            marks = document.agreed() + others
            kept_claims = {mark.claim for mark in marks if mark.status is Status.ACCEPTED}
            disputed = sum(
                mark.claim not in kept_claims and GOLD not in document.finishers(mark.layer)
                for mark in document.marks
                if mark.status is Status.ACCEPTED
            )
            self.add(Loss.DISPUTED, disputed)
            self.add(Loss.OTHERS, len(document.marks) - len(marks) - disputed)
        kept: list[Mark] = []
        room = _names(holds)
        for mark in marks:
            if lacking := [need for need in _needs(mark) if need not in room]:
                self.add(Loss[lacking[0]])
            elif mark.fragments and Holds.FRAGMENTS not in holds:
                self.add(Loss.FRAGMENTS)
                kept += (replace(mark, start=s, end=e, fragments=()) for s, e in mark.fragments)
            else:
                kept.append(mark)
        return kept

    def written(
        self,
        document: Document,
        marks: list[Mark],
        holds: Holds,
        reviews: Iterable[Review] | None = None,
    ) -> None:
        """Count what a text and its written marks go without.

        `reviews` are those that the file states, if it says more than its marks imply.
        """
        moved = {}
        if Holds.LAYERS not in holds:
            moved = {m.layer: USUAL_LAYERS.get(m.kind) for m in marks if not is_note(m)}
            self.add(Loss.LAYERS, sum(moved.get(m.layer, m.layer) != m.layer for m in marks))
        if Holds.DETAILS not in holds:
            self.add(Loss.DETAILS, sum(bool(m.details) for m in marks))
        if Holds.AUTHORS not in holds:
            self.add(Loss.AUTHORS, sum(bool(m.author) for m in marks))
        if Holds.HISTORY not in holds:
            self.add(Loss.HISTORY, sum(bool(m.created or m.model or m.score) for m in marks))
        self.add(Loss.META, bool(document.meta) and Holds.META not in holds)
        self.add(Loss.LANGUAGE, bool(document.lang) and Holds.LANGUAGE not in holds)
        if document.reviews is not None or reviews is not None:
            # Layers whose marks were left out are counted there, and names under AUTHORS.
            stated = implied_reviews(marks) if reviews is None else reviews
            gone = {m.layer for m in document.marks} - {m.layer for m in marks}
            before, after = (
                {(moved.get(r.layer, r.layer), r.stage) for r in each if r.layer not in gone}
                for each in (document.reviewed(), stated)
            )
            self.add(Loss.REVIEWS, before != after)

    def name(self, name: str, forbidden: str = r"\s") -> str:
        """A label or a layer's name, as a format that forbids some characters can spell it."""
        spelled = re.sub(forbidden, "_", name)
        if spelled != name and name not in self._renamed:
            self._renamed.add(name)
            self.add(Loss.RENAMED)
        return spelled

    def trimmed(self, text: str, marks: list[Mark]) -> list[Mark]:
        """With no span, and no relation's end, that begins or ends in white space."""
        kept = []
        for mark in marks:
            pieces = [tight(text, piece) for piece in mark.pieces]
            if mark.start is None or tuple(pieces) == mark.pieces:
                kept.append(mark)
            elif mark.ends:
                kept.append(with_ends(mark, *pieces))
            elif left := [(start, end) for start, end in pieces if start < end]:
                self.add(Loss.TRIMMED)
                kept.append(with_pieces(mark, left))
            else:
                self.add(Loss.BLANK)
        return kept

    def linked(self, marks: list[Mark]) -> list[Mark]:
        """Without the relations that lack a span to hold on to at either end."""
        spans = {mark.span for mark in marks if mark.kind in (Kind.SPAN, Kind.POINT)}
        kept = [mark for mark in marks if spans.issuperset(mark.ends)]
        self.add(Loss.LOOSE, len(marks) - len(kept))
        return kept


def tight(text: str, span: Span) -> Span:
    inside = text[slice(*span)]
    start = span[1] - len(inside.lstrip())
    return start, start + len(inside.strip())


def is_note(mark: Mark) -> bool:
    return mark.layer == NOTES and mark.start is None and mark.value is not None


@cache
def _names(holds: Holds) -> set[str | None]:
    return {each.name for each in holds}


def _needs(mark: Mark) -> Iterator[str]:
    """Each is the name of both a `Holds` and a `Loss`."""
    if mark.status is not Status.ACCEPTED:
        yield mark.status.name
    if is_note(mark):
        yield "NOTES"
        return
    if mark.value is not None:
        yield "VALUES"
    elif not mark.label:
        yield "UNLABELLED"
    if kind := _KINDS.get(mark.kind):
        yield kind
