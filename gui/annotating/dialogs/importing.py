"""Importing files, with a preview that follows each choice."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.documents import Document, Status
from core.errors import FusenError, Report, phrase
from core.files import is_project
from core.formats import OFFSETS, READERS, Options, Preview, preview
from core.store.corpus import add_documents
from core.store.project import Project
from core.tools import transfer
from gui.annotating.dialogs.projects import create_project
from gui.context import Context
from gui.dialog import Dialog, form
from gui.language import say, tr
from gui.tables import Column, Table
from gui.tasks import Cancelled, run_task
from gui.widgets import choice, entry, label, offer, show_text, tick

_SPLITS = {
    "file": phrase("Each file"),
    "paragraph": phrase("Each paragraph"),
    "line": phrase("Each line"),
}
_OFFSETS = (phrase("Characters"), phrase("UTF-16 units"), phrase("Grapheme clusters"))
_MOST_TOLD = 8


class ImportDialog(Dialog):
    def __init__(
        self, context: Context, parent: QWidget, paths: Sequence[Path], *, is_new: bool
    ) -> None:
        """With `is_new` the texts go into a new project, which is named last."""
        name = paths[0].name if len(paths) == 1 else tr("{count} files", count=len(paths))
        super().__init__(parent, tr("Import {name}", name=name), tr("Import"), 720)
        self._context, self._paths, self._is_new = context, paths, is_new
        self.format, self.text_column, self.label_column, self.split, self.offsets = (
            choice("", self._show) for _ in range(5)
        )
        offer(self.format, {"": "", **{key: tr(each.title) for key, each in READERS.items()}})
        offer(self.split, {key: tr(title) for key, title in _SPLITS.items()})
        offer(
            self.offsets,
            {"": tr("Work it out"), **{k: tr(v) for k, v in zip(OFFSETS, _OFFSETS, strict=True)}},
        )
        self.annotator = entry("", hint=tr("Optional"))
        self.match = tick(tr("Put the marks on texts that the project has already"))
        self.skip = tick(tr("Leave out bad records, instead of importing nothing"))
        self._form = form(
            {
                tr("Format"): self.format,
                tr("The texts are in"): self.text_column,
                tr("Their labels are in"): self.label_column,
                tr("One text is"): self.split,
                tr("Offsets count"): self.offsets,
                tr("The marks are by"): self.annotator,
            }
        )
        columns: list[Column[Document]] = [
            Column(tr("The first texts"), lambda each: each.text[:200]),
            Column(tr("Marks"), _marks, 220),
        ]
        self.table = Table(tr("The first texts"), columns)
        self.table.setMinimumHeight(220)
        self.problem = label(kind="trouble", wrap=True)
        self.present(self._form, self.table, self.problem, self.match, self.skip)
        self._show()

    def act(self) -> None:
        desk, skipped = self._context.desk, list[FusenError]()
        options = replace(self._options(), skip=skipped.append if self.skip.isChecked() else None)
        annotator, matching = self.annotator.text().strip(), self.match.isChecked()

        def work(project: Project, report: Report) -> range:
            files = (
                transfer.incoming(project, path, replace(options, report=report))
                for path in self._paths
            )
            new = transfer.signed(chain.from_iterable(files), annotator)
            return add_documents(
                project, new, about=", ".join(p.name for p in self._paths[:3]), matching=matching
            )

        if self._is_new:
            create_project(self._context, self, self._paths[0])
            self._is_new = False
        added = desk.attempt(work)
        if added:
            desk.show(added.start)
        said = tr("Texts imported: {count:,}", count=len(added))
        if skipped:
            lines = [say(problem.message) for problem in skipped[:_MOST_TOLD]]
            self.tell_afterwards(
                said, [tr("Records left out: {count:,}", count=len(skipped)), *lines]
            )
        else:
            self._context.notices.posted.emit(said)

    def _options(self) -> Options:
        return Options(
            format=self.format.currentData() or None,
            text_column=self.text_column.currentData() or None,
            label_column=self.label_column.currentData() or None,
            split=self.split.currentData(),
            offsets=self.offsets.currentData() or None,
        )

    def _show(self, _value: object = None) -> None:
        found, path, options = Preview(), self._paths[0], self._options()
        with suppress(Cancelled):
            found = run_task(self, lambda _report: _preview(path, options))
        self.format.setItemText(
            0,
            tr("{format} (recognised)", format=tr(READERS[found.format].title))
            if not options.format
            else tr("Work it out"),
        )
        names = {name: name for name in found.columns}
        # Left to be recognised, each of several files can have a column of its own.
        picked = (
            tr("{format} (recognised)", format=found.text_column)
            if not options.text_column
            else tr("Work it out")
        )
        offer(self.text_column, {"": picked, **names})
        offer(self.label_column, {"": tr("No column"), **names})
        has_marks = any(each.marks for each in found.documents)
        for widget, is_wanted in {
            self.text_column: found.columns,
            self.label_column: found.columns,
            self.split: found.can_split,
            self.offsets: found.format == "doccano",
            self.annotator: has_marks,
        }.items():
            self._form.setRowVisible(widget, bool(is_wanted))
        self.match.setVisible(has_marks and not self._is_new)
        self.table.fill(found.documents)
        show_text(self.problem, "\n".join(say(each.message) for each in found.problems[:3]))


def _preview(path: Path, options: Options) -> Preview:
    if not is_project(path):
        return preview(path, options)
    try:
        with Project(path) as project:
            return Preview("fusen", documents=list(islice(project.documents(), 20)))
    except FusenError as problem:
        return Preview("fusen", problems=[problem])


def _marks(document: Document) -> str:
    names = Counter(m.label or m.layer for m in document.marks if m.status is Status.ACCEPTED)
    return ", ".join(
        f"{name} ×{count}" if count > 1 else name for name, count in names.most_common(6)
    )
