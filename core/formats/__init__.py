"""File formats, one module each."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from core.documents import Document
from core.errors import FusenError
from core.files import is_database, replacing
from core.formats import jsonl, plain

READERS: dict[str, Callable[[str, str], Iterator[Document]]] = {
    "fusen": jsonl.read,
    "text": plain.read,
}
WRITERS = ("fusen",)
LARGEST_FILE = 1000 * 10**6  # bytes
LONGEST_DOCUMENT = 5_000_000  # characters

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JSON_START = re.compile(r'\s*\{\s*"')
# Read as plain text, these would give their markup or their columns as the document.
_NOT_READABLE = (".csv", ".tsv", ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".rtf", ".zip", ".gz")


def read_file(path: Path, format_name: str | None = None) -> Iterator[Document]:
    if format_name is None and path.suffix.lower() in _NOT_READABLE:
        raise FusenError(
            "Fusen cannot read {file}. Save it as plain text or JSONL.", file=path.name
        )
    try:
        _check_size(path.stat().st_size, path.name)
        with path.open("rb") as stream:
            return read_stream(stream, path.name, format_name)
    except OSError as error:
        raise FusenError(
            "{file} cannot be read: {cause}", file=path, cause=error.strerror
        ) from error


def read_stream(stream: BinaryIO, name: str, format_name: str | None = None) -> Iterator[Document]:
    content = stream.read(LARGEST_FILE + 1)
    _check_size(len(content), name)
    text = plain.decode(content, name)
    is_json = name.lower().endswith(_JSON_SUFFIXES) or _JSON_START.match(text)
    return _checked(READERS[format_name or ("fusen" if is_json else "text")](text, name), name)


def write_file(path: Path, documents: Iterable[Document]) -> None:
    if is_database(path):
        raise FusenError("{file} is a project. Export to another file.", file=path.name)
    try:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as output:
            output.writelines(jsonl.line(jsonl.export_record(document)) for document in documents)
    except OSError as error:
        raise FusenError(
            "{file} cannot be written: {cause}", file=path, cause=error.strerror
        ) from error


def _check_size(size: int, name: str) -> None:
    if size > LARGEST_FILE:
        raise FusenError(
            "{file} is over {limit:,} MB. Split it into smaller files.",
            file=name,
            limit=LARGEST_FILE // 10**6,
        )


def _checked(documents: Iterator[Document], name: str) -> Iterator[Document]:
    for document in documents:
        if len(document.text) > LONGEST_DOCUMENT:
            raise FusenError(
                "{file} holds a text of over {limit:,} characters. Split it into shorter ones.",
                file=name,
                limit=LONGEST_DOCUMENT,
            )
        yield document
