"""INPUT: a project, a file, or standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from core.documents import Document
from core.files import is_project
from core.formats import Options, read_file, read_stream

if TYPE_CHECKING:
    from core.store.project import Project

STANDARD = "-"


@contextmanager
def opened(
    name: str, format_name: str | None
) -> Iterator[tuple[Iterator[Document], "Project | None"]]:
    """The input's documents, and the project if it is one."""
    path = Path(name)
    if name == STANDARD:
        yield read_stream(sys.stdin.buffer, "standard input", Options(format_name)), None
    elif is_project(path):
        from core.store.project import Project

        with Project(path) as project:
            yield project.documents(), project
    else:
        yield read_file(path, Options(format_name)), None
