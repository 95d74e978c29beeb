"""Opening, saving and exporting: the dialogs, and what each kind of file leads to."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from core.documents import Document
from core.errors import FusenError
from core.files import PROJECT_SUFFIX, data_folder, is_project
from core.formats import read_file, write_file
from core.store import labels
from gui.annotating.dialogs.importing import ImportDialog
from gui.annotating.dialogs.projects import ask_for_project
from gui.annotating.dialogs.team import load_labels
from gui.language import tr

if TYPE_CHECKING:
    from gui.window import Window

_LARGEST_DRAFT = 20 * 10**6  # bytes
_MOST_DRAFTS = 200


def open_files(window: "Window", paths: Sequence[Path]) -> None:
    """A project is opened. Texts are imported in Annotate, and elsewhere become drafts if few."""
    session, corpus = window.session, []
    with session.reported():
        for path in paths:
            if is_project(path):
                _open_project(window, path)
            elif path.suffix.lower() == labels.SUFFIX:
                if not session.project:
                    raise FusenError("Open your project first, and then this file of labels.")
                window.show_workspace(window.annotating)
                load_labels(window.context, path)
            elif window.is_annotating or (drafts := _as_drafts(path)) is None:
                corpus.append(path)
            else:
                window.show_workspace(window.trying)
                session.add_drafts(drafts)
        if corpus:
            _import(window, corpus, is_new=not (window.is_annotating and session.project))


def ask_to_open(window: "Window") -> None:
    patterns = (
        f"*{PROJECT_SUFFIX} *{labels.SUFFIX} *.txt *.md *.jsonl *.docx *.pdf *.csv *.tsv *.xlsx"
    )
    kinds = f"{tr('Projects and texts')} ({patterns});;{tr('All files')} (*)"
    if name := QFileDialog.getOpenFileName(window, tr("Open"), _folder(window), kinds)[0]:
        open_files(window, [Path(name)])


def ask_to_import(window: "Window", *, is_new: bool) -> None:
    if names := QFileDialog.getOpenFileNames(window, tr("Choose the texts"), _folder(window))[0]:
        _import(window, [Path(name) for name in names], is_new=is_new)


def ask_for_folder(window: "Window") -> None:
    if name := QFileDialog.getExistingDirectory(window, tr("Choose the texts"), _folder(window)):
        _import(window, [Path(name)], is_new=not window.session.project)


def ask_to_save(window: "Window") -> None:
    project = window.session.project
    proposed = project.path if project else Path.home() / f"{tr('My project')}{PROJECT_SUFFIX}"
    if path := ask_for_project(
        window, tr("Name a new project, or pick one to add this text to"), proposed
    ):
        window.session.save_to(path)


def ask_to_export(window: "Window") -> None:
    session = window.session
    proposed = Path(_folder(window)) / f"{session.home.path.stem}.jsonl"
    if name := QFileDialog.getSaveFileName(window, tr("Export"), str(proposed), "JSONL (*.jsonl)")[
        0
    ]:
        with session.reported():
            documents = [session.document] if session.is_draft else session.home.documents()
            write_file(Path(name), documents, "fusen")


def _open_project(window: "Window", path: Path) -> None:
    project = window.session.switch_to(path, create=False)
    texts = project.openings(limit=2)
    was_tried = len(texts) == 1 and project.analyses(texts[0][0])
    if window.is_annotating or not was_tried:
        window.show_workspace(window.annotating)
    else:
        window.show_workspace(window.trying)
        window.session.show(project, texts[0][0])


def _as_drafts(path: Path) -> list[Document] | None:
    if path.is_dir() or (path.is_file() and path.stat().st_size > _LARGEST_DRAFT):
        return None
    documents = list(islice(read_file(path), _MOST_DRAFTS + 1))
    if not any(document.text for document in documents):
        raise FusenError("{file} holds no text.", file=path.name)
    return documents if len(documents) <= _MOST_DRAFTS else None


def _import(window: "Window", paths: Sequence[Path], *, is_new: bool) -> None:
    window.show_workspace(window.annotating)
    ImportDialog(window.context, window, paths, is_new=is_new)


def _folder(window: "Window") -> str:
    project = window.session.project
    return str(
        project.path.parent if project and project.path.parent != data_folder() else Path.home()
    )
