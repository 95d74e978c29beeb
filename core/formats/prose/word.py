"""Word documents: the body's paragraphs and tables in order, with ruby as readings."""

from collections.abc import Iterator
from typing import Any

import docx

from core.documents import READINGS, Document, Mark
from core.formats.archives import members, unpacking
from core.formats.marks import span_mark
from core.formats.source import Source

_LARGEST = 300 * 10**6  # bytes unpacked; python-docx holds them all
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, tab stops, and the copy of a drawing that is kept for older programs.
_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "Fallback")


def read(source: Source) -> Iterator[Document]:
    members(source, _LARGEST)
    with unpacking(source):
        body = docx.Document(source.rewound()).element.body
    text = _Text()
    text.add(body)
    yield Document("".join(text.parts).rstrip("\n"), marks=tuple(text.marks))


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


class _Text:
    """Walks the XML, since python-docx's own text omits insertions, ruby and content controls."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.marks: list[Mark] = []
        self._length = 0

    def add(self, element: Any) -> None:
        name = _name(element)
        if name == "t":
            self._write(element.text or "")
        elif name in _CHARACTERS:
            self._write(_CHARACTERS[name])
        elif name == "ruby":
            self._add_ruby(element)
        elif name not in _UNSEEN:
            for child in element:
                self.add(child)
        if name == "p":
            self._write("\n")
        elif name in ("tc", "tr") and self.parts and self.parts[-1] in ("\n", "\t"):
            self.parts[-1] = "\t" if name == "tc" else "\n"

    def _add_ruby(self, element: Any) -> None:
        start, reading = self._length, _Text()
        for child in element:
            (reading if _name(child) == "rt" else self).add(child)
        if reading.parts and start < self._length:
            value = "".join(reading.parts)
            self.marks.append(span_mark((start, self._length), None, READINGS, value=value))

    def _write(self, text: str) -> None:
        self.parts.append(text)
        self._length += len(text)
