"""Where Fusen keeps its files, and how it writes one safely."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

PROJECT_SUFFIX = ".fusen"
_SQLITE_HEADER = b"SQLite format 3\0"


def cache_folder() -> Path:
    """Downloaded models and anything else that can be made again."""
    return Path(os.environ.get("FUSEN_CACHE") or platformdirs.user_cache_dir("fusen", False))


def data_folder() -> Path:
    """Settings, and the text that was pasted but not saved to a project."""
    return Path(os.environ.get("FUSEN_DATA") or platformdirs.user_data_dir("fusen", False))


def digest(*parts: object) -> str:
    """A short name for a cached file, from all that its content depends on."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def is_database(path: Path) -> bool:
    # Opening a pipe to look would use up its first bytes.
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    if Path(f"{path}-shm").exists():  # It is open, and closing it here would drop SQLite's locks.
        return True
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX or is_database(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` only if the block finishes."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
