"""Copies of a project, kept in the user's data folder so that the project stays one file."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import func, select

from core.errors import FusenError, unwritable
from core.files import PROJECT_SUFFIX, data_folder, digest, replacing
from core.store.project import Project
from core.store.schema import edits

KEPT = 5
_STAMP = "%Y-%m-%d %H.%M.%S.%f"


@dataclass(frozen=True)
class Backup:
    path: Path
    name: str  # of the project
    made: datetime


def back_up(project: Project) -> Backup | None:
    """Unless nothing was edited since the last one. The oldest goes to make room."""
    with project.reading() as connection:
        done = select(func.max(edits.c.id), func.max(edits.c.created), func.count())
        state = digest(*connection.execute(done.where(~edits.c.undone)).one())[:8]
    folder = _root() / digest(project.path.resolve()) / project.path.stem
    earlier = _listed(folder.glob(f"*{PROJECT_SUFFIX}"))
    if earlier and earlier[0].path.stem.endswith(state):
        return None
    made = datetime.now()
    path = folder / f"{made.strftime(_STAMP)}_{state}{PROJECT_SUFFIX}"
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for unfinished in folder.glob(".*"):
            unfinished.unlink()
        _copy(project.path, path)
        for old in earlier[KEPT - 1 :]:
            old.path.unlink()
    return Backup(path, project.path.stem, made)


def backups() -> list[Backup]:
    """Of every project, the newest first, since a damaged one cannot be opened to ask."""
    return _listed(_root().glob(f"*/*/*{PROJECT_SUFFIX}"))


def restore(backup: Backup, path: Path) -> None:
    """Into a new file, so that restoring the wrong one loses nothing."""
    if os.path.lexists(path):
        raise FusenError("{file} exists already. Choose another name.", file=path.name)
    with _explained(path):
        _copy(backup.path, path)


def _copy(source: Path, path: Path) -> None:
    with (
        replacing(path) as draft,
        closing(sqlite3.connect(source)) as original,
        closing(sqlite3.connect(draft)) as copy,
    ):
        original.backup(copy)


def _root() -> Path:
    return data_folder() / "backups"


def _listed(paths: Iterator[Path]) -> list[Backup]:
    found = (Backup(p, p.parent.name, datetime.fromtimestamp(p.stat().st_mtime)) for p in paths)
    return sorted(found, key=lambda backup: backup.made, reverse=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise unwritable(path, error) from error
