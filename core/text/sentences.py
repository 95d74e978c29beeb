"""Sentence boundaries, by rule, so that an edit moves no boundary far from it."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from core.text.languages import sentence_language

LONGEST = 600  # characters; a longer run is cut at its best pause, so nothing is ever dropped
_LONGEST_QUOTATION = 150

_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_LINE_BREAK = regex.compile(rf"\r\n|[{_BREAKS}]")
_CONTINUES = regex.compile(r"(?<=[\p{Ll}\p{Lu},;] ?(?:\r\n|\n))\p{Ll}|(?<=[、，](?:\r\n|\n))\S")
_LEAD_IN = regex.compile(r"(?<=(?:,|\b(?:the|an?|of|in|to|and|by|for|with|from|at|on)) ?)")
_STOP = regex.compile(
    rf"(?P<quote>「[^「」]{{0,{_LONGEST_QUOTATION}}}」|『[^『』]{{0,{_LONGEST_QUOTATION}}}』"
    rf"|（[^（）]{{0,{_LONGEST_QUOTATION}}}）|\([^()]{{0,{_LONGEST_QUOTATION}}}\))"
    r"|(?:[。｡！？]|(?<![０-９Ａ-Ｚａ-ｚ])．|(?<=\p{Hiragana})[!?])[。！？!?」』）]*+(?![とっ][、て])"
    r"|(?P<latin>(?<![.!?…])[.!?…]++)[\"'”’»)\]]*+(?=\s++[\"'“‘„«(\[]?[^\p{Ll}])"
)
_ABBREVIATION = regex.compile(
    r"(?<=\b(?:\p{Lu}|\p{L}\.\p{L}|Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|Gen|Col|Capt|Lt|Sgt|Gov|Sen|Rep|Rev"
    r"|Inc|Ltd|Co|Corp|Nos?|Fig|Vol|pp?|vs?|cf|al|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)"
    r"|(?:^|\n)\d{1,2})\."
)
_PAUSES = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (r"[、，;]|,\s", r"\s", r"\p{Hiragana}(?!\p{Hiragana})", r"\X")
]


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    text: str
    lang: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def split_sentences(text: str, lang: str) -> list[Sentence]:
    """Every character but the white space between sentences lands in exactly one of them."""
    sentences = []
    for paragraph in _paragraphs(text):
        for run in _stops(text, *paragraph):
            for start, end in _windows(text, *run):
                piece = text[start:end]
                if body := piece.strip():
                    first = end - len(piece.lstrip())
                    sentences.append(Sentence(first, body, sentence_language(body, lang)))
    return sentences


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Lines, joined where one was wrapped in the middle of a sentence."""
    start = 0
    for found in _LINE_BREAK.finditer(text):
        if not _CONTINUES.match(text, found.end()) and not _LEAD_IN.match(text, found.start()):
            yield start, found.start()
            start = found.end()
    yield start, len(text)


def _stops(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for found in _STOP.finditer(text, start, end):
        if found["quote"] or (found["latin"] == "." and _ABBREVIATION.match(text, found.start())):
            continue
        yield start, found.end()
        start = found.end()
    yield start, end


def _windows(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST:
        pauses = (pause.search(text, start + LONGEST // 2, start + LONGEST) for pause in _PAUSES)
        cut = next(found.end() for found in pauses if found)
        yield start, cut
        start = cut
    yield start, end
