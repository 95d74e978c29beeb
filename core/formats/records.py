"""JSON records, one a line or all in one array, for every format made of them."""

import json
import re
from collections.abc import Callable, Generator, Iterator
from typing import IO, Any, TypeVar

import msgspec

from core.errors import FusenError
from core.formats.source import Source

Record = dict[str, Any]
_Shape = TypeVar("_Shape")

# An array, or a record that is spread over several lines.
_SPREAD = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")
_BETWEEN = re.compile(r"[\s,]*")
_FIELD = re.compile(r"(?:\.|field `)(\w+)[^.]*$")
_CHUNK = 2**20  # characters
_LONGEST_RECORD = 2**27
# Python writes NaN for a missing number, and it is not JSON.
_LENIENT = json.JSONDecoder(parse_constant=lambda _name: None)
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder(enc_hook=lambda number: number.item()).encode  # numpy's


def read_records(source: Source, parse: Callable[[Record], _Shape]) -> Iterator[_Shape]:
    return source.parsed(record_texts(source), lambda text: parse(parsed(text)))


def good_records(source: Source) -> Generator[Record | None, None, None]:
    """For a look ahead, which leaves complaints to the reading itself: a bad one is None."""
    for _, text in record_texts(source):
        try:
            yield parsed(text)
        except FusenError:
            yield None


def parsed(text: str) -> Record:
    try:
        record = _decode(text)
    except (msgspec.DecodeError, RecursionError):
        record = _parsed_leniently(text)
    if not isinstance(record, dict):
        raise FusenError("a record must be a JSON object.")
    return record


def shaped(value: object, shape: type[_Shape]) -> _Shape:
    """Check the types of a record's fields. A whole number may be written as 2.0."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        if missing := re.search(r"missing required field `(\w+)`", str(error)):
            raise FusenError('the record has no "{field}".', field=missing[1]) from error
        field = found[1] if (found := _FIELD.search(str(error))) else str(value)[:40]
        raise FusenError('"{field}" has the wrong type of value.', field=field) from error


def leftovers(record: Record, used: frozenset[str]) -> Record:
    """The record's `meta`, and its fields that mean nothing to the format."""
    meta = record.get("meta")
    rest = {} if record.keys() <= used else {k: v for k, v in record.items() if k not in used}
    if isinstance(meta, dict):
        rest.pop("meta", None)
        return meta | rest
    return rest


def encoded(value: object) -> bytes:
    # Many readers split lines at these, so they alone stay escaped.
    return (
        _encode(value)
        .replace(b"\xc2\x85", rb"\u0085")
        .replace(b"\xe2\x80\xa8", rb"\u2028")
        .replace(b"\xe2\x80\xa9", rb"\u2029")
    )


def _parsed_leniently(text: str) -> Any:
    try:
        record = _LENIENT.decode(text.lstrip("\ufeff"))  # files joined with their byte order marks
        json.dumps(record, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError as error:
        raise FusenError("it holds half of a surrogate pair, which is not a character.") from error
    except (ValueError, RecursionError) as error:
        raise FusenError("this is not a complete JSON record. Each line must hold one.") from error
    return record


def record_texts(source: Source) -> Iterator[tuple[int, str]]:
    is_spread = _SPREAD.match(source.head)
    with source.decoded() as text:
        if is_spread:
            yield from _spread_texts(source, text)
        else:
            yield from ((n, line) for n, line in enumerate(text, 1) if not line.isspace())


def _spread_texts(source: Source, text: IO[str]) -> Iterator[tuple[int, str]]:
    """Cut out one record at a time, since the array may be too large to hold."""
    buffer, line, position = text.read(_CHUNK), 1, 0
    if is_array := buffer.lstrip().startswith("["):
        position = buffer.index("[") + 1
        line += buffer.count("\n", 0, position)
    while True:
        start = position + len(gap[0] if (gap := _BETWEEN.match(buffer, position)) else "")
        line += buffer.count("\n", position, start)
        if is_array and buffer.startswith("]", start):
            position, is_array = start + 1, False
            continue
        try:
            _, position = _LENIENT.raw_decode(buffer, start)
        except (ValueError, RecursionError) as error:
            rest = buffer[start:]
            if len(rest) < _LONGEST_RECORD and (more := text.read(max(_CHUNK, len(rest)))):
                buffer, position = rest + more, 0
                continue
            if not rest and not is_array:
                return
            line += buffer.count("\n", start, getattr(error, "pos", start))
            raise source.located(line, FusenError("the JSON is broken or cut off here.")) from error
        yield line, buffer[start:position]
        line += buffer.count("\n", start, position)
