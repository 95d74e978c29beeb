"""From a table's rows to documents and back, whatever kind of file holds them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice

from core.documents import Document, Kind, Mark
from core.errors import FusenError
from core.formats import jsonl
from core.formats.marks import category_mark, language_code
from core.formats.records import Record, encoded, parsed
from core.formats.source import Source
from core.formats.spool import surveyed
from core.formats.tables import columns
from core.formats.tables.columns import Cells

SAMPLE = 200  # rows
# An export's own columns: all its marks as JSON, each layer's for reading, and a long cell's rest.
_RECORD, _SUMMARY, _REST = "fusen", "marks: ", " (continued)"
_MOST_META_COLUMNS = 200
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_]\w+)*")


class Table:
    def __init__(self, source: Source, rows: Iterator[tuple[int, Cells]]) -> None:
        self._source = source
        rows = ((line, row) for line, row in rows if any(map(str.strip, row)))
        first = list(islice(rows, SAMPLE))
        self.names: list[str] = []
        if first:
            sample = [row for _, row in first]
            start = columns.header_row(sample, source.options.text_column)
            header, below = sample[start], sample[start + 1 :]
            asked = source.options.text_column or "1"  # columns without names have numbers
            if columns.is_header(header, below) or (asked in header and not asked.isdecimal()):
                first = first[start + 1 :]
            else:
                header = [""] * max(map(len, sample))
            self.names = columns.unique_names(header)
            self._header = header
        self._sample = [row for _, row in first]
        self._rows = chain(first, rows)

    def has(self, name: str) -> bool:
        return columns.folded(name) in map(columns.folded, self.names)

    def promise(self) -> tuple[bool, int]:
        """How likely it is to be the table of texts, and not a cover sheet or a list of codes."""
        wanted = self._source.options.text_column
        is_named = self.has(wanted) if wanted else any(map(columns.is_text_name, self.names))
        return is_named, sum(len(cell) for row in self._sample for cell in row)

    def text_column(self) -> str:
        source = self._source
        source.columns = tuple(self.names)
        with self._named():
            if wanted := source.options.text_column:
                column = columns.column_named(wanted, self.names)
            else:
                column = columns.text_column(self.names, self._sample)
        source.text_column = self.names[column]
        return source.text_column

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except FusenError as cause:
            name = self._source.name
            raise FusenError("{file}: {cause}", file=name, cause=cause.message) from cause

    def documents(self, text: str) -> Iterator[Document]:
        source, label = self._source, self._source.options.label_column
        with self._named():
            text = self.names[columns.column_named(text, self.names)]
            label = label and self.names[columns.column_named(label, self.names)]
        rows = (each for each in self._rows if each[1] != self._header)  # tables joined end to end
        found = source.parsed(rows, lambda row: _document(self._cells(row), text, label))
        rows_seen = texts_seen = False
        for document in found:
            rows_seen = True
            if document:
                texts_seen = True
                yield document
        if rows_seen and not texts_seen:
            raise FusenError(
                'The column "{name}" of {file} is empty. Choose the column that holds the text.',
                name=text,
                file=source.name,
            )

    def _cells(self, row: Cells) -> dict[str, str]:
        if len(row) > len(self.names) and columns.width(row) > len(self.names):
            raise FusenError(
                "the row has {count} cells and the header only {columns}. "
                "Name every column, and put quotes around a text that holds the separator.",
                count=columns.width(row),
                columns=len(self.names),
            )
        return {name: cell for name, cell in zip(self.names, row, strict=False) if cell}


def _document(cells: dict[str, str], text: str, label: str | None) -> Document | None:
    if _RECORD in cells:
        for name in [name for name in cells if _REST in name]:
            whole = name.partition(_REST)[0]
            cells[whole] = cells.get(whole, "") + cells.pop(name)
    is_export = cells.get(_RECORD, "").startswith("{")
    body = cells.pop(text, "")
    if not is_export and not body.strip():
        return None
    labels = re.split(r"[|\r\n]", cells.pop(label, "")) if label else []
    lang = cells.pop("lang") if _LANGUAGE.fullmatch(cells.get("lang", "")) else None
    marks = [
        category_mark(name, label or "") for name in dict.fromkeys(map(str.strip, labels)) if name
    ]
    if not is_export:
        filled = {name: cell.strip() for name, cell in cells.items() if not cell.isspace()}
        return Document(body, language_code(lang), filled, tuple(marks))
    document = jsonl.document_from(parsed(cells.pop(_RECORD)) | {"text": body, "lang": lang})
    meta: Record = {name: cell for name, cell in cells.items() if not name.startswith(_SUMMARY)}
    # The JSON has the values that are not text, which stand unless their cell has been changed.
    meta |= {k: v for k, v in document.meta.items() if meta.get(k, _shown(v)) == _shown(v)}
    return replace(document, meta=meta, marks=(*document.marks, *marks))


def _shown(value: object) -> str:
    return value if isinstance(value, str) else encoded(value).decode()


def exported(documents: Iterable[Document], longest: int | None = None) -> Iterator[Sequence[str]]:
    """The header, then a row a text. A cell over `longest` goes on in further columns."""
    meta: dict[str, int] = {}
    layers: dict[str, int] = {}
    own = {"text": 0, "lang": 0, _RECORD: 0}

    def survey(document: Document) -> None:
        for name in document.meta:
            is_plain = name == name.strip() != "" and name not in own and _REST not in name
            is_free = (
                is_plain
                and not name.startswith(_SUMMARY)
                and columns.folded(name) not in columns.SURE_NAMES
            )
            if is_free and len(meta) < _MOST_META_COLUMNS:
                meta.setdefault(name, 0)
        layers.update((_SUMMARY + mark.layer, 0) for mark in document.agreed())
        if longest:
            for name, cell in _cells(document, meta).items():
                if name in (lengths := own if name in own else meta):
                    lengths[name] = max(lengths[name], len(cell))

    with surveyed(documents, survey) as again:
        lengths = {"text": 0, "lang": 0} | meta | layers | own
        step = longest or 2**62
        places = [(name, at) for name, n in lengths.items() for at in range(0, n or 1, step)]
        yield [f"{name}{_REST} {at // step}" if at else name for name, at in places]
        for document in again:
            cells = _cells(document, meta)
            yield [cells.get(name, "")[at : at + step] for name, at in places]


def _cells(document: Document, meta: dict[str, int]) -> dict[str, str]:
    cells = {name: _shown(value) for name, value in document.meta.items() if name in meta}
    record = jsonl.export_record(document)
    record["meta"] = {k: v for k, v in document.meta.items() if not v or cells.get(k) != v}
    cells |= {"text": record.pop("text"), "lang": record.pop("lang") or ""}
    cells[_RECORD] = _shown(
        {name: value for name, value in record.items() if value or name == "reviews"}
    )
    summaries: dict[str, list[str]] = {}
    for mark in document.agreed():
        summaries.setdefault(_SUMMARY + mark.layer, []).append(_summary(document.text, mark))
    return cells | {name: " | ".join(parts) for name, parts in summaries.items()}


def _summary(text: str, mark: Mark) -> str:
    said = mark.value or mark.label or ""
    if mark.kind is Kind.DOCUMENT:
        return said
    quoted = (" → " if mark.ends else " … ").join(text[start:end] for start, end in mark.pieces)
    return f"{quoted} [{said}]" if said else quoted
