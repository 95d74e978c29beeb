"""Fusen's own format: one JSON record a line, described in docs/formats.md."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from core.documents import Document, Mark, Status
from core.errors import FusenError, Message, message

_TEXT_FIELDS = ("label", "value", "model", "author", "created")


def read(text: str, name: str) -> Iterator[Document]:
    # Only CR and LF end a record: U+2028 and its like may stand inside one.
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            yield _document(_parse(line))
        except FusenError as error:
            raise FusenError(
                "{file}, line {line}: {cause}", file=name, line=number, cause=error.message
            ) from error


def export_record(document: Document) -> dict[str, Any]:
    """People's work under `annotations`; what models suggested is kept apart from it."""
    record = _record(document, (m for m in document.marks if m.status is Status.ACCEPTED))
    if suggestions := [_fields(m) for m in document.marks if m.status is not Status.ACCEPTED]:
        record["suggestions"] = suggestions
    return record


def result_record(document: Document) -> dict[str, Any]:
    """What `fusen run` prints: the suggestions, each with a status that says it is one."""
    return _record(document, (m for m in document.marks if m.status is Status.SUGGESTED))


def line(record: dict[str, Any]) -> str:
    text = json.dumps(record, ensure_ascii=False)
    # Many readers split lines at these, so they alone stay escaped.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text + "\n"


def _record(document: Document, marks: Iterable[Mark]) -> dict[str, Any]:
    return {
        "text": document.text,
        "lang": document.lang,
        "meta": document.meta,
        "annotations": [_fields(mark) for mark in marks],
    }


def _fields(mark: Mark) -> dict[str, Any]:
    names = ("layer", "start", "end", *_TEXT_FIELDS, "score")
    fields = {name: value for name in names if (value := getattr(mark, name)) is not None}
    if mark.status is not Status.ACCEPTED:
        fields["status"] = mark.status.value
    return fields | mark.details


def _parse(line: str) -> Any:
    try:
        # Python writes NaN for a missing number, and it is not JSON.
        record = json.loads(line, parse_constant=lambda _name: None)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise FusenError("it holds half of a surrogate pair, which is not a character.") from error
    except (ValueError, RecursionError) as error:
        raise FusenError("this is not a complete JSON record. Each line must hold one.") from error
    return record


def _document(record: Any) -> Document:
    _require(isinstance(record, dict), message("a record must be a JSON object."))
    text = _take(record, "text", str)
    _require(text is not None, message('the record has no "text".'))
    lang, meta = _take(record, "lang", str), _take(record, "meta", dict) or {}
    marks = [
        _mark(fields, len(text), status)
        for key, status in (("annotations", Status.ACCEPTED), ("suggestions", Status.SUGGESTED))
        for fields in _take(record, key, list) or ()
    ]
    # "EN", "en-US" and "en_GB" are all English.
    lang = (lang or "").strip().lower().replace("_", "-").partition("-")[0] or None
    return Document(text, lang, meta | record, tuple(marks))


def _mark(fields: Any, length: int, status: Status) -> Mark:
    _require(isinstance(fields, dict), message("a mark must be a JSON object."))
    layer = _take(fields, "layer", str)
    _require(bool(layer), message('a mark has no "layer".'))
    start, end = _take(fields, "start", int), _take(fields, "end", int)
    if (start, end) != (None, None) and (None in (start, end) or not 0 <= start <= end <= length):
        raise FusenError(
            "a mark from {start} to {end} does not fit a text of {length} characters.",
            start=start,
            end=end,
            length=length,
        )
    score = _take(fields, "score", int, float)
    _require(score is None or abs(score) < 1e300, message('"score" is not a usable number.'))
    named = _take(fields, "status", str) or status
    _require(named in set(Status), message('"status" must be accepted, suggested or rejected.'))
    texts = {name: _take(fields, name, str) for name in _TEXT_FIELDS}
    _check_words(fields.get("words", []), len(texts["value"] or ""))
    return Mark(layer, start, end, score=score, status=Status(named), details=fields, **texts)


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

    _require(
        isinstance(words, list) and all(map(fits, words)),
        message('each of "words" needs offsets inside the mark\'s value, and a risk from 0 to 1.'),
    )


def _take(fields: dict[str, Any], name: str, *types: type) -> Any:
    """Remove a field, so that what is left over is kept as metadata or details."""
    value = fields.pop(name, None)
    if types == (int,) and isinstance(value, float) and value.is_integer():
        return int(value)  # as a table with an empty cell writes its whole numbers
    if value is not None and type(value) not in types:
        raise FusenError('"{field}" has the wrong type of value.', field=name)
    return value


def _require(holds: bool, otherwise: Message) -> None:
    if not holds:
        raise FusenError(otherwise.template)
