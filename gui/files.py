"""Opening, saving and exporting: the dialogs, and what each kind of file leads to."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from core.errors import FusenError
from core.files import PROJECT_SUFFIX, is_database
from core.formats import read_file, write_file
from gui.language import tr
from gui.session import Session

_LARGEST_FILE = 20 * 10**6  # bytes
_MOST_TEXTS = 200


def open_files(session: Session, paths: Sequence[Path]) -> None:
    """A project is opened, and the texts of any other file become drafts."""
    with session.reported():
        for path in paths:
            if path.suffix.lower() == PROJECT_SUFFIX or is_database(path):
                session.open_project(path)
                continue
            is_small = not path.is_file() or path.stat().st_size <= _LARGEST_FILE
            documents = list(islice(read_file(path), _MOST_TEXTS + 1)) if is_small else []
            if not is_small or len(documents) > _MOST_TEXTS:
                raise FusenError(
                    "{file} has over {size} MB or {count} texts. "
                    "Bring it into a project with `fusen import`.",
                    file=path.name,
                    size=_LARGEST_FILE // 10**6,
                    count=_MOST_TEXTS,
                )
            if not any(document.text for document in documents):
                raise FusenError("{file} holds no text.", file=path.name)
            session.add_drafts(documents)


def ask_to_open(session: Session, parent: QWidget) -> None:
    kinds = (
        f"{tr('Projects and texts')} (*{PROJECT_SUFFIX} *.txt *.md *.jsonl);;{tr('All files')} (*)"
    )
    if name := QFileDialog.getOpenFileName(parent, tr("Open"), _folder(session), kinds)[0]:
        open_files(session, [Path(name)])


def ask_to_save(session: Session, parent: QWidget) -> None:
    proposed = (
        session.project.path
        if session.project
        else Path.home() / f"{tr('My project')}{PROJECT_SUFFIX}"
    )
    name, _ = QFileDialog.getSaveFileName(
        parent,
        tr("Name a new project, or pick one to add this text to"),
        str(proposed),
        f"{tr('Fusen projects')} (*{PROJECT_SUFFIX})",
        options=QFileDialog.Option.DontConfirmOverwrite,  # nothing is overwritten
    )
    if name:
        session.save_to(
            Path(name if name.lower().endswith(PROJECT_SUFFIX) else name + PROJECT_SUFFIX)
        )


def ask_to_export(session: Session, parent: QWidget) -> None:
    proposed = Path(_folder(session)) / f"{session.home.path.stem}.jsonl"
    if name := QFileDialog.getSaveFileName(parent, tr("Export"), str(proposed), "JSONL (*.jsonl)")[
        0
    ]:
        with session.reported():
            write_file(
                Path(name), [session.document] if session.is_draft else session.home.documents()
            )


def _folder(session: Session) -> str:
    return str(session.project.path.parent if session.project else Path.home())
