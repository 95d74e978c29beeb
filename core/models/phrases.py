"""A text's own key phrases: the noun phrases nearest to its meaning, as in EmbedRank.

Bennani-Smires et al. 2018, "Simple unsupervised keyphrase extraction using sentence embeddings".
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import regex

from core.runtime.encoder import Floats
from core.text.sentences import Sentence
from core.text.words import Morpheme, morphemes, words

_LONGEST = {"ja": 16, "en": 3}  # characters, words
_REDUNDANCY = 0.45
_CONTENT = regex.compile(r"[\p{L}--\p{Hiragana}]", regex.V1)
_WORD = regex.compile(r"\p{L}[\p{L}\p{Nd}'’-]+")
# With no tagger at hand, these endings are what gives a verb or an adverb away.
_NOT_NOUN = regex.compile(r"\p{Ll}{2,}[^e]ed|\p{Ll}{3,}[^ibp]ly|\p{L}+(n['’]t|['’](re|ve|ll|d|m))")
_BEFORE_VERB = regex.compile(
    r"(?i)to|i|we|you|s?he|it|they|who|will|[wc]ould|can|may|must|should|not"
)
_VAGUE = regex.compile(
    r"said|says|told|took|came|went|got|gave|began|held|found|beat|won|lost|left|built|brought"
    r"|sold|bought|sent|taught|born|(suggest|show|mean|expect|cost|use|need|want)s?|like|according"
    r"|new|good|great|best|sure|sorry|people|(time|year|day|week|month|minute|thing|way|lot)s?"
    r"|today|yesterday|tomorrow|near|inside|outside|despite|past|including|following|unlike|plus"
)


def candidates(sentence: Sentence) -> list[str]:
    if sentence.lang == "ja":
        return list(_japanese(sentence.text))
    return list(_english(sentence.text)) if sentence.lang == "en" else []


def _japanese(text: str) -> Iterator[str]:
    def is_nominal(morpheme: Morpheme) -> bool:
        kind, detail, use = morpheme.part_of_speech[:3]
        is_part = kind in ("名詞", "接頭辞") or (kind, detail) == ("接尾辞", "名詞的")
        return is_part and detail != "数詞" and use not in ("副詞可能", "助数詞", "助数詞可能")

    for nominal, group in groupby(morphemes(text), is_nominal):
        run = list(group)
        phrase = text[run[0].start : run[-1].end]
        is_whole = run[0].part_of_speech[0] != "接尾辞" and run[-1].part_of_speech[0] != "接頭辞"
        if nominal and is_whole and 1 < len(phrase) <= _LONGEST["ja"] and _CONTENT.search(phrase):
            yield phrase


def _english(text: str) -> Iterator[str]:
    from spacy.lang.en.stop_words import STOP_WORDS

    spans = words(text)
    tokens = [text[start:end] for start, end in spans]

    def is_nominal(at: int) -> bool:
        word = tokens[at]
        is_verb = at > 0 and word.islower() and _BEFORE_VERB.fullmatch(tokens[at - 1])
        is_empty = word.lower() in STOP_WORDS or _VAGUE.fullmatch(word)
        return bool(_WORD.fullmatch(word)) and not (
            is_verb or is_empty or _NOT_NOUN.fullmatch(word)
        )

    # A name and the plain words beside it are separate phrases.
    runs = groupby(range(len(tokens)), lambda at: is_nominal(at) and 1 + tokens[at].islower())
    for nominal, group in runs:
        run = list(group)[-_LONGEST["en"] :]
        if nominal:
            yield regex.sub(r"['’]s$", "", text[spans[run[0]][0] : spans[run[-1]][1]])


def choose(phrases: Sequence[str], vectors: Floats, relevance: Floats, count: int) -> list[int]:
    """Maximal marginal relevance: each pick is near the text and far from those before it."""
    chosen: list[int] = []
    likeness = np.zeros(len(phrases), dtype=np.float32)
    left = list(range(len(phrases)))
    while left and len(chosen) < count:
        best = max(left, key=lambda at: relevance[at] - _REDUNDANCY * likeness[at])
        chosen.append(best)
        likeness = np.maximum(likeness, vectors @ vectors[best])
        taken = phrases[best].lower()
        left = [
            at
            for at in left
            if taken not in phrases[at].lower() and phrases[at].lower() not in taken
        ]
    return chosen
