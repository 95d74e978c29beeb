"""Exporting the project, and saying what the format could not hold."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from core.errors import Message, Report
from core.formats import WRITERS, write_file
from core.store.project import Project
from core.tools import background, transfer
from gui.annotating.looks import person
from gui.context import Context
from gui.dialog import Dialog, form
from gui.language import say, tr
from gui.tasks import Cancelled
from gui.widgets import choice, label, offer, tick


class ExportDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, tr("Export"), tr("Export…"))
        self._context = context
        self.format, self.annotator = (choice("", lambda _value: None) for _ in range(2))
        offer(self.format, {name: tr(each.title) for name, each in WRITERS.items()})
        self.format.setCurrentIndex(max(self.format.findData(context.preferences.get("export")), 0))
        self._hear(background.Choices([], {}))
        self.finished_only = tick(tr("Only finished texts"))
        about = tr("Suggestions that nobody has accepted never count as anyone's work.")
        self.present(
            form({tr("Format"): self.format, tr("Whose marks"): self.annotator}),
            self.finished_only,
            label(about, "muted", wrap=True),
        )
        context.desk.read("exporters", background.choices, self._hear)

    def act(self) -> None:
        desk, name, annotator = (
            self._context.desk,
            self.format.currentData(),
            self.annotator.currentData(),
        )
        suffix, title = WRITERS[name].suffix, tr(WRITERS[name].title)
        proposed = desk.project.path.with_name(f"{desk.project.path.stem}-export{suffix}")
        chosen = QFileDialog.getSaveFileName(
            self, tr("Export"), str(proposed), f"{title} (*{suffix})"
        )[0]
        if not chosen:
            raise Cancelled
        path, only_finished = Path(chosen), self.finished_only.isChecked()

        def work(project: Project, report: Report) -> list[Message]:
            return write_file(
                path,
                transfer.outgoing(project, annotator, report, only_finished=only_finished),
                name,
                project.scheme(),
            )

        losses = desk.attempt(work, writes=False)
        self._context.preferences.set("export", name)
        said = tr("Exported to {file}.", file=path.name)
        if losses:
            self.tell_afterwards(
                said,
                [
                    tr("This format could not hold everything:"),
                    *(f"• {say(each)}" for each in losses),
                ],
            )
        else:
            self._context.notices.posted.emit(said)

    def _hear(self, event: object) -> None:
        if isinstance(event, background.Choices):
            offer(
                self.annotator, {"": tr("Everyone's"), **{n: person(n) for n in event.annotators}}
            )
