"""Stretches of texts with their marks, and the fingerprints by which a model's are known again."""

import base64
import struct
import zlib
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from core.documents import Document, Mark, Span
from core.text.commas import COMMAS
from core.text.sentences import split_sentences

_UNCOUNTED = dict.fromkeys(map(ord, COMMAS + " \t\r\n\u3000"))


@dataclass(frozen=True)
class Excerpt:
    document: Document
    number: int = 0  # of the text that it is from: its id in a project, or its place in the files
    at: int = 0  # where it starts in that text
    is_partial: bool = False  # only what is marked in it is known
    is_divisible: bool = True

    @property
    def text(self) -> str:
        return self.document.text

    def sentences(self) -> list[Span]:
        if not self.is_divisible:
            return [(0, len(self.text))]
        return [(each.start, each.end) for each in split_sentences(self.text, "en")]

    def cut(self, spans: Iterable[Span]) -> Iterator["Excerpt"]:
        """The spans rise. A mark that is cut loses its label, and so says nothing."""
        waiting = sorted(self.document.marks, key=lambda mark: mark.span, reverse=True)
        reaching: list[Mark] = []
        for start, end in spans:
            while waiting and waiting[-1].span[0] < end:
                reaching.append(waiting.pop())
            reaching = [mark for mark in reaching if mark.span[1] > start]
            marks = tuple(_clipped(mark, start, end) for mark in reaching)
            document = replace(self.document, text=self.text[start:end], marks=marks)
            yield replace(self, document=document, at=self.at + start)

    def pieces(self, longest: int) -> Iterator["Excerpt"]:
        """Itself if it is short enough, else its paragraphs, and the sentences of a long one."""
        if len(self.text) <= longest or not self.is_divisible:
            return iter([self])
        paragraphs: list[list[Span]] = []
        for start, end in self.sentences():
            if not paragraphs or "\n" in self.text[paragraphs[-1][-1][1] : start]:
                paragraphs.append([])
            paragraphs[-1].append((start, end))
        return self.cut(
            span
            for own in paragraphs
            for span in (own if own[-1][1] - own[0][0] > longest else [(own[0][0], own[-1][1])])
        )

    def fingerprints(self) -> list[int]:
        return [fingerprint(self.text[start:end]) for start, end in self.sentences()]

    def without(self, seen: Container[int]) -> Iterator["Excerpt"]:
        """What is left of it, less the sentences that have these fingerprints."""
        sentences = self.sentences()
        is_new = {span: fingerprint(self.text[slice(*span)]) not in seen for span in sentences}
        if all(is_new.values()):
            return iter([self])
        runs = [list(run) for kept, run in groupby(sentences, is_new.get) if kept]
        return self.cut((run[0][0], run[-1][1]) for run in runs)


def _clipped(mark: Mark, start: int, end: int) -> Mark:
    first, last = max(mark.span[0], start), min(mark.span[1], end)
    if (first, last) != mark.span:
        mark = replace(mark, label=None, fragments=(), ends=())
    return mark.at(first - start, last - start)


def fingerprint(text: str) -> int:
    """A sentence is the same one whatever its commas and spaces."""
    return zlib.crc32(text.translate(_UNCOUNTED).encode(errors="replace"))


def fingerprints_of(excerpts: Iterable[Excerpt]) -> set[int]:
    return {each for excerpt in excerpts for each in excerpt.fingerprints()}


def packed(fingerprints: set[int]) -> str:
    return base64.b64encode(struct.pack(f"<{len(fingerprints)}I", *sorted(fingerprints))).decode()


def unpacked(text: str) -> set[int]:
    return {each for (each,) in struct.iter_unpack("<I", base64.b64decode(text))}
