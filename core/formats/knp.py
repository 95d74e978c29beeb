"""KNP's output, as in Kyoto University's corpora: the text and its named entities."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from core.documents import ENTITIES, Document, Mark, Review
from core.errors import message
from core.formats.marks import document_of, span_mark
from core.formats.source import RowError, Source
from core.text.offsets import Splice, follow, moved

_PHRASE = re.compile(r"[*+] (?:\d+ )?-?\d+[DPIA](?: |$)")
_MORPHEME = re.compile(r"((?:\\ |[^ ])+| ) .* ")
_ENTITY = re.compile(r"<NE:([A-Z_]+):(.+?)>(?=<|\s*$)")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x3000: 0x20}
_ID = re.compile(r"S-ID:(\S+)")
_BRACKETS = re.compile(r"括弧始:(\S+) 括弧終:(\S+) 括弧位置:(\d{1,9})")


@dataclass
class _Block:
    """A sentence, or something in brackets that was cut out of the one before."""

    header: str
    text: str
    marks: list[Mark]

    def document(self) -> object:
        """An id is the document's, a sentence's number, and a part's if brackets were cut out."""
        found = _ID.search(self.header)
        if not found or "-" not in found[1]:
            return object()
        has_parts = "括弧削除" in self.header or "括弧始" in self.header
        return found[1].rsplit("-", 1 + has_parts)[0]


def read(source: Source) -> Iterator[Document]:
    reviews = [Review(ENTITIES)] if "<NE:" in source.head else None
    for name, blocks in groupby(source.parsed(_records(source), _block), _Block.document):
        text, marks, start = "", list[Mark](), 0
        for block in blocks:
            if brackets := _BRACKETS.search(block.header):
                at = min(start + int(brackets[3]), len(text))
                splice = Splice(at, at, brackets[1] + block.text + brackets[2])
                marks = [kept for mark in marks if (kept := follow(mark, splice))]
                text, at = splice.apply(text), at + len(brackets[1])
            else:
                at = start = len(text)
                text += block.text
            marks += (moved(mark, at) for mark in block.marks)
        meta = {"id": name} if isinstance(name, str) else {}
        yield document_of(text, sorted(marks, key=lambda mark: mark.span), meta, reviews, "ja")


def _records(source: Source) -> Iterator[tuple[int, list[str]]]:
    lines: list[str] = []
    number = 0
    for number, line in source.lines():
        lines.append(line)
        if line.strip() == "EOS":
            yield number + 1 - len(lines), lines
            lines = []
    if any(line.strip() for line in lines):
        yield number + 1 - len(lines), lines


def _block(lines: list[str]) -> _Block:
    if lines[-1].strip() != "EOS":
        raise RowError(len(lines) - 1, message("the file ends in the middle of a sentence."))
    header, text = "", ""
    phrases: list[tuple[int, int, str]] = []  # row, where its text starts, features
    for row, line in enumerate(lines[:-1]):
        if _PHRASE.match(line):
            if line.startswith("+"):
                phrases.append((row, len(text), line))
        elif line.startswith("#") and not (text or phrases):
            header += line
        elif found := _MORPHEME.match(line):
            text += found[1].replace("\\ ", " ").replace("\\␣", " ")
        elif line.strip():
            raise RowError(row, message("this is not a line of KNP's format."))
    marks = []
    ends = [start for _, start, _ in phrases[1:]] + [len(text)]
    for (row, start, features), end in zip(phrases, ends, strict=False):
        for label, name in _ENTITY.findall(features):
            # The tag is on the phrase in which the name ends, and may spell it in full width.
            narrow, sought = text.translate(_NARROW), name.translate(_NARROW)
            at = narrow.find(sought, max(start + 1 - len(name), 0), end)
            at = narrow.rfind(sought, 0, end) if at < 0 else at
            if at < 0:
                raise RowError(row, message('"{name}" is not in its sentence.', name=name))
            marks.append(span_mark((at, at + len(name)), label))
    return _Block(header, text, marks)
