"""Excel workbooks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time
from itertools import islice
from typing import Any, BinaryIO

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell

from core.documents import Document
from core.errors import FusenError
from core.formats.archives import members, unpacking
from core.formats.losses import Losses
from core.formats.source import Source
from core.formats.tables.columns import Cells
from core.formats.tables.rows import SAMPLE, Table, exported
from core.scheme import Scheme

_MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767  # in a cell
_LONGEST_CELL = 16_000  # of an export: Excel counts an emoji as two
# XML cannot hold most control characters, so Excel spells them as _x0001_.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPELLED = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


def read(source: Source) -> Iterator[Document]:
    """The sheet that holds the texts, and every other that has its text column."""
    members(source)
    with unpacking(source):
        book = load_workbook(source.rewound(), read_only=True, data_only=True)
    with closing(book):
        sheets = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        tables = [table for sheet in sheets if (table := Table(source, _rows(source, sheet))).names]
        if tables:
            text = max(tables, key=Table.promise).text_column()
            for table in tables:
                if table.has(text):
                    yield from table.documents(text)


def _rows(source: Source, sheet: Any) -> Iterator[tuple[int, Cells]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with unpacking(source):
            batch = list(islice(rows, SAMPLE))
        if not batch:
            return
        yield from ((number, [_text(value) for value in row]) for number, row in batch)


def _text(value: object) -> str:
    if isinstance(value, str):
        return _SPELLED.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that Excel shows
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)


def write(output: BinaryIO, documents: Iterable[Document], _scheme: Scheme, _: Losses) -> None:
    write_rows(output, exported(documents, _LONGEST_CELL))


def write_rows(output: BinaryIO, rows: Iterable[Sequence[object]]) -> None:
    book = Workbook(write_only=True)
    sheet: Any = book.create_sheet("Fusen")
    sheet.freeze_panes = "A2"
    sheet.column_dimensions["A"].width = 60
    try:
        for number, row in enumerate(rows, 1):
            if number > _MOST_ROWS:
                raise FusenError(
                    "Excel holds only {limit:,} rows. Export as CSV.", limit=_MOST_ROWS
                )
            sheet.append([_cell(sheet, value) for value in row])
    finally:
        book.save(output)  # even after a failure: only this removes openpyxl's temporary file


def _cell(sheet: Any, value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    if value == "":
        return None
    # Past openpyxl's setter, which makes a formula of =1+1 and cuts spelled-out characters off.
    cell: Any = WriteOnlyCell(sheet, "")
    cell._value = _UNWRITABLE.sub(
        lambda found: f"_x{ord(found[0]):04X}_", str(value)[:_MOST_CHARACTERS]
    )
    return cell
