"""Plain text: a file is one document."""

from collections.abc import Iterator

from core.documents import Document
from core.errors import FusenError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp932", "euc_jp", "iso2022_jp", "cp1252"]


def decode(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes  # not at the top: it would slow the window's start

    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if text is None:
        raise FusenError("{file} is not text. Save it as UTF-8 text and try again.", file=name)
    return str(text)


def read(text: str, _name: str) -> Iterator[Document]:
    yield Document(text)
