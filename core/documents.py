"""Documents and their marks: the values that every other part passes around."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from operator import attrgetter
from typing import Any

ENTITIES = "entities"
COMMAS = "commas"
TRANSLATION = "translation"
TOPICS = "topics"


class Status(StrEnum):
    ACCEPTED = "accepted"  # a person made or accepted it: an annotation
    SUGGESTED = "suggested"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Mark:
    """A span, a point (start == end) or a label of the whole document (no offsets)."""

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

    @property
    def span(self) -> tuple[int, int]:
        """The offsets, with a label of the whole document placed at its start."""
        return self.start or 0, self.end or 0

    def at(self, start: int, end: int) -> "Mark":
        """The same mark elsewhere. A keystroke moves thousands, for which `replace` is too slow."""
        return Mark(self.layer, start, end, *_after_offsets(self))


_after_offsets = attrgetter(*(each.name for each in fields(Mark)[3:]))


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    lang: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()
    id: int | None = field(default=None, compare=False)

    def annotations(self, layer: str) -> list[Mark]:
        return [m for m in self.marks if m.layer == layer and m.status is Status.ACCEPTED]


@dataclass(frozen=True)
class TrainedModel:
    """A model as it is kept in a folder or a project. Neither part can run code."""

    config: dict[str, Any]
    weights: bytes


def in_reading_order(marks: Iterable[Mark]) -> list[Mark]:
    """Sort by position, outer spans first. Document labels come best first."""
    return sorted(marks, key=lambda mark: (mark.start or 0, -(mark.end or 0), -(mark.score or 0)))
