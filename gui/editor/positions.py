"""The one place where Fusen's offsets and Qt's positions meet.

Fusen counts code points. Qt counts UTF-16 units, so an emoji is two, and it takes CR LF as one.
"""

import re
from bisect import bisect_right

_IRREGULAR = re.compile("\r\n|[\U00010000-\U0010ffff]")
_PARAGRAPH_BREAK = re.compile("\r\n|[\r\n\ufdd0\ufdd1]")
PARAGRAPH = "\u2029"


class Positions:
    def __init__(self, text: str) -> None:
        # Where each irregular character ends, counted both ways.
        self._offsets, self._positions = [0], [0]
        for found in _IRREGULAR.finditer(text):
            plain = found.start() - self._offsets[-1]
            self._offsets.append(found.end())
            self._positions.append(self._positions[-1] + plain + (1 if found[0] == "\r\n" else 2))

    def position(self, offset: int) -> int:
        at = bisect_right(self._offsets, offset) - 1
        return self._positions[at] + offset - self._offsets[at]

    def offset(self, position: int) -> int:
        at = bisect_right(self._positions, position) - 1
        return self._offsets[at] + position - self._positions[at]


def as_shown(text: str) -> str:
    """The text as Qt holds it, with one kind of paragraph break."""
    return _PARAGRAPH_BREAK.sub(PARAGRAPH, text)


def units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def whole_characters(text: str) -> str:
    """A clipboard can hold half of a surrogate pair, which no file could."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
