"""Documents set aside on disk, for formats whose beginning depends on all that follows."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile

import msgspec

from core.documents import Document
from core.formats.records import encoded


@contextmanager
def surveyed(
    documents: Iterable[Document], survey: Callable[[Document], object]
) -> Iterator[Iterator[Document]]:
    """Show every document to `survey`, then give them again."""
    with TemporaryFile() as spool:
        for document in documents:
            survey(document)
            spool.write(encoded(document) + b"\n")
        spool.seek(0)
        yield map(msgspec.json.Decoder(Document).decode, spool)
