"""doccano's JSONL, in each of the shapes that its versions have written."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import islice
from typing import BinaryIO

from msgspec import Struct, field

from core.documents import Document, Kind, Span
from core.errors import FusenError
from core.formats.counting import CODE_POINTS, UTF_16, in_utf_16, recounted
from core.formats.losses import Holds, Losses, is_note, tight
from core.formats.marks import (
    category_mark,
    document_of,
    language_code,
    misfit,
    note_mark,
    of_kind,
    relation_mark,
    span_mark,
    unknown_end,
)
from core.formats.records import Record, encoded, good_records, leftovers, read_records, shaped
from core.formats.source import OFFSETS, Source
from core.formats.spool import surveyed
from core.scheme import Scheme

_HOLDS = Holds.RELATIONS | Holds.CATEGORIES | Holds.NOTES | Holds.META | Holds.LANGUAGE
_RECORDS_LOOKED_AT, _WITNESSES = 20_000, 200
_IMPOSSIBLE = 1000  # faults, for a span that cannot be where a way of counting puts it


class _Entity(Struct):
    label: str | int
    start_offset: int | None = None
    end_offset: int | None = None
    id: str | int | None = None
    user: str | int | None = None


class _Relation(Struct):
    from_id: str | int
    to_id: str | int
    type: str | int | None = None


class _Comment(Struct):
    comment: str


_Label = str | int | tuple[int, int, str | int] | _Entity


class _Record(Struct):
    text: str
    lang: str | None = None
    offsets: object = None
    label: list[_Label] | str | int | None = None
    labels: list[_Label] | None = None
    cats: list[_Label] | None = None
    entities: list[_Label] | None = None
    annotations: list[_Label] | None = None
    relations: list[_Relation] | None = None
    username: str | None = None
    comments: list[str | _Comment] | None = field(default=None, name="Comments")

    def items(self) -> Iterator[_Entity]:
        own = self.label if isinstance(self.label, list | None) else [self.label]
        for given in (own, self.labels, self.cats, self.entities, self.annotations):
            for item in given or ():
                if isinstance(item, tuple):
                    yield _Entity(item[2], *item[:2])
                else:
                    yield item if isinstance(item, _Entity) else _Entity(item)

    def readings(self) -> dict[str, tuple[Span | None, ...]]:
        """Where its spans are, under each way of counting."""
        spans = [span for item in self.items() if (span := _span(item))]
        return {c: tuple(recounted(self.text, span, c) for span in spans) for c in OFFSETS}


_FIELDS = frozenset(_Record.__struct_encode_fields__) | {"annotation_approver"}
_RESERVED = _FIELDS | {"meta", "answer", "spans", "annotator", "_input_hash"}


def read(source: Source) -> Iterator[Document]:
    return read_records(source, _Reader(source).document)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source

    def document(self, record: Record) -> Document:
        given = _shaped(record)
        count = self._count(given)
        marks, spans = [], {}
        for item in given.items():
            user = given.username if item.user is None else str(item.user)
            if span := _span(item):
                place = recounted(given.text, span, count)
                if place is None:
                    raise misfit(*span, len(given.text))
                spans[item.id] = place
                marks.append(span_mark(place, str(item.label), author=user))
            elif item.label != "":
                marks.append(category_mark(str(item.label), author=user))
        for each in given.relations or ():
            for end in (each.from_id, each.to_id):
                if end not in spans:
                    raise unknown_end(end)
            label = None if each.type is None else str(each.type)
            marks.append(relation_mark(spans[each.from_id], spans[each.to_id], label))
        marks += (note_mark(c if isinstance(c, str) else c.comment) for c in given.comments or ())
        meta = leftovers(record, _FIELDS)
        return document_of(given.text, marks, meta, lang=language_code(given.lang))

    def _count(self, given: _Record) -> str:
        """The file does not say how it counts, so take the way whose spans sit best on words."""
        if stated := self._source.options.offsets:
            return stated
        if given.offsets in OFFSETS:
            return str(given.offsets)
        readings = given.readings()
        if len(set(readings.values())) == 1:
            return CODE_POINTS
        own = _faults(given.text, readings)
        faults = {count: (self._faults_ahead[count], own[count]) for count in OFFSETS}
        best = [count for count in OFFSETS if faults[count] == min(faults.values())]
        if len({readings[count] for count in best}) > 1 and all(readings[best[0]]):
            raise FusenError(
                "its offsets may count characters in more than one way, and the file does not "
                "show which. Choose how offsets are counted: {choices}.",
                choices=", ".join(best),
            )
        return best[0]

    @cached_property
    def _faults_ahead(self) -> Counter[str]:
        faults: Counter[str] = Counter()
        witnesses = 0
        with closing(good_records(self._source)) as records:
            for record in filter(None, islice(records, _RECORDS_LOOKED_AT)):
                with suppress(FusenError):
                    readings = (given := _shaped(record)).readings()
                    if given.offsets not in OFFSETS and len(set(readings.values())) > 1:
                        faults.update(_faults(given.text, readings))
                        witnesses += 1
                if witnesses == _WITNESSES:
                    break
        return faults


def _shaped(record: Record) -> _Record:
    if "text" not in record and isinstance(record.get("data"), str):  # as version 1.3 named it
        record["text"] = record.pop("data")
    return shaped(record, _Record)


def _span(item: _Entity) -> Span | None:
    if item.start_offset is None or item.end_offset is None:
        return None
    return item.start_offset, item.end_offset


def _faults(text: str, readings: dict[str, tuple[Span | None, ...]]) -> dict[str, int]:
    from core.text.words import words

    found = words(text)
    starts, ends = {start for start, _ in found}, {end for _, end in found}

    def faults(span: Span | None) -> int:
        if span is None:
            return _IMPOSSIBLE
        start, end = tight(text, span)
        # A space dragged in at an edge is a smaller fault than a word cut through.
        return 2 * (start not in starts) + 2 * (end not in ends) + ((start, end) != span)

    return {count: sum(map(faults, spans)) for count, spans in readings.items()}


def write(output: BinaryIO, documents: Iterable[Document], _: Scheme, losses: Losses) -> None:
    kinds: set[Kind] = set()

    def survey(document: Document) -> None:
        kinds.update(m.kind for m in document.agreed() if m.label and m.value is None)

    # A doccano project is of one type, so all the records take one shape.
    with surveyed(documents, survey) as again:
        output.writelines(encoded(_record(each, kinds, losses)) + b"\n" for each in again)


def _record(document: Document, kinds: set[Kind], losses: Losses) -> Record:
    marks = losses.linked(losses.held(document, _HOLDS))
    losses.written(document, marks, _HOLDS)
    units = in_utf_16(document.text)  # what doccano's editor counts in
    spans = of_kind(marks, Kind.SPAN)
    triples = [(units[mark.span[0]], units[mark.span[1]], mark.label) for mark in spans]
    labels = [mark.label for mark in of_kind(marks, Kind.DOCUMENT) if not is_note(mark)]
    record: Record = {"text": document.text}
    if Kind.RELATION in kinds:
        ids = {mark.span: number for number, mark in enumerate(spans)}
        record["entities"] = [
            {"id": number, "label": label, "start_offset": start, "end_offset": end}
            for number, (start, end, label) in enumerate(triples)
        ]
        record["relations"] = [
            {"id": number, "from_id": ids[m.ends[0]], "to_id": ids[m.ends[1]], "type": m.label}
            for number, m in enumerate(of_kind(marks, Kind.RELATION))
        ]
    elif {Kind.SPAN, Kind.DOCUMENT} <= kinds:
        record["entities"] = triples
    else:
        record["label"] = triples or labels
    if Kind.DOCUMENT in kinds and "entities" in record:
        record["cats"] = labels
    record["Comments"] = [mark.value for mark in marks if is_note(mark)]
    if document.lang:
        record["lang"] = document.lang
    if len(set(shaped(record, _Record).readings().values())) > 1:
        record["offsets"] = UTF_16
    # doccano takes every other field for metadata. A name that means something is kept apart.
    apart = {name: value for name, value in document.meta.items() if name in _RESERVED}
    record |= {name: value for name, value in document.meta.items() if name not in apart}
    return record | {"meta": apart} if apart else record
