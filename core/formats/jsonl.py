"""Fusen's own format: one JSON record a line, described in docs/formats.md."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from msgspec import DecodeError, Struct
from msgspec.json import Decoder

from core.documents import Document, Mark, Review, Span, Stage, Status, implied_reviews
from core.errors import FusenError
from core.formats.losses import Losses
from core.formats.marks import fitted, language_code, misfit
from core.formats.records import Record, encoded, leftovers, parsed, record_texts, shaped
from core.formats.source import Source
from core.scheme import Scheme
from core.text.offsets import with_ends, with_pieces


class _Mark(Struct, gc=False):
    layer: str | None = None
    start: int | None = None
    end: int | None = None
    label: str | None = None
    value: str | None = None
    score: float | None = None
    status: str | None = None
    model: str | None = None
    author: str | None = None
    created: str | None = None


class _Record(Struct, gc=False):
    text: str | None = None
    lang: str | None = None
    meta: Record | None = None
    annotations: list[_Mark] | None = None
    suggestions: list[_Mark] | None = None


class _UsualMark(_Mark, forbid_unknown_fields=True):
    pass


class _UsualRecord(Struct, gc=False, forbid_unknown_fields=True):
    """A record with nothing left over, which can be decoded in one step and twice as fast."""

    text: str
    lang: str | None = None
    meta: Record | None = None
    annotations: tuple[_UsualMark, ...] = ()
    suggestions: tuple[_UsualMark, ...] = ()


class _Review(Struct):
    layer: str
    author: str | None = None
    stage: Stage = Stage.FINISHED


class _Parts(Struct, rename={"source": "from", "target": "to"}):
    fragments: list[Span] = []
    source: Span | None = None
    target: Span | None = None


_MARK_FIELDS = frozenset(_Mark.__struct_fields__)
_RECORD_FIELDS = frozenset(_Record.__struct_fields__)
_STATUSES = {status.value: status for status in Status}
_ACCEPTED = Status.ACCEPTED  # looking a member up on its enum is slow enough to show


def read(source: Source) -> Iterator[Document]:
    decode_usual = Decoder(_UsualRecord).decode

    def document(text: str) -> Document:
        try:
            given = decode_usual(text)
        except (DecodeError, RecursionError):
            return document_from(_with_text_chosen(parsed(text), source))
        marks = _marks(given, len(given.text))
        return Document(given.text, language_code(given.lang), given.meta or {}, tuple(marks))

    return source.parsed(record_texts(source), document)


def write(output: BinaryIO, documents: Iterable[Document], _scheme: Scheme, _: Losses) -> None:
    output.writelines(encoded(export_record(document)) + b"\n" for document in documents)


def export_record(document: Document) -> Record:
    """People's work under `annotations`; what models suggested is kept apart from it."""
    record = _record(document, [m for m in document.marks if m.status is _ACCEPTED])
    if len(record["annotations"]) < len(document.marks):
        record["suggestions"] = [_fields(m) for m in document.marks if m.status is not _ACCEPTED]
    reviews = document.reviews
    if reviews is not None and set(reviews) != set(implied_reviews(document.marks)):
        record["reviews"] = [review._asdict() for review in reviews]
    return record


def result_record(document: Document) -> Record:
    """What `fusen run` prints: the suggestions, each with a status that says it is one."""
    return _record(document, [m for m in document.marks if m.status is Status.SUGGESTED])


def line(record: Record) -> str:
    return encoded(record).decode() + "\n"


def _record(document: Document, marks: list[Mark]) -> Record:
    return {
        "text": document.text,
        "lang": document.lang,
        "meta": document.meta,
        "annotations": [_fields(mark) for mark in marks],
    }


def _fields(mark: Mark) -> Record:
    # Spelled out, since a loop over the names takes three times as long.
    fields: Record = {"layer": mark.layer}
    if mark.start is not None:
        fields["start"], fields["end"] = mark.start, mark.end
    if mark.fragments:
        fields["fragments"] = mark.fragments
    if mark.ends:
        fields["from"], fields["to"] = mark.ends
    if mark.label is not None:
        fields["label"] = mark.label
    if mark.value is not None:
        fields["value"] = mark.value
    if mark.model is not None:
        fields["model"] = mark.model
    if mark.author is not None:
        fields["author"] = mark.author
    if mark.created is not None:
        fields["created"] = mark.created
    if mark.score is not None:
        fields["score"] = mark.score
    if mark.status is not _ACCEPTED:
        fields["status"] = mark.status.value
    return fields | mark.details if mark.details else fields


