"""How marks follow their text when it is edited."""

from dataclasses import dataclass

from core.documents import Mark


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


def follow(mark: Mark, splice: Splice) -> Mark | None:
    """The mark after an edit, or None when all that it marked is gone.

    Text typed inside a span joins it; text typed at either edge does not.
    """
    if mark.start is None or mark.end is None or mark.end <= splice.start:
        return mark
    if mark.start >= splice.end:
        return moved(mark, splice.growth)
    if splice.start <= mark.start and mark.end <= splice.end:
        return None
    start = mark.start if mark.start <= splice.start else splice.end + splice.growth
    end = mark.end + splice.growth if mark.end >= splice.end else splice.start
    return mark.at(start, end)
