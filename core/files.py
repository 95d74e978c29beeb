"""Where Fusen keeps its files, and how it writes one safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Downloaded models and anything else that can be made again."""
    return Path(os.environ.get("FUSEN_CACHE") or platformdirs.user_cache_dir("fusen", False))


def data_folder() -> Path:
    """Settings, and the text that was pasted but not saved to a project."""
    return Path(os.environ.get("FUSEN_DATA") or platformdirs.user_data_dir("fusen", False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a file to write, which takes the place of `path` only if the block finishes."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
