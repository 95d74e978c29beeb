"""Comparing text whatever its width and letter case."""

import unicodedata
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate

import regex

from core.documents import Span

_CHARACTER = regex.compile(r"\X")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


_fold_character = lru_cache(maxsize=20_000)(fold)


class Folded:
    """A folded text, and the way back to the offsets of the original."""

    def __init__(self, original: str) -> None:
        self.text = original.casefold()
        self._edges: tuple[list[int], list[int]] | None = None
        if len(self.text) != len(original) or not unicodedata.is_normalized("NFKC", original):
            characters = _CHARACTER.findall(original)
            folded = list(map(_fold_character, characters))
            self.text = "".join(folded)
            self._edges = (_edges(folded), _edges(characters))

    def original(self, start: int, end: int) -> Span:
        if self._edges is None:
            return start, end
        folded, original = self._edges
        return original[bisect_right(folded, start) - 1], original[bisect_left(folded, end)]


def _edges(characters: list[str]) -> list[int]:
    return list(accumulate(map(len, characters), initial=0))
