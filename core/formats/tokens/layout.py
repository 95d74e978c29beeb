"""Which columns of a CoNLL file hold the token and its tags."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

DOCUMENT_START = "-DOCSTART-"
TAG = re.compile(r"O|[BILUESM]-\S+|[BI]")
_PIPED = re.compile(r"(?:\S+\|(?:O|[BILUESM]-[^\s|]+)(?:\s+|$))+")
_CHUNK_TAG = re.compile(r"O|[BILUESM]-(?:NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)")


@dataclass(frozen=True)
class Layout:
    token: int = 0
    tags: tuple[int, ...] = (-1,)  # several where spans nest

    def fits(self, row: Sequence[str]) -> bool:
        needed = max(self.token + len(self.tags), *self.tags)
        return len(row) > needed and all(TAG.fullmatch(row[column]) for column in self.tags)


def sample(head: str) -> list[str]:
    """The whole lines at a file's start that are neither empty nor likely to be comments."""
    lines = re.split(r"\r\n?|\n", head)
    return [line for line in lines[:-1] or lines if line.strip() and not line.startswith("#")]


def rows_of(line: str) -> list[list[str]]:
    """One row, or a whole sentence of them if the line is written as word|POS|tag."""
    if "\t" in line:
        token, *rest = line.rstrip().split("\t")
        return [[token.strip(" ") or " ", *(cell.strip() for cell in rest)]]
    if is_piped(line):
        return [item.rsplit("|", 2) for item in line.split()]
    cells = [cell for cell in line.split(" ") if cell]
    return [[" ", *cells] if line.startswith(" ") and len(cells) == 1 else cells]


def is_piped(line: str) -> bool:
    return "|" in line and "\t" not in line and bool(_PIPED.fullmatch(line.strip()))


def layout_of(lines: Iterable[str]) -> Layout | None:
    rows = [row for line in lines if not line.startswith(DOCUMENT_START) for row in rows_of(line)]

    def mostly(pattern: re.Pattern[str], column: int, share: float = 0.7) -> bool:
        cells = (row[column] for row in rows if len(row) > max(column, 1))
        return sum(bool(pattern.fullmatch(cell)) for cell in cells) > share * len(rows)

    if not rows:
        return None
    widths = sorted(map(len, rows))
    width = widths[len(rows) // 2]
    is_numbered = width > 2 and rows[0][0] in ("0", "1") and mostly(re.compile(r"\d+"), 0, 0.9)
    token = int(is_numbered and not mostly(re.compile(r"_|Spaces?(After|Before)=.*"), 1))
    tags = [column for column in range(token + 1, width) if mostly(TAG, column)]
    if not tags or tags[-1] == width - 1:
        # Counted from the right, since a line may have more or fewer columns before them.
        tags = [column - width for column in tags or [width - 1]]
    if not mostly(TAG, tags[-1]):
        return None
    # CoNLL-2003 has phrase chunks just before its entities.
    nested = [column for column in tags[:-1] if not mostly(_CHUNK_TAG, column, 0.95)]
    all_o = [column for column in tags[:-1] if mostly(re.compile("O"), column, 0.95)]
    return Layout(token, (*sorted({*nested, *all_o}), tags[-1]))


def is_tagged(lines: Sequence[str]) -> bool:
    """Whether a file that does not say what it is should be taken for CoNLL."""
    if lines and lines[0].startswith(DOCUMENT_START):
        return True
    layout = layout_of(lines)
    if layout is None:
        return False
    rows = [row for line in lines for row in rows_of(line)]
    # A table whose last column is a blood group or a grade has a header, or long cells.
    is_table = not layout.fits(rows[0]) or 2 * sum(" " in row[0].strip() for row in rows) > len(
        rows
    )
    tags = {row[column] for row in rows if layout.fits(row) for column in layout.tags}
    return not is_table and (any("-" in tag for tag in tags) or (len(rows) > 2 and "O" in tags))