def _with_text_chosen(record: Record, source: Source) -> Record:
    """Where the text is under another name, the preview offers the fields as columns."""
    column = source.options.text_column
    if column in record or "text" not in record:
        source.columns = tuple(name for name, value in record.items() if isinstance(value, str))
    if column is not None and column in record:
        source.text_column, text = column, record.pop(column)
        if "text" in record:
            record["meta"] = leftovers(record, frozenset(record) - {"text"})
        record["text"] = text
    return record


def document_from(record: Record) -> Document:
    given = shaped(record, _Record)
    if given.text is None:
        raise FusenError('the record has no "{field}".', field="text")
    length = len(given.text)
    whole = [*(record.get("annotations") or ()), *(record.get("suggestions") or ())]
    pairs = zip(_marks(given, length), whole, strict=True)
    marks = [m if _MARK_FIELDS.issuperset(f) else _with_details(m, f, length) for m, f in pairs]
    reviews = _take_reviews(record) if "reviews" in record else None
    meta = leftovers(record, _RECORD_FIELDS)
    return Document(given.text, language_code(given.lang), meta, tuple(marks), None, reviews)


def _take_reviews(record: Record) -> tuple[Review, ...] | None:
    """A field of this name that has another shape, such as a shop's reviews, is metadata."""
    given = record["reviews"]
    if not isinstance(given, list) or not all(isinstance(r, dict) and "layer" in r for r in given):
        return None
    reviews = shaped(record.pop("reviews"), list[_Review])
    return tuple(Review(each.layer, each.author or "", each.stage) for each in reviews)


def _marks(given: _Record | _UsualRecord, length: int) -> list[Mark]:
    marks = [_mark(each, length, _ACCEPTED) for each in given.annotations or ()]
    if given.suggestions:
        marks += [_mark(each, length, Status.SUGGESTED) for each in given.suggestions]
    return marks


def _mark(given: _Mark, length: int, usual: Status) -> Mark:
    start, end, score = given.start, given.end, given.score
    if not given.layer:
        raise FusenError('a mark has no "layer".')
    if start is None or end is None:
        if start != end:
            raise FusenError('a mark needs both "start" and "end", or neither.')
    elif not 0 <= start <= end <= length:
        raise misfit(start, end, length)
    if score is not None and not abs(score) < 1e300:
        raise FusenError('"score" is not a usable number.')
    status = _STATUSES.get(given.status) if given.status else usual
    if status is None:
        raise FusenError('"status" must be accepted, suggested or rejected.')
    return Mark(
        given.layer,
        start,
        end,
        given.label,
        given.value,
        score,
        status,
        given.model,
        given.author,
        given.created,
    )


def _with_details(mark: Mark, fields: Record, length: int) -> Mark:
    """The other fields are its details, but for fragments and a relation's ends."""
    mark.details.update(each for each in fields.items() if each[0] not in _MARK_FIELDS)
    _check_words(mark.details.get("words", []), len(mark.value or ""))
    names = [n for n in ("fragments", "from", "to") if isinstance(mark.details.get(n), list)]
    parts = shaped({name: mark.details.pop(name) for name in names}, _Parts)
    if parts.source and parts.target:
        return with_ends(mark, fitted(*parts.source, length), fitted(*parts.target, length))
    if parts.source or parts.target:
        raise FusenError('a relation needs both "from" and "to".')
    if parts.fragments:
        return with_pieces(mark, [fitted(*piece, length) for piece in parts.fragments])
    return mark


def _check_words(words: Any, length: int) -> None:
    def is_span(span: Any, longest: int) -> bool:
        is_pair = isinstance(span, list) and [type(edge) for edge in span] == [int, int]
        return is_pair and bool(0 <= span[0] <= span[1] <= longest)

    def fits(word: Any) -> bool:
        if not isinstance(word, dict) or not is_span([word.get("start"), word.get("end")], length):
            return False
        risk, source = word.get("risk", 0), word.get("source", [])
        has_risk = isinstance(risk, int | float) and 0 <= risk <= 1
        return (
            has_risk and isinstance(source, list) and all(is_span(each, 2**31) for each in source)
        )

    if not isinstance(words, list) or not all(map(fits, words)):
        raise FusenError(
            'each of "words" needs offsets inside the mark\'s value, and a risk from 0 to 1.'
        )
