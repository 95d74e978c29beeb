"""Where a range of laid-out text is on the screen."""

import regex
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTextLayout, QTextLine

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
ASCENT, DESCENT = 1.06, 0.32  # of the type size: a box that is the same in every script


def has_right_to_left(text: str) -> bool:
    return bool(_RIGHT_TO_LEFT.search(text))


def boxes(
    layout: QTextLayout, size: int, start: int, end: int, *, bidirectional: bool
) -> list[QRectF]:
    """One box for each line that the positions touch, or for each run where directions mix."""
    found = []
    number = max(layout.lineForTextPosition(start).lineNumber(), 0)
    while number < layout.lineCount():
        line = layout.lineAt(number)
        first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
        if bidirectional and first < last:
            runs = [run.boundingRect() for run in line.glyphRuns(first, last - first)]
            edges = [(run.left(), run.right()) for run in runs]
        else:
            edges = [(x_of(line, first), x_of(line, last))]
        top = line.y() + line.ascent() - ASCENT * size
        found += [
            QRectF(left, top, right - left, (ASCENT + DESCENT) * size) for left, right in edges
        ]
        if last >= end:
            break
        number += 1
    return found


def x_of(line: QTextLine, position: int) -> float:
    return float(line.cursorToX(position)[0])  # type: ignore[index]
