"""Finding words and patterns in one text."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

import regex

from core.documents import Mark, Span
from core.errors import FusenError
from core.scheme import Layer
from core.text.folding import Folded, fold
from core.text.words import JAPANESE, word_at

PATIENCE = 2.0  # seconds that a regular expression may take over one text
RULES = "word list"  # what suggestions from a label's words and patterns give as their model

_LETTER = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}ーｰ]]"
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER})(?={_LETTER})", regex.V1)


class By(StrEnum):
    """The ways of searching."""

    TEXT = "text"
    WORD = "word"
    REGEX = "regex"
    LABEL = "label"
    LEMMA = "lemma"
    READING = "reading"
    POS = "pos"


def compiled(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise FusenError(
            "“{pattern}” is not a regular expression: {cause}.", pattern=pattern, cause=str(error)
        ) from error


def matches(pattern: regex.Pattern[str], text: str, patience: float = PATIENCE) -> list[Span]:
    try:
        found = pattern.finditer(text, timeout=patience)
        return [each.span() for each in found if each.end() > each.start()]
    except TimeoutError as error:
        raise FusenError(
            "The regular expression “{pattern}” takes too long. Make it simpler.",
            pattern=pattern.pattern,
        ) from error


def is_whole(text: str, start: int, end: int) -> bool:
    """京都 is no word in 東京都, nor "cat" in "category"."""
    if JAPANESE.search(text, start, end):
        return word_at(text, start)[0] == start and word_at(text, end - 1)[1] == end
    return not _INSIDE_WORD.match(text, start) and not _INSIDE_WORD.match(text, end)


def by_rules(layer: Layer, text: str, origin: int, patience: float) -> list[Mark]:
    """What the labels' word lists and patterns suggest. Of two that overlap, the longer wins."""
    found = [
        (span, label.name)
        for label in layer.labels
        for pattern in label.patterns
        for span in matches(compiled(pattern), text, patience)
    ]
    if any(label.words for label in layer.labels):
        found += _listed(layer, text)
    taken, marks = bytearray(len(text)), []
    for (start, end), label in sorted(found, key=lambda each: each[0][0] - each[0][1]):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            marks.append(Mark(layer.name, origin + start, origin + end, label, model=RULES))
    return marks


def _listed(layer: Layer, text: str) -> Iterator[tuple[Span, str]]:
    labels, lengths = _lexicon(layer)
    folded = Folded(text)
    for at in range(len(folded.text)):
        for length in lengths.get(folded.text[at : at + 2], ()) + lengths.get(folded.text[at], ()):
            if label := labels.get(folded.text[at : at + length]):
                span = folded.original(at, min(at + length, len(folded.text)))
                if is_whole(text, *span):
                    yield span, label


@lru_cache(maxsize=8)
def _lexicon(layer: Layer) -> tuple[dict[str, str], dict[str, tuple[int, ...]]]:
    """Each word's label, and the lengths of the words that begin with two characters."""
    labels = {fold(word): label.name for label in layer.labels for word in label.words}
    lengths: dict[str, set[int]] = {}
    for word in labels:
        lengths.setdefault(word[:2], set()).add(len(word))
    return labels, {opening: tuple(each) for opening, each in lengths.items()}
