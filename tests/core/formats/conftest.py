import io
import json

import pytest

from core.formats import Options, read_stream


@pytest.fixture
def read():
    """Reads text, bytes or a list of JSON records as a file of this name, recognising it."""

    def read(content, name="in", **options):
        if isinstance(content, list):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        content = content.encode() if isinstance(content, str) else content
        return list(read_stream(io.BytesIO(content), name, Options(**options)))

    return read


@pytest.fixture
def shown():
    """Each of a document's marks as its label or value, and the words that it stands on."""

    def shown(document):
        return [
            (m.label or m.value, *(document.text[s:e] for s, e in m.pieces if m.start is not None))
            for m in document.marks
        ]

    return shown
