"""Reads a pair of files, given either one."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from core.documents import Document, Mark, Span, covering
from core.errors import FusenError
from core.formats.brat import LINE_BREAK, UNSURE
from core.formats.counting import QUOTED_COUNTS, is_quoted, recounted
from core.formats.marks import document_of, misquoted, relation_mark, span_mark, unknown_end
from core.formats.source import Source, check_size
from core.text.offsets import with_pieces

_SPAN = re.compile(r"(T\S*)\s+(\S+) +(\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(.*))?", re.S)
_LINES = {
    "E": re.compile(r"(\S+)\s+\S+:(\S+)((?:\s+\S+:\S+)*)\s*"),
    "R": re.compile(r"(\S+)\s+(\S+) +\S+:(\S+) +\S+:(\S+)(?:\s.*)?"),
    "*": re.compile(r"\S+\s+(\S+)((?: +\S+){2,})\s*"),
    "A": re.compile(r"\S+\s+(\S+) +(\S+)(?: +(.*?))?\s*"),
    "N": re.compile(r"\S+\s+(\S+) +(\S+) +(\S+)(?:\s.*)?"),
    "#": re.compile(r"\S+\s+\S+\s+(\S+)(?:\s(.*))?"),
}
_LINES["M"] = _LINES["A"]
_ORDER = "TER*"  # a line may refer to one further down, so those that define ids go first


def read(source: Source) -> Iterator[Document]:
    is_marks = source.suffix == ".ann"
    other = ".txt" if is_marks else ".ann"
    name = PurePosixPath(source.name)
    path = source.path.with_suffix(other) if source.path else None
    if path is None or (is_marks and not path.is_file()):
        raise FusenError("{file} needs both its .txt and its .ann file.", file=source.name)
    meta = {"file": str(name.with_suffix(".txt")) if is_marks else source.name}
    if not path.is_file():
        yield Document(source.text(), meta=meta)
        return
    with path.open("rb") as stream:
        partner = Source(stream, str(name.with_suffix(other)), source.options)
        check_size(partner.size, partner.name)
        texts, marks = (partner, source) if is_marks else (source, partner)
        text = texts.text()
        lines = [(number, line) for number, line in marks.lines() if line.strip()]
        lines.sort(key=lambda line: _ORDER.find(line[1][0]) % (len(_ORDER) + 1))
        has_bom = texts.encoding.lower() == "utf-8-sig"
        standoff = _Standoff(text, [line for _, line in lines], has_bom=has_bom)
        found = [mark for made in marks.parsed(lines, standoff.add) for mark in made]
    yield document_of(text, found, meta)


class _Standoff:
    def __init__(self, text: str, lines: list[str], *, has_bom: bool) -> None:
        self._text = text
        self._marks: dict[str, Mark] = {}
        # Versions of brat have counted differently, and some count a byte order mark.
        ways = [(count, shift) for shift in range(1 + has_bom) for count in QUOTED_COUNTS]
        spans = [found for line in lines if (found := _SPAN.fullmatch(line))]
        self._way = max(ways, key=lambda way: sum(bool(self._pieces(s, *way)) for s in spans))
        # An event stands for its trigger, and may be an argument of one above it.
        events = (_LINES["E"].fullmatch(line) for line in lines if line.startswith("E"))
        self._triggers = {event[1]: event[2] for event in events if event}

    def add(self, line: str) -> list[Mark]:
        """The marks that a line makes. Attributes and notes go into marks made before."""
        kind = line[0]
        found = _LINES.get(kind, _SPAN).fullmatch(line)
        if not found:
            raise FusenError("this is not a line of brat's format.")
        if kind == "T":
            return [self._marks.setdefault(found[1], self._span(found))]
        if kind == "R":
            return [self._marks.setdefault(found[1], self._relation(*found.groups()[1:]))]
        if kind == "E":
            roles = (argument.rpartition(":") for argument in found[3].split())
            # brat numbers a role that is filled more than once: Theme, Theme2.
            return [self._relation(_unnumbered(role), found[2], end) for role, _, end in roles]
        if kind == "*":
            return [self._relation(found[1], *pair) for pair in pairwise(found[2].split())]
        if kind == "#":
            details = self._mark(found[1]).details
            notes = (details.get("note"), (found[2] or "").strip().replace("\v", "\n"))
            details["note"] = "\n".join(filter(None, notes))
        elif (found[1], found[3]) == (UNSURE, None):
            self._mark(found[2]).details["unsure"] = True
        else:
            self._mark(found[2]).details.setdefault("attributes", {})[found[1]] = found[3] or True
        return []

    def _mark(self, name: str) -> Mark:
        try:
            return self._marks[self._triggers.get(name, name)]
        except KeyError:
            raise unknown_end(name) from None

    def _relation(self, label: str, source: str, target: str) -> Mark:
        return relation_mark(self._mark(source).span, self._mark(target).span, label)

    def _pieces(self, line: re.Match[str], count: str, shift: int) -> list[Span]:
        """Empty unless they hold the text that the line quotes."""
        stated = [(max(start - shift, 0), end - shift) for start, end in _offsets(line)]
        pieces = [recounted(self._text, piece, count) for piece in stated]
        is_right = all(pieces) if line[4] is None else is_quoted(self._text, pieces, line[4])
        return sorted(filter(None, pieces)) if is_right else []

    def _span(self, line: re.Match[str]) -> Mark:
        pieces = self._pieces(line, *self._way)
        if not pieces:
            raise misquoted(*covering(_offsets(line)), line[4] or "")
        gaps = [(before[1], after[0]) for before, after in pairwise(pieces)]
        pieces += [gap for gap in gaps if LINE_BREAK.fullmatch(self._text, *gap)]
        return with_pieces(span_mark(covering(pieces), line[2]), pieces)


def _offsets(line: re.Match[str]) -> list[Span]:
    return [(int(start), int(end)) for start, end in map(str.split, line[3].split(";"))]


def _unnumbered(role: str) -> str:
    """Arg0 and Arg1 are different roles, though."""
    return role if re.fullmatch(r"(?i)arg\d+", role) else re.sub(r"(?<=\D)\d+$", "", role)
