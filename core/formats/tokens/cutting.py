"""Cutting a text into tokens that its spans begin and end on."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise

from core.documents import ENTITIES, Mark, Span
from core.text.sentences import split_sentences
from core.text.words import words

_SPACE = re.compile(r"\s+")


def sentences_of(text: str, spans: Sequence[Span]) -> list[list[Span]]:
    """The tokens of each sentence. No token holds white space, and no span crosses a sentence."""
    cuts, starts = _cuts(text, spans)
    for start, end in spans:
        del starts[bisect_left(starts, start + 1) : bisect_left(starts, end)]
    openings = set(starts)
    sentences: list[list[Span]] = []
    for start, end in pairwise(cuts):
        if not text[start].isspace():
            if start in openings or not sentences:
                sentences.append([])
            sentences[-1].append((start, end))
    return sentences


def spaced_tokens(text: str, spans: Sequence[Span]) -> list[tuple[int, int, bool]]:
    """Tokens as spaCy has them: each may own one space, and other white space is a token."""
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    tokens: list[tuple[int, int, bool]] = []
    for start, end in pairwise(_cuts(text, spans)[0]):
        follows_word = start > 0 and not text[start - 1].isspace()
        if follows_word and text[start] == " " and start not in starts and start + 1 not in ends:
            tokens[-1] = (*tokens[-1][:2], True)
            start += 1
        if start < end:
            tokens.append((start, end, False))
    return tokens


def flattened(marks: Iterable[Mark]) -> list[Mark]:
    """Spans that do not overlap, in order. Entities go before others, and longer before shorter."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda m: (m.layer != ENTITIES, m.span[0] - m.span[1], m.span)):
        at = bisect_left(kept, mark.span, key=lambda other: other.span)
        neighbours = kept[max(at - 1, 0) : at + 1]
        if all(m.span[1] <= mark.span[0] or mark.span[1] <= m.span[0] for m in neighbours):
            kept.insert(at, mark)
    return kept


def _cuts(text: str, spans: Iterable[Span]) -> tuple[list[int], list[int]]:
    """Every place where a token may end, and those where a sentence begins."""
    sentences = split_sentences(text, "en")
    cuts = {0, len(text), *(edge for span in spans for edge in span)}
    cuts.update(edge for space in _SPACE.finditer(text) for edge in space.span())
    for sentence in sentences:
        cuts.add(sentence.start)
        cuts.update(sentence.start + edge for word in words(sentence.text) for edge in word)
    return sorted(cuts), [sentence.start for sentence in sentences]
