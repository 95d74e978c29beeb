"""From a file, a folder or a stream to documents, whatever the format."""

import gzip
import os
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, NamedTuple

from core.documents import Document
from core.errors import FusenError, Progress, message
from core.files import PROJECT_SUFFIX
from core.formats.catalogue import READERS
from core.formats.source import LONGEST_DOCUMENT, Options, Source, check_size, check_unpacked

_DEFAULTS = Options()
_PREVIEWED = 20
_MOST_PROBLEMS = 20
_DOCUMENTS_BETWEEN_REPORTS = 100
_CHUNK = 2**20
# What Office, Windows, brat and Fusen itself leave beside the texts.
_BYSTANDERS = (
    *("thumbs.db", "desktop.ini", "annotation.conf", "visual.conf", "tools.conf", "shortcuts.conf"),
    *(PROJECT_SUFFIX + ending for ending in ("", "-wal", "-shm")),
)


@dataclass
class Preview:
    format: str = "text"  # of a folder: its first file's
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    can_split: bool = False
    documents: list[Document] = field(default_factory=list)
    problems: list[FusenError] = field(default_factory=list)


class _File(NamedTuple):
    origin: Path | BinaryIO
    name: str
    size: int
    is_in_folder: bool = False


class _Enough(Exception):
    """A preview has seen so many problems that it need not read on."""


def read_file(path: Path, options: Options = _DEFAULTS) -> Iterator[Document]:
    """The documents of a file, or of every file in and below a folder."""
    return _reported(_files(path), options)


def read_stream(stream: BinaryIO, name: str, options: Options = _DEFAULTS) -> Iterator[Document]:
    return _reported([_File(stream, name, 0)], options)


def preview(path: Path, options: Options = _DEFAULTS) -> Preview:
    """How an import would begin. What would stop it is among the problems, and is not raised."""
    found = Preview(options.format or "text")
    opened: list[tuple[Source, str]] = []

    def note(problem: FusenError) -> None:
        found.problems.append(problem)
        if len(found.problems) >= _MOST_PROBLEMS:
            raise _Enough

    def look(source: Source, format_name: str) -> None:
        opened.append((source, format_name))

    try:
        reading = _read(_files(path), replace(options, skip=note), look)
        with suppress(_Enough), closing(reading):
            found.documents.extend(islice(reading, _PREVIEWED))
    except FusenError as problem:
        found.problems.append(problem)
    if opened:
        found.format = opened[0][1]
    found.can_split = any(READERS[format_name].can_split for _, format_name in opened)
    if table := next((source for source, _ in opened if source.columns), None):
        found.columns, found.text_column = table.columns, table.text_column
    return found


def _reported(files: list[_File], options: Options) -> Iterator[Document]:
    total = sum(file.size for file in files)
    starts, done = {}, 0
    for file in files:
        starts[file.name] = done, file.size
        done += file.size
    current: list[Source] = []

    def look(source: Source, _format_name: str) -> None:
        current[:] = [source]

    # Reports are made out here, so that a cancelling one is never taken for a bad record.
    done = 0
    with closing(_read(files, options, look)) as documents:
        for count, document in enumerate(documents):
            if not count % _DOCUMENTS_BETWEEN_REPORTS:
                (source,) = current
                start, size = starts[source.name]
                size, total = size or source.size, total or source.size  # a pipe's is known late
                done = max(done, start + size * source.stream.tell() // (source.size or 1))
                _report(options, source.name, done, total)
            yield document
    if current:
        _report(options, current[0].name, total, total)


def _report(options: Options, name: str, done: int, total: int) -> None:
    if total:
        options.report(Progress(message("Reading {file}", file=name), done, total))


def _read(
    files: list[_File], options: Options, look: Callable[[Source, str], None]
) -> Generator[Document, None, None]:
    from core.formats.recognition import recognise

    for file in files:
        try:
            with _readable(file.name), _opened(file, options) as source:
                format_name = options.format or recognise(source)
                look(source, format_name)
                for document in _documents(source, format_name):
                    if file.is_in_folder:
                        document = replace(document, meta={"file": file.name} | document.meta)
                    yield document
        except FusenError as error:
            if not (file.is_in_folder and options.skip):
                raise
            options.skip(error)


def _documents(source: Source, format_name: str) -> Iterator[Document]:
    reader, split = READERS[format_name], source.options.split
    documents = reader.load()(source)
    if reader.can_split and split != "file":
        from core.formats.prose.splitting import pieces

        by_line = split == "line" or reader.has_line_paragraphs
        documents = (piece for whole in documents for piece in pieces(whole, by_line=by_line))
    for document in documents:
        if len(document.text) <= LONGEST_DOCUMENT:
            yield document
        else:
            source.refuse(
                FusenError(
                    "{file} holds a text of over {limit:,} characters. Split it into shorter ones.",
                    file=source.name,
                    limit=LONGEST_DOCUMENT,
                )
            )


def _files(path: Path) -> list[_File]:
    with _readable(str(path)):
        if not path.is_dir():
            size = path.stat().st_size
            check_size(size, path.name)
            return [_File(path, path.name, size)]
        files = [
            _File(each, _name(each.relative_to(path)), each.lstat().st_size, True)
            for each in _walk(path)
        ]
    if not files:
        raise FusenError("The folder {file} holds no files to import.", file=path.name)
    return files


def _name(path: Path) -> str:
    # A name that is not in the system's encoding could not be stored as it is.
    return path.as_posix().encode(errors="replace").decode()


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda each: each.name):
        if path.name.startswith((".", "~$", "__MACOSX")) or path.name.lower().endswith(_BYSTANDERS):
            continue
        if path.is_dir():
            if not path.is_symlink():  # a link may lead in a circle
                yield from _walk(path)
        elif path.is_file() and not (path.suffix == ".ann" and path.with_suffix(".txt").exists()):
            yield path


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FusenError(
            "{file} cannot be read: {cause}", file=name, cause=error.strerror or error
        ) from error


@contextmanager
def _opened(file: _File, options: Options) -> Iterator[Source]:
    with ExitStack() as stack:

        def copied(stream: IO[bytes] | gzip.GzipFile, check: Callable[[int, str], None]) -> Source:
            copy = stack.enter_context(SpooledTemporaryFile(16 * _CHUNK))
            while chunk := stream.read(_CHUNK):
                copy.write(chunk)
                check(copy.tell(), file.name)
            return Source(copy, file.name, options)

        if not isinstance(file.origin, Path):
            source = copied(file.origin, check_size)
        elif (stream := stack.enter_context(file.origin.open("rb"))).seekable():
            check_size(os.fstat(stream.fileno()).st_size, file.name)
            source = Source(stream, file.name, options, file.origin)
        else:
            source = copied(stream, check_size)
        if source.rewound().read(3) == b"\x1f\x8b\x08":
            try:
                source = copied(gzip.GzipFile(fileobj=source.rewound(), mode="rb"), check_unpacked)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise source.damaged() from error
        yield source
