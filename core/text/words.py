"""Words for people to point at, and the smaller units that models tag."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from core.documents import Span

_LETTER = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ーｰ\uFE00-\uFE0F]]"
_UNIT = regex.compile(rf"{_LETTER}+|\p{{Nd}}+|(?![\s\x1c-\x1f])\X", regex.V1)
_WORD = regex.compile(
    rf"\p{{Nd}}+(?:[.,]\p{{Nd}}+)+|[{_LETTER}\p{{Nd}}]+(?:['’-]{_LETTER}+)*|(?!\s)\X", regex.V1
)
_INK, _INK_BEFORE = regex.compile(r"\S"), regex.compile(r"\S", regex.REVERSE)
_CHARACTER = regex.compile(r"\X")
JAPANESE = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Han}]")
# Sudachi refuses more than 49,149 bytes at once.
_SUDACHI_PIECE = regex.compile(r"[^。\n]{1,2000}[。\n]?|[。\n]")


@dataclass(frozen=True, slots=True)
class Morpheme:
    start: int
    end: int
    part_of_speech: tuple[str, ...]


def units(text: str) -> list[Span]:
    """A run of letters, a run of digits, or any other single character, such as one kanji."""
    return [found.span() for found in _UNIT.finditer(text)]


def words(text: str) -> list[Span]:
    """Words and punctuation marks; text with kanji or kana is cut by a dictionary."""
    if not JAPANESE.search(text):
        return [found.span() for found in _WORD.finditer(text)]
    return [(m.start, m.end) for m in morphemes(text) if text[m.start : m.end].strip()]


def word_at(text: str, offset: int) -> Span:
    """The word that holds this character; between words, the character itself."""
    return _around(text, offset, words) or character_at(text, offset)


def unit_at(text: str, offset: int) -> Span:
    """A whole word where the script spaces them, and otherwise one character."""
    return _around(text, offset, units) or character_at(text, offset)


def next_piece(
    text: str, offset: int, piece_at: Callable[[str, int], Span], *, forward: bool
) -> Span | None:
    """The word or character beyond an offset, past any white space."""
    found = (_INK if forward else _INK_BEFORE).search(
        text, *((offset,) if forward else (0, offset))
    )
    if not found:
        return None
    start, end = piece_at(text, found.start())
    return (max(start, offset), end) if forward else (start, min(end, offset))


def character_at(text: str, offset: int) -> Span:
    """All that a reader sees as one character, such as an emoji made of several."""
    found = _around(
        text, offset, lambda part: [each.span() for each in _CHARACTER.finditer(part)], 16
    )
    return found or (offset, offset)


def _around(
    text: str, offset: int, split: Callable[[str], list[Span]], reach: int = 100
) -> Span | None:
    origin = max(offset - reach, 0)
    spans = ((origin + start, origin + end) for start, end in split(text[origin : offset + reach]))
    return next(((start, end) for start, end in spans if start <= offset < end), None)


def morphemes(text: str) -> list[Morpheme]:
    return [
        Morpheme(piece.start() + m.begin(), piece.start() + m.end(), m.part_of_speech())
        for piece in _SUDACHI_PIECE.finditer(text)
        for m in sudachi().tokenize(piece[0])
    ]


@cache
def sudachi() -> Any:
    from sudachipy import Dictionary

    return Dictionary().create()
