"""Cutting a text into paragraphs or lines."""

import io
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain

from core.documents import Document
from core.text.offsets import moved


def stretches(lines: Iterable[str], *, by_line: bool) -> Iterator[tuple[int, str]]:
    """Each line, or each run of lines, that is not blank: where it starts, and its text."""
    run: list[str] = []
    start = position = 0
    for line in chain(lines, [""]):
        if run and (by_line or not line.strip()):
            yield start, "".join(run).rstrip("\r\n")
            run = []
        if line.strip():
            start = start if run else position
            run.append(line)
        position += len(line)


def pieces(document: Document, *, by_line: bool) -> Iterator[Document]:
    """Each takes the marks that start in it, which in these formats never cross a line."""
    marks = sorted(document.marks, key=lambda mark: mark.span)
    starts = [mark.span[0] for mark in marks]
    for start, text in stretches(io.StringIO(document.text, newline=""), by_line=by_line):
        inside = marks[bisect_left(starts, start) : bisect_left(starts, start + len(text))]
        own = tuple(moved(mark, -start) for mark in inside)
        yield Document(text, document.lang, dict(document.meta), own)
