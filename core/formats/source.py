"""One file being read: its bytes, its text, and what becomes of a bad record."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path, PurePath
from typing import IO, TypeVar

from core.errors import FusenError, Message, Report, ignore

LARGEST_FILE = 1000 * 10**6  # bytes, packed or unpacked
LONGEST_DOCUMENT = 5_000_000  # characters
HEAD = 2**16  # characters that a format, or a table's separator, is judged by
SPLITS = ("file", "paragraph", "line")
OFFSETS = ("code-points", "utf-16", "graphemes")

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-32 cp932 euc_jp iso2022_jp cp1252"
_BLOCK = 2**16  # bytes
_SAMPLE = 2**17
_LONG_ASCII = re.compile(rb"([\t\n\r -~]{64})(?:[\t\n\r -~]{64})+(?=[\t\n\r -~]{64})")
_Record = TypeVar("_Record")
_Parsed = TypeVar("_Parsed")


@dataclass(frozen=True)
class Options:
    format: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    split: str = "file"  # one of SPLITS
    offsets: str | None = None  # one of OFFSETS: how a doccano file counts
    skip: Callable[[FusenError], None] | None = None  # takes each bad record, which is left out
    report: Report = ignore


class RowError(FusenError):
    """A fault some rows into a record that has many."""

    def __init__(self, row: int, cause: Message) -> None:
        super().__init__(cause.template, **cause.values)
        self.row = row


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The bytes belong to the source, which reads them more than once."""


class Source:
    def __init__(
        self, stream: IO[bytes], name: str, options: Options, path: Path | None = None
    ) -> None:
        self.stream = stream  # seekable
        self.name = name
        self.options = options
        self.path = path
        self.suffix = PurePath(name.lower().removesuffix(".gz")).suffix
        self.size = stream.seek(0, io.SEEK_END)
        # A reader that finds columns leaves them here, for the preview.
        self.columns: tuple[str, ...] = ()
        self.text_column: str | None = None

    def rewound(self) -> IO[bytes]:
        self.stream.seek(0)
        return self.stream

    @cached_property
    def encoding(self) -> str:
        from chardet import detect  # not at the top: it would slow the window's start

        # Plain ASCII reads alike in all of them, so the sample holds little of it.
        blocks = iter(partial(self.rewound().read, _BLOCK), b"")
        first = next((b for b in blocks if not b.isascii() or b"\0" in b or b"\x1b" in b), b"")
        sample = _LONG_ASCII.sub(rb"\1", first + self.stream.read(_SAMPLE))
        is_cut = self.stream.tell() < self.size  # perhaps in the middle of a character
        found: str | None = detect(
            sample,
            max_bytes=len(sample) + (-1 if is_cut else 1),
            include_encodings=_ENCODINGS.split(),
            no_match_encoding=None,
        )["encoding"]
        if found is None:
            raise FusenError(
                "{file} is not text. Save it as UTF-8 text and try again.", file=self.name
            )
        return "utf-8" if found == "ascii" else found  # only the sample is known to be ASCII

    @contextmanager
    def decoded(self) -> Iterator[IO[str]]:
        """From the start, with line ends as they are. A reading under way is not disturbed."""
        position = self.stream.tell()
        encoding = self.encoding
        try:
            yield _Borrowed(self.rewound(), encoding, newline="")
        except UnicodeError as error:
            raise FusenError(
                "{file} begins as {encoding} text but does not stay so. Save it as UTF-8 text.",
                file=self.name,
                encoding=encoding,
            ) from error
        finally:
            if not self.stream.closed:
                self.stream.seek(position)

    @cached_property
    def head(self) -> str:
        with self.decoded() as text:
            return text.read(HEAD)

    def text(self) -> str:
        with self.decoded() as text:
            return text.read()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered, without their ends. Only CR and LF end one: U+2028 and its like do not."""
        with self.decoded() as text:
            for number, line in enumerate(text, 1):
                yield number, line.rstrip("\r\n")

    def parsed(
        self, records: Iterable[tuple[int, _Record]], parse: Callable[[_Record], _Parsed]
    ) -> Iterator[_Parsed]:
        """Parse each record, which comes with the number of its line."""
        for line, record in records:
            try:
                result = parse(record)
            except FusenError as cause:
                self.refuse(self.located(line, cause))
            else:
                yield result

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Each run of lines that are not blank, with the number of its first."""
        for is_blank, run in groupby(self.lines(), lambda line: not line[1].strip()):
            if not is_blank:
                numbers, lines = zip(*run, strict=True)
                yield numbers[0], list(lines)

    def located(self, line: int, cause: FusenError) -> FusenError:
        line += cause.row if isinstance(cause, RowError) else 0
        return FusenError(
            "{file}, line {line}: {cause}", file=self.name, line=line, cause=cause.message
        )

    def refuse(self, error: FusenError) -> None:
        """Stop at a bad record, unless the user chose to skip those."""
        if self.options.skip is None:
            raise error
        self.options.skip(error)

    def damaged(self) -> FusenError:
        return FusenError(
            "{file} is damaged, locked with a password, or not in the format it was taken for.",
            file=self.name,
        )


def check_size(size: int, name: str, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise FusenError(
            "{file} is over {limit:,} MB. Split it into smaller files.",
            file=name,
            limit=limit // 10**6,
        )


def check_unpacked(size: int, name: str, limit: int = LARGEST_FILE) -> None:
    if size > limit:
        raise FusenError(
            "{file} unpacks to over {limit:,} MB. Split it into smaller files.",
            file=name,
            limit=limit // 10**6,
        )
