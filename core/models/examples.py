"""What people's work on a layer says, and what it leaves open, as examples to learn from."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from core.documents import Document, Kind, Mark, Status
from core.scheme import Layer
from core.text.offsets import moved
from core.text.sentences import split_sentences

_OPENING = 4000  # characters that a label of the whole text is judged by
_Placed = tuple[str, tuple[Mark, ...], int]  # a sentence, its marks and its start


@dataclass(frozen=True)
class Example:
    """A sentence, or a text's opening. Only in a finished one is the lack of a mark an answer."""

    text: str
    accepted: tuple[Mark, ...]  # one with no label is a stretch about which nothing is known
    rejected: tuple[Mark, ...]
    is_finished: bool
    source: int = 0  # the same for all the examples from one text, and from copies of it
    start: int = 0  # of a sentence, in its text


def opening(text: str) -> str:
    return text.lstrip()[:_OPENING]


def examples_in(document: Document, layer: Layer) -> Iterator[Example]:
    """The most telling first, since only some of a long text may be taken."""
    names = {label.name for label in layer.labels}
    rejected = [mark for mark in document.marks if mark.status is Status.REJECTED]
    decided = [
        # Tags cannot hold a span with a gap in it.
        replace(mark, label=None) if mark.fragments or mark.label not in names else mark
        for mark in (*document.agreed(), *rejected)
        if mark.layer == layer.name and mark.kind is layer.kind
    ]
    is_finished = bool(document.finishers(layer.name))
    source = zlib.crc32(document.text.encode(errors="replace"))
    parts: Iterable[_Placed] = [(opening(document.text), tuple(decided), 0)]
    if layer.kind is Kind.SPAN:
        sentences = list(_placed(document.text, decided))
        marked = [each for each in sentences if each[1]]
        marked.sort(key=lambda each: -max(mark.id or 0 for mark in each[1]))
        plain = (each for each in sentences if not each[1])
        parts = filter(None, chain.from_iterable(zip_longest(marked, plain)))
    for text, marks, start in parts:
        accepted = tuple(mark for mark in marks if mark.status is Status.ACCEPTED)
        refused = tuple(mark for mark in marks if mark.status is Status.REJECTED and mark.label)
        if text.strip() and (is_finished or refused or any(mark.label for mark in accepted)):
            yield Example(text, accepted, refused, is_finished, source, start)


def by_sentence(text: str, spans: Iterable[Mark]) -> Iterator[tuple[str, tuple[Mark, ...]]]:
    """Each sentence and its marks. A mark that leaves its sentence loses its label."""
    return (each[:2] for each in _placed(text, spans))


def _placed(text: str, spans: Iterable[Mark]) -> Iterator[_Placed]:
    marks = sorted(spans, key=lambda mark: mark.span, reverse=True)
    active: list[Mark] = []
    for sentence in split_sentences(text, "en"):
        while marks and marks[-1].span[0] < sentence.end:
            active.append(marks.pop())
        active = [mark for mark in active if mark.span[1] > sentence.start]
        inside = (
            mark
            if sentence.start <= mark.span[0] and mark.span[1] <= sentence.end
            else replace(mark, label=None)
            for mark in active
        )
        yield sentence.text, tuple(moved(mark, -sentence.start) for mark in inside), sentence.start
