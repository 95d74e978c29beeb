"""Plain text: a file is one document."""

from collections.abc import Iterator

from core.documents import Document
from core.errors import FusenError

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-32 cp932 euc_jp iso2022_jp cp1252"


def decode(content: bytes, name: str) -> str:
    from chardet import detect  # not at the top: it would slow the window's start

    found = detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS.split(),
        no_match_encoding=None,
    )
    if found["encoding"] is None:
        raise FusenError("{file} is not text. Save it as UTF-8 text and try again.", file=name)
    return content.decode(found["encoding"])


def read(text: str, _name: str) -> Iterator[Document]:
    yield Document(text)
