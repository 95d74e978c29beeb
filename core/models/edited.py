"""Edited prose as lessons in commas, for every comma model. It needs no annotation."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from core.documents import COMMAS, Document, Span
from core.text.commas import corrected, is_gap, punctuating_commas, without_commas
from core.text.languages import sentence_language
from core.text.sentences import Sentence, split_sentences

LEAST_SCORE = 0.15  # a change that is less likely is never suggested

# Where a writer puts one too many: after a particle or an ending, or between two words.
_TEMPTING = regex.compile(
    r"(?<=\p{Hiragana})(?!\p{Hiragana})|(?<=[のをにがはでとて])|(?<=\w)(?= \w)"
)


@dataclass(frozen=True)
class Spoiled:
    """A sentence with its commas changed, and the spans of the marks that would put it right."""

    text: str
    lang: str
    changes: frozenset[Span]


def edited_sentences(documents: Iterable[Document]) -> Iterator[Sentence]:
    """The sentences as their editor wanted them, with accepted commas put in."""
    for document in documents:
        text = corrected(document.text, document.annotations(COMMAS))
        yield from split_sentences(text, document.lang or sentence_language(text, "en"))


def stripped(sentence: Sentence) -> Spoiled:
    text, gaps = without_commas(sentence.text, punctuating_commas(sentence.text))
    return Spoiled(text or sentence.text, sentence.lang, frozenset((gap, gap) for gap in gaps))


def spoil(sentence: Sentence, rng: random.Random) -> Spoiled:
    """With none, some or all of its commas, and now and then one too many."""
    text, comma = sentence.text, ","
    if sentence.lang == "ja":
        comma = "，" if rng.random() < 0.12 else "、"
        text = text.replace("、", comma)
        if comma == "，" and rng.random() < 0.5:
            text = text.replace("。", "．")
    kept = rng.choices([0, rng.random(), 1], weights=[0.55, 0.25, 0.2])[0]
    text, gaps = without_commas(
        text, [at for at in punctuating_commas(text) if rng.random() >= kept]
    )
    extras = set()
    if kept and rng.random() < 0.35:
        anywhere = rng.random() < 0.15
        places = range(len(text)) if anywhere else (m.start() for m in _TEMPTING.finditer(text))
        if free := [
            at for at in places if at and at not in gaps and is_gap(text, at, sentence.lang)
        ]:
            extra = rng.choice(free)
            text = text[:extra] + comma + text[extra:]
            gaps = [gap + (gap > extra) for gap in gaps]
            extras.add((extra, extra + 1))
    return Spoiled(text, sentence.lang, frozenset({(gap, gap) for gap in gaps} | extras))
