"""From documents to a file that appears whole or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from core.documents import Document
from core.errors import FusenError, Message, unwritable
from core.files import PROJECT_SUFFIX, is_database, replacing
from core.formats.catalogue import WRITERS
from core.formats.losses import Losses
from core.scheme import Scheme

_NO_SCHEME = Scheme()
# Not .json or .tsv, which many formats share.
_NAMED_BY_SUFFIX = ("csv", "xlsx", "html", "spacy", "conllu", "conll")


def format_for(path: Path) -> str:
    """The format that a file of this name gets when none is asked for."""
    name = path.suffix.lower().removeprefix(".")
    return name if name in _NAMED_BY_SUFFIX else "fusen"


def write_file(
    path: Path,
    documents: Iterable[Document],
    format_name: str | None = None,
    scheme: Scheme = _NO_SCHEME,
) -> list[Message]:
    """Returns what the format could not hold."""
    format_name = format_name or format_for(path)
    if WRITERS[format_name].suffix:
        with _new_file(path) as output:
            return write_stream(output, documents, format_name, scheme)
    with _writable(path):
        return _write(path, documents, format_name, scheme)


def write_stream(
    stream: BinaryIO,
    documents: Iterable[Document],
    format_name: str | None = None,
    scheme: Scheme = _NO_SCHEME,
) -> list[Message]:
    format_name = format_name or "fusen"
    if not WRITERS[format_name].suffix:
        raise FusenError("{format} is a folder of files. Name a folder.", format=format_name)
    return _write(stream, documents, format_name, scheme)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A workbook if the name ends in .xlsx, else CSV. No cell becomes a formula."""
    from core.formats.tables import separated, workbook

    table = workbook if format_for(path) == "xlsx" else separated
    with _new_file(path) as output:
        table.write_rows(output, chain([header], rows))


def _write(
    output: BinaryIO | Path, documents: Iterable[Document], format_name: str, scheme: Scheme
) -> list[Message]:
    losses = Losses()
    WRITERS[format_name].load()(output, documents, scheme, losses)
    return losses.messages()


@contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    with _writable(path):
        if path.is_dir():
            raise FusenError("{file} is a folder. Name a file to export to.", file=path)
        with replacing(path) as draft, draft.open("wb") as output:
            yield output


@contextmanager
def _writable(path: Path) -> Iterator[None]:
    if is_database(path) or path.name.endswith((f"{PROJECT_SUFFIX}-wal", f"{PROJECT_SUFFIX}-shm")):
        raise FusenError("{file} is a project. Export to another file.", file=path.name)
    try:
        yield
    except OSError as error:
        raise unwritable(path, error) from error
