"""Finding a table's header, and which of its columns holds the text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from core.errors import FusenError

Cells = Sequence[str]

SURE_NAMES = ("text", "本文", "テキスト")
_LIKELY_NAMES = ("body", "content", "sentence", "文章", "文", "内容", "原文")
_POSSIBLE_NAMES = ("review", "comment", "message", "tweet", "レビュー", "コメント", "発話")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_MOST_TITLE_ROWS = 10


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_text_name(name: str) -> bool:
    return folded(name) in (*SURE_NAMES, *_LIKELY_NAMES, *_POSSIBLE_NAMES)


def no_such_column(name: str, columns: Sequence[str]) -> FusenError:
    return FusenError(
        'there is no column "{name}". The columns are: {columns}.',
        name=name,
        columns=", ".join(columns),
    )


def width(row: Cells) -> int:
    """Without the empty cells that a spreadsheet pads it with."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def header_row(rows: Sequence[Cells], wanted: str | None) -> int:
    """Which of the first rows, none of them empty, names the columns. Above it is a title."""
    sure = {folded(wanted)} if wanted else set(SURE_NAMES)
    usual = max(Counter(map(width, rows)).items(), key=lambda each: each[::-1])[0]
    top = rows[:_MOST_TITLE_ROWS]

    def is_full(row: Cells) -> bool:
        return width(row) >= usual or 2 * sum(map(bool, row)) > usual + 1

    full = next((n for n, row in enumerate(top) if is_full(row)), 0)
    named = [n for n, row in enumerate(top) if not sure.isdisjoint(map(folded, row))]
    # In a row of data, such a word would stand beside a number or a sentence.
    named = [n for n in named if n <= full or not any(map(_is_data, top[n]))]
    if full in named or any(map(is_text_name, top[full])):
        return full
    likely = [n for n, row in enumerate(top[:full]) if any(map(is_text_name, row))]
    return (named or likely or [full])[0]


def is_header(row: Cells, below: Sequence[Cells]) -> bool:
    """A first row that reads like the others is one of them."""
    if any(map(is_text_name, row)):
        return True
    column = wordiest([row, *below])
    cell = row[column].strip() if column < len(row) else ""
    has_number = any(_NUMBER.fullmatch(each.strip()) for each in row)
    return not (_is_data(cell) or (has_number and _words(cell) > 2))


def _is_data(cell: str) -> bool:
    cell = cell.strip()
    return bool(_NUMBER.fullmatch(cell)) or len(cell) > 80 or cell.endswith(tuple("。.!！"))


def unique_names(header: Cells) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = cell.strip() or str(number)
        while name in names:
            name = f"{name} {number}"
        names.append(name)
    return names


def column_named(name: str, names: Sequence[str]) -> int:
    for spell in (str, folded):
        if spell(name) in (spelled := [spell(each) for each in names]):
            return spelled.index(spell(name))
    raise no_such_column(name, names)


def text_column(names: Sequence[str], rows: Sequence[Cells]) -> int:
    for choices in (SURE_NAMES, _LIKELY_NAMES):
        if named := [n for n, name in enumerate(names) if folded(name) in choices]:
            return wordiest(rows, named)
    column = wordiest(rows, range(len(names)))
    if rows and not any(_words(row[column]) for row in rows if column < len(row)):
        raise FusenError("no column holds words. Choose the column that holds the text.")
    return column


def wordiest(rows: Sequence[Cells], among: Sequence[int] | None = None) -> int:
    def merit(column: int) -> tuple[float, int]:
        cells = [row[column] for row in rows if column < len(row)]
        return sum(map(_words, cells)), sum(map(len, cells))

    return max(among or range(max(map(len, rows))), key=merit)


def _words(cell: str) -> float:
    """An address or a number is no word, and two Japanese characters are about one."""
    if _NUMBER.fullmatch(cell):
        return 0
    return len(cell.split()) + sum(character >= "\u3040" for character in cell[:1000]) / 2
