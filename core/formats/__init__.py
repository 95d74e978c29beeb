"""File formats, described in docs/formats.md. Each one's module is imported when it is used."""

from core.formats.catalogue import READERS, WRITERS
from core.formats.reading import Preview, preview, read_file, read_stream
from core.formats.source import LARGEST_FILE, LONGEST_DOCUMENT, OFFSETS, SPLITS, Options
from core.formats.writing import format_for, write_file, write_stream, write_table

__all__ = [
    "LARGEST_FILE",
    "LONGEST_DOCUMENT",
    "OFFSETS",
    "READERS",
    "SPLITS",
    "WRITERS",
    "Options",
    "Preview",
    "format_for",
    "preview",
    "read_file",
    "read_stream",
    "write_file",
    "write_stream",
    "write_table",
]
