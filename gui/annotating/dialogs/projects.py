"""Starting a project, saying who is working in it, and restoring one."""

import json
from itertools import count
from pathlib import Path

import msgspec
from PySide6.QtWidgets import QFileDialog, QWidget

from core.documents import Document
from core.errors import FusenError
from core.files import PROJECT_SUFFIX, data_folder
from core.scheme import Scheme
from core.store import backups, corpus, labels
from core.store.backups import Backup
from gui.context import Context
from gui.dialog import Dialog, form
from gui.language import tr
from gui.tables import Column, Table
from gui.tasks import Cancelled, run_task
from gui.widgets import entry, label, tick
from resources import RESOURCES


def create_project(context: Context, parent: QWidget, like: Path) -> None:
    """Ask for a name, beside the file that it starts from, and open it."""
    path = _ask_for_name(parent, tr("Name the new project"), like.parent, like.stem)
    if path.exists():
        raise FusenError("{file} exists already. Choose another name.", file=path.name)
    context.session.switch_to(path, create=True)


def open_sample(context: Context) -> None:
    """Each language has one, which keeps what was done in it."""
    lang = context.preferences.language
    path = data_folder() / f"{tr('Sample project')}{PROJECT_SUFFIX}"
    is_new = not path.exists()
    with context.session.reported():
        project = context.session.switch_to(path, create=True)
        if is_new:
            sample = json.loads((RESOURCES / f"samples/project-{lang}.json").read_bytes())
            labels.change_scheme(project, msgspec.convert(sample["scheme"], Scheme))
            corpus.add_documents(project, [Document(text, lang) for text in sample["texts"]])
            project.forget_history(keep=0)
            context.desk.refresh(everything=True)


class AnnotatorDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, tr("Who is annotating?"), tr("Save"))
        self._desk = context.desk
        self.name = entry("", self._desk.project.annotator)
        self.alone = tick(tr("Hide other people's marks"), not self._desk.project.sees_everyone)
        about = tr(
            "Your marks are signed with this name. To measure agreement, each annotator must work "
            "without seeing the others' marks."
        )
        self.present(label(about, "muted", wrap=True), form({tr("Name"): self.name}), self.alone)

    def act(self) -> None:
        if not (name := self.name.text().strip()):
            raise FusenError("A name cannot be empty.")
        self._desk.sit(name, sees_everyone=not self.alone.isChecked())


class BackupsDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, tr("Restore a backup"), tr("Restore…"), 560)
        self._context = context
        columns: list[Column[Backup]] = [
            Column(tr("Project"), lambda each: each.name),
            Column(tr("Backed up"), lambda each: f"{each.made:%Y-%m-%d %H:%M:%S}", 170),
        ]
        self.table = Table(tr("Restore a backup"), columns, opened=lambda _backup: self.go.click())
        name = context.session.project.path.stem if context.session.project else ""
        self.table.fill(sorted(backups.backups(), key=lambda each: each.name != name))
        self.table.selectRow(0)
        self.go.setEnabled(bool(self.table.items))
        about = tr(
            "The last {count} backups of each project are kept. One is restored as a new file, so "
            "nothing is replaced.",
            count=backups.KEPT,
        )
        self.present(label(about, "muted", wrap=True), self.table)

    def act(self) -> None:
        if backup := self.table.current:
            project = self._context.session.project
            folder = project.path.parent if project else Path.home()
            path = _ask_for_name(
                self,
                tr("Name the restored project"),
                folder,
                f"{backup.name} {backup.made:%Y-%m-%d}",
            )
            run_task(self, lambda _report: backups.restore(backup, path))
            self._context.session.switch_to(path, create=False)


def ask_for_project(parent: QWidget, title: str, proposed: Path) -> Path | None:
    name, _ = QFileDialog.getSaveFileName(
        parent,
        title,
        str(proposed),
        f"{tr('Fusen projects')} (*{PROJECT_SUFFIX})",
        options=QFileDialog.Option.DontConfirmOverwrite,  # nothing is overwritten
    )
    has_suffix = name.lower().endswith(PROJECT_SUFFIX)
    return Path(name if has_suffix else name + PROJECT_SUFFIX) if name else None


def _ask_for_name(parent: QWidget, title: str, folder: Path, stem: str) -> Path:
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    proposed = next(p for name in names if not (p := folder / f"{name}{PROJECT_SUFFIX}").exists())
    if not (path := ask_for_project(parent, title, proposed)):
        raise Cancelled
    return path
