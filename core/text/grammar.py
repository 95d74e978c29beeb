"""Each word's dictionary form, reading and part of speech, in Japanese and English."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from core.errors import phrase
from core.text.folding import fold
from core.text.sentences import split_sentences
from core.text.words import JAPANESE, sudachi
from resources import RESOURCES

# Universal Dependencies' tags, each with the UniDic categories that it stands for.
PARTS_OF_SPEECH = {
    "NOUN": (phrase("Noun"), ("名詞", "接頭辞", "接尾辞")),
    "PROPN": (phrase("Proper noun"), ("固有名詞",)),
    "PRON": (phrase("Pronoun"), ("代名詞",)),
    "VERB": (phrase("Verb"), ("動詞",)),
    "AUX": (phrase("Auxiliary"), ("助動詞",)),
    "ADJ": (phrase("Adjective"), ("形容詞", "形状詞")),
    "ADV": (phrase("Adverb"), ("副詞",)),
    "ADP": (phrase("Preposition or particle"), ("助詞",)),
    "DET": (phrase("Determiner"), ("連体詞",)),
    "NUM": (phrase("Number"), ("数詞",)),
    "CCONJ": (phrase("Conjunction"), ("接続詞",)),
    "INTJ": (phrase("Interjection"), ("感動詞",)),
    "PUNCT": (phrase("Punctuation"), ("補助記号",)),
}
_UNIVERSAL = {name: tag for tag, (_, names) in PARTS_OF_SPEECH.items() for name in names}
_PLAINER = {"SCONJ": "CCONJ", "PART": "ADP"}
_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


class Word(NamedTuple):
    start: int
    end: int
    lemma: str  # folded
    reading: str  # in katakana; empty in English
    tags: tuple[str, ...]  # the universal one first


def katakana(text: str) -> str:
    return fold(text).translate(_TO_KATAKANA)


def analyse(text: str) -> list[Word]:
    """A sentence with kana or kanji is taken for Japanese, and any other for English."""
    found: list[Word] = []
    for sentence in split_sentences(text, "en"):
        read = _japanese if JAPANESE.search(sentence.text) else _english
        found += read(sentence.text, sentence.start)
    return found


def _japanese(sentence: str, origin: int) -> Iterator[Word]:
    for each in sudachi().tokenize(sentence):
        if each.surface().strip():
            own = tuple(name for name in each.part_of_speech()[:4] if name != "*")
            tag = next((_UNIVERSAL[name] for name in own[1::-1] if name in _UNIVERSAL), "X")
            lemma, reading = fold(each.normalized_form()), katakana(each.reading_form())
            yield Word(origin + each.begin(), origin + each.end(), lemma, reading, (tag, *own))


def _english(sentence: str, origin: int) -> Iterator[Word]:
    for token in _pipeline()(sentence):
        if not token.is_space:
            start = origin + token.idx
            yield Word(
                start,
                start + len(token),
                fold(token.lemma_),
                "",
                (_PLAINER.get(token.tag_, token.tag_), token.tag_),
            )


@cache
def _pipeline() -> Any:
    import spacy

    return spacy.load(RESOURCES / "weights/english/pipeline")
