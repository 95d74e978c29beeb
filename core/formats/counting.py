"""The ways in which other tools count characters, and the way back to code points."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from core.documents import Span

CODE_POINTS, UTF_16, GRAPHEMES = "code-points", "utf-16", "graphemes"
# With CR LF as one character, as it is after a browser or a text-mode read has had it.
QUOTED_COUNTS = (CODE_POINTS, UTF_16, "code-points, CR LF", "utf-16, CR LF")

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def utf_16_length(text: str) -> int:
    return len(text) + len(_ASTRAL.findall(text))


def in_utf_16(text: str) -> Sequence[int]:
    """For each offset in code points, the offset in UTF-16 units."""
    if not _ASTRAL.search(text):
        return range(len(text) + 1)
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def recounted(text: str, span: Span, count: str) -> Span | None:
    """In code points; None if it runs off the text or cuts a character in half."""
    places = _places(text, count)
    if not 0 <= span[0] <= span[1] < len(places):
        return None
    start, end = places[span[0]], places[span[1]]
    return None if start is None or end is None else (start, end)


def is_quoted(text: str, pieces: Sequence[Span | None], quotation: str) -> bool:
    """Whether the pieces hold the words that a file says they do, however it spaces them."""
    found = "".join(text[slice(*piece)] for piece in pieces if piece)
    return all(pieces) and "".join(found.split()) == "".join(quotation.split())


@lru_cache(maxsize=len(QUOTED_COUNTS))
def _places(text: str, count: str) -> Sequence[int | None]:
    has_halves = count.startswith(UTF_16) and bool(_ASTRAL.search(text))
    if count == GRAPHEMES and (not text.isascii() or "\r\n" in text):
        import regex

        characters = regex.findall(r"\X", text)
    elif has_halves or (count.endswith("CR LF") and "\r\n" in text):
        characters = re.findall(r"(?s)\r\n|." if count.endswith("CR LF") else "(?s).", text)
    else:
        return range(len(text) + 1)
    places: list[int | None] = [0]
    for character, end in zip(characters, accumulate(map(len, characters)), strict=True):
        places += (None, end) if has_halves and character > "\uffff" else (end,)
    return places
