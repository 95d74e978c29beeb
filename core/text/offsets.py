"""How marks follow their text when it is edited."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.documents import Mark, Span, covering


@dataclass(frozen=True, slots=True)
class Splice:
    """Put `text` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str

    @property
    def growth(self) -> int:
        return len(self.text) - (self.end - self.start)

    def apply(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


def difference(old: str, new: str) -> Splice:
    """The smallest single splice that turns `old` into `new`."""
    start = _shared_start(old, new)
    tail = _shared_start(old[start:][::-1], new[start:][::-1])
    return Splice(start, len(old) - tail, new[start : len(new) - tail])


def _shared_start(first: str, second: str) -> int:
    # Halving with slice comparisons stays in C, which a loop over characters would not.
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def moved(mark: Mark, distance: int) -> Mark:
    if mark.start is None or mark.end is None or not distance:
        return mark
    return mark.at(mark.start + distance, mark.end + distance)


def follow(mark: Mark, splice: Splice, *, is_correction: bool = False) -> Mark | None:
    """The mark after an edit, or None when all that it marked is gone.

    Text typed inside a span joins it; text typed at either edge does not. A correction of exactly
    a span's words keeps the span.
    """
    if mark.start is None or mark.end is None or mark.end <= splice.start:
        return mark
    if mark.start >= splice.end:
        return moved(mark, splice.growth)
    left = [span for piece in mark.pieces if (span := _follow_span(piece, splice, is_correction))]
    if mark.ends:
        return with_ends(mark, *left) if len(left) == len(mark.ends) else None
    return with_pieces(mark, left) if left else None


def carried(marks: Iterable[Mark], old: str, new: str) -> list[Mark]:
    """The marks of one version of a text, placed on another as far as their words are in it."""
    if old == new:
        return list(marks)
    from rapidfuzz.distance import Levenshtein

    changes = Levenshtein.opcodes(old, new, score_hint=64)  # the hint keeps a long text quick
    splices = [
        Splice(each.src_start, each.src_end, new[each.dest_start : each.dest_end])
        for each in reversed(list(changes))
        if each.tag != "equal"
    ]
    placed = list(marks)
    for splice in splices:
        placed = [after for mark in placed if (after := follow(mark, splice))]
    return placed


def _follow_span(span: Span, splice: Splice, is_correction: bool) -> Span | None:
    start, end = span
    if end <= splice.start:
        return span
    if start >= splice.end:
        return start + splice.growth, end + splice.growth
    is_retyped = is_correction and splice.text and span == (splice.start, splice.end)
    if splice.start <= start and end <= splice.end and not is_retyped:
        return None
    return (
        start if start <= splice.start else splice.end + splice.growth,
        end + splice.growth if end >= splice.end else splice.start,
    )


def with_pieces(mark: Mark, pieces: Iterable[Span]) -> Mark:
    """The mark on these stretches of text. Those that touch become one."""
    apart: list[Span] = []
    for start, end in sorted(pieces):
        if apart and start <= apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    start, end = covering(apart)
    return replace(mark, start=start, end=end, fragments=tuple(apart) if len(apart) > 1 else ())


def with_ends(mark: Mark, source: Span, target: Span) -> Mark:
    """The mark as a relation from one span to another."""
    start, end = covering((source, target))
    return replace(mark, start=start, end=end, ends=(source, target))
