"""Packed files: the zip archives that Word and Excel write, and what damage to one raises."""

import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile, ZipFile

from core.formats.source import LARGEST_FILE, Source, check_unpacked

# What the libraries raise for a missing part, broken XML, a password or a value out of range.
_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, SyntaxError, RuntimeError)
_MISSHAPEN = (LookupError, ValueError, TypeError, AttributeError)


def members(source: Source, limit: int = LARGEST_FILE) -> list[str]:
    """Their names, once it is clear that they unpack to no more than `limit` bytes."""
    with unpacking(source), ZipFile(source.rewound()) as archive:
        # zipfile stops at a member's stated size, so that cannot be a lie.
        check_unpacked(sum(each.file_size for each in archive.infolist()), source.name, limit)
        return archive.namelist()


@contextmanager
def unpacking(source: Source) -> Iterator[None]:
    """Around a library's reading of the file, whose warnings are about styles and the like."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (*_DAMAGE, *_MISSHAPEN) as error:
        raise source.damaged() from error
