"""Plain text and Markdown: a file is one document, exactly as it is written."""

from collections.abc import Iterator

from core.documents import Document
from core.formats.prose.splitting import stretches
from core.formats.source import LONGEST_DOCUMENT, Source


def read(source: Source) -> Iterator[Document]:
    if source.options.split != "file":
        # Splitting here, a line at a time, lets the file be larger than one text may be.
        with source.decoded() as lines:
            found = stretches(lines, by_line=source.options.split == "line")
            yield from (Document(text) for _, text in found)
    else:
        with source.decoded() as text:
            yield Document(text.read(LONGEST_DOCUMENT + 1))
