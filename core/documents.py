"""Documents and their marks: the values that every other part passes around."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar, dataclass_transform

Span = tuple[int, int]
_Class = TypeVar("_Class")

ENTITIES = "entities"
RELATIONS = "relations"
CATEGORIES = "categories"  # labels of the whole text, from files that do not name their layer
READINGS = "readings"
NOTES = "notes"
COMMAS = "commas"
TRANSLATION = "translation"
TOPICS = "topics"

GOLD = "gold"  # the annotator whose marks are the agreed ones


class Status(StrEnum):
    ACCEPTED = "accepted"  # a person made or accepted it: an annotation
    SUGGESTED = "suggested"
    REJECTED = "rejected"


class Kind(StrEnum):
    SPAN = "span"
    POINT = "point"
    RELATION = "relation"
    DOCUMENT = "document"


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _value(kind: type[_Class]) -> type[_Class]:
    """Frozen for mypy alone. Freezing at run time makes each one five times as slow to build."""
    return dataclass(slots=True, unsafe_hash=True)(kind)


@_value
class Mark:
    """A span, a point (start == end), a relation, or a label of the whole document (no offsets).

    `details` may hold `attributes` (a dict), `note` (text) and `unsure` (true).
    """

    layer: str
    start: int | None = None
    end: int | None = None
    label: str | None = None
    value: str | None = None
    score: float | None = None
    status: Status = Status.SUGGESTED
    model: str | None = None
    author: str | None = None
    created: str | None = None
    details: dict[str, Any] = field(default_factory=dict, hash=False)
    id: int | None = field(default=None, compare=False)
    # With either of these, `start` and `end` just cover them: see `covering`.
    fragments: tuple[Span, ...] = ()  # of a discontinuous span: two or more, in order and apart
    ends: tuple[Span, ...] = ()  # of a relation: the span that it leaves, and the one it reaches

    @property
    def span(self) -> Span:
        """The offsets, with a label of the whole document placed at its start."""
        return self.start or 0, self.end or 0

    @property
    def pieces(self) -> tuple[Span, ...]:
        """The stretches of text that it stands on."""
        return self.fragments or self.ends or (self.span,)

    @property
    def kind(self) -> Kind:
        if self.start is None:
            return Kind.DOCUMENT
        return Kind.RELATION if self.ends else Kind.POINT if self.start == self.end else Kind.SPAN

    @property
    def attributes(self) -> dict[str, Any]:
        """An imported file can hold anything under that name."""
        values = self.details.get("attributes")
        return values if isinstance(values, dict) else {}

    @property
    def claim(self) -> Hashable:
        """What it says, whoever says it. Two annotators agree when their marks' claims do."""
        return self.layer, self.start, self.end, self.fragments, self.ends, self.label, self.value

    def at(self, start: int, end: int) -> "Mark":
        """The same mark elsewhere. A keystroke moves thousands, for which `replace` is too slow."""
        if not (self.fragments or self.ends):
            return Mark(self.layer, start, end, *_between_offsets(self))
        by = start - self.span[0]
        parts = shifted(self.fragments, by), shifted(self.ends, by)
        return Mark(self.layer, start, end, *_between_offsets(self), *parts)  # type: ignore[call-arg]


_between_offsets = attrgetter(*(each.name for each in fields(Mark)[3:-2]))


class Stage(StrEnum):
    FINISHED = "finished"  # nothing on this layer is left unmarked
    SKIPPED = "skipped"


class Review(NamedTuple):
    """Where one annotator stands with one layer of a document."""

    layer: str
    author: str = ""  # empty where a file does not say who
    stage: Stage = Stage.FINISHED


@_value
class Document:
    text: str
    lang: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()
    id: int | None = field(default=None, compare=False)
    reviews: tuple[Review, ...] | None = None  # None where a file does not say: see `reviewed`

    def annotations(self, layer: str) -> list[Mark]:
        return [m for m in self.marks if m.layer == layer and m.status is Status.ACCEPTED]

    def reviewed(self) -> tuple[Review, ...]:
        """Unless its file says otherwise, a text that came annotated is finished."""
        return implied_reviews(self.marks) if self.reviews is None else self.reviews

    def finishers(self, layer: str) -> set[str]:
        return {r.author for r in self.reviewed() if r.layer == layer and r.stage is Stage.FINISHED}

    def signed(self, annotator: str) -> "Document":
        """With what names no author taken as one annotator's work."""
        marks = (
            mark
            if mark.author or mark.status is Status.SUGGESTED or mark.layer == READINGS
            else replace(mark, author=annotator)
            for mark in self.marks
        )
        said = (Review(layer, by or annotator, stage) for layer, by, stage in self.reviewed())
        return replace(self, marks=tuple(marks), reviews=tuple(dict.fromkeys(said)))

    def agreed(self) -> list[Mark]:
        """One set of annotations, each claim once.

        On a layer that gold has finished they are gold's. On one that several named annotators
        have, they are those that most of them made.
        """
        voters: dict[str, set[str]] = {}
        for layer, author, stage in self.reviewed():
            if author and stage is Stage.FINISHED:
                voters.setdefault(layer, set()).add(author)
        alike: dict[Hashable, list[Mark]] = {}
        for mark in self.marks:
            if mark.status is Status.ACCEPTED:
                alike.setdefault(mark.claim, []).append(mark)
        agreed = []
        for marks in alike.values():
            names = voters.get(marks[0].layer, set())
            if GOLD in names:
                agreed += [mark for mark in marks if mark.author == GOLD][:1]
            elif len(names) < 2 or 2 * len(names & {mark.author for mark in marks}) > len(names):
                agreed.append(marks[0])
        return agreed


@dataclass(frozen=True)
class TrainedModel:
    """A model as it is kept in a folder or a project. Neither part can run code."""

    config: dict[str, Any]
    weights: bytes


def implied_reviews(marks: Iterable[Mark]) -> tuple[Review, ...]:
    accepted = Status.ACCEPTED  # An import asks this of every text, so it is worth making quick.
    return _finished(
        frozenset([(m.layer, m.author) for m in marks if m.label and m.status is accepted])
    )


@lru_cache(maxsize=256)
def _finished(work: frozenset[tuple[str, str | None]]) -> tuple[Review, ...]:
    return tuple(sorted({Review(layer, author or "") for layer, author in work}))


def covering(spans: Iterable[Span]) -> Span:
    starts, ends = zip(*spans, strict=True)
    return min(starts), max(ends)


def shifted(spans: Iterable[Span], distance: int) -> tuple[Span, ...]:
    return tuple((start + distance, end + distance) for start, end in spans)


def in_reading_order(marks: Iterable[Mark]) -> list[Mark]:
    """Sort by position, outer spans first. Document labels come best first."""
    return sorted(marks, key=lambda mark: (mark.start or 0, -(mark.end or 0), -(mark.score or 0)))
