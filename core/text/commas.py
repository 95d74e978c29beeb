"""Where commas stand or could stand, and a text with comma marks applied."""

from collections.abc import Iterable
from functools import lru_cache

import regex

from core.documents import Mark

COMMAS = "、，,"

# Not the comma of 1,000 or of 二、三日, nor one inside an address such as a,b.
_PUNCTUATING = regex.compile(
    r"(?<![\p{Nd}一二三四五六七八九])[、，]|[、，](?![\p{Nd}一二三四五六七八九])"
    r"|(?<=\p{Nd})、|,(?![\x21\x23-\x26\x28-\x7e])|(?<![\x21-\x7e]),"
)
_ENGLISH_GAP = regex.compile(r"(?<=[\w.)\]\"”’'%])(?<!,[\"”’'])(?=[\"”’']?\s)")
_JAPANESE_GAP = regex.compile(
    r"(?<![、，,。「『（(\s])(?![、，,。．！？!?」』）)]|$)(?!(?<=[\x21-\x7e])[\x21-\x7e])"
    r"(?!(?<=\p{Nd}[，．]?)\p{Nd})"
)


def punctuating_commas(text: str) -> list[int]:
    return [found.start() for found in _PUNCTUATING.finditer(text)]


def is_gap(text: str, offset: int, lang: str) -> bool:
    """Whether a comma could go in here at all. In English it goes before a space."""
    return bool((_JAPANESE_GAP if lang == "ja" else _ENGLISH_GAP).match(text, offset))


@lru_cache(maxsize=4)  # asked once for each sentence
def japanese_comma(text: str) -> str:
    """The comma that the text itself uses; text that ends its sentences in ． uses ，."""
    counts = dict.fromkeys(COMMAS, 0)
    for offset in punctuating_commas(text):
        if text[offset] != "," or not text[max(offset - 1, 0) : offset].isascii():
            counts[text[offset]] += 1
    if any(counts.values()):
        return max(counts, key=counts.__getitem__)
    return "，" if text.count("．") > text.count("。") else "、"


def without_commas(text: str, offsets: Iterable[int]) -> tuple[str, list[int]]:
    """The text less the commas at these rising offsets, and the gaps where they stood."""
    pieces, gaps, position = [], [], 0
    for count, offset in enumerate(offsets):
        pieces.append(text[position:offset])
        gaps.append(offset - count)
        position = offset + 1
    return "".join(pieces) + text[position:], gaps


def corrected(text: str, marks: Iterable[Mark]) -> str:
    """Put each mark's value in the place of what it covers."""
    pieces, position = [], 0
    for mark in sorted(marks, key=lambda mark: mark.span):
        start, end = mark.span
        # The writer may have typed an accepted comma in since.
        is_there = mark.value and any(each in COMMAS for each in text[max(start - 1, 0) : end + 1])
        if start >= position and not (start == end and is_there):
            pieces += [text[position:start], mark.value or ""]
            position = end
    return "".join(pieces) + text[position:]
