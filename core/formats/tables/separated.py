"""CSV and TSV."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

from core.documents import Document
from core.errors import FusenError
from core.formats.losses import Losses
from core.formats.source import HEAD, LONGEST_DOCUMENT, Source
from core.formats.tables import columns
from core.formats.tables.columns import Cells
from core.formats.tables.rows import SAMPLE, Table, exported
from core.scheme import Scheme

_HINT = re.compile(r'"?sep=(.)"?\s*?[\r\n]')  # Excel's way to name the separator
# A spreadsheet would compute a cell that begins so, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[-=+@\t\r＝＋－＠]")
_LONGEST_CELL = 10 * LONGEST_DOCUMENT


def read(source: Source, separators: str = ",;\t|") -> Iterator[Document]:
    csv.field_size_limit(_LONGEST_CELL)
    hint = _HINT.match(source.head)
    dialects: list[dict[str, Any]] = [
        {"delimiter": separator, "skipinitialspace": skips}
        for separator in (hint[1] if hint else separators)
        for skips in [bool(re.search(f'{re.escape(separator)} +"', source.head)), False]
    ]
    dialects.append({"delimiter": "\t", "quoting": csv.QUOTE_NONE})  # as scripts write TSV
    dialect = max(dialects, key=lambda each: _merit(source, each))
    table = Table(source, islice(_rows(source, dialect), bool(hint), None))
    return table.documents(table.text_column()) if table.names else iter(())


def read_tabs(source: Source) -> Iterator[Document]:
    return read(source, "\t,;|")


def _merit(source: Source, dialect: dict[str, Any]) -> tuple[object, ...]:
    """How much like a table the file's beginning is, read this way."""
    rows: list[Cells] = []
    lines = io.StringIO(source.head, newline="")
    reader = csv.reader(lines, strict=True, **dialect)
    broken = 0
    while len(rows) + broken < SAMPLE:
        try:
            rows += filter(columns.width, [next(reader)])
        except StopIteration:
            break
        except csv.Error:
            broken += lines.tell() < HEAD  # the head itself may end inside quotes
    if not rows:
        return ()
    start = columns.header_row(rows, source.options.text_column)
    header, rows = rows[start], rows[start:]
    share = sum(len(row) == len(header) for row in rows) / (len(rows) + broken)
    is_wide = len(header) > 1 and share > 0.6
    is_named = any(map(columns.is_text_name, header))
    # Read without quoting, a single column is always regular, and would hide a quote left open.
    is_usable = len(header) > 1 or "quoting" not in dialect or source.suffix == ".tsv"
    return is_usable, is_named, is_wide, share, is_wide and "quoting" not in dialect


def _rows(source: Source, dialect: dict[str, Any]) -> Iterator[tuple[int, Cells]]:
    with source.decoded() as lines:
        reader = csv.reader(lines, strict=True, **dialect)
        while True:
            line = reader.line_num + 1
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error:
                cause = FusenError("a quotation mark is not closed, or not doubled inside a text.")
                source.refuse(source.located(line, cause))
            else:
                yield line, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in row]


def write(output: BinaryIO, documents: Iterable[Document], _scheme: Scheme, _: Losses) -> None:
    write_rows(output, exported(documents))


def write_rows(output: BinaryIO, rows: Iterable[Sequence[object]]) -> None:
    # Without a byte order mark, Excel reads the file in the system's own encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(output))
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
