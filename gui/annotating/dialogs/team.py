"""Shares going out and coming back."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QSpinBox, QWidget

from core.files import PROJECT_SUFFIX
from core.store import labels, merging, shares
from gui.annotating.dialogs.labels import split_names
from gui.context import Context
from gui.dialog import Dialog, form, tell
from gui.language import tr
from gui.tasks import Cancelled
from gui.widgets import entry, label, tick

_MOST_NAMED = 20


class SplitDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, tr("Split into shares"), tr("Choose a folder…"), 520)
        self._desk = context.desk
        self._counts = {
            is_again: [len(each) for each in shares.to_deal(self._desk.project, is_again=is_again)]
            for is_again in (False, True)
        }
        has_gold = self._counts[True][1]
        self.gold = QSpinBox(maximum=has_gold, value=shares.Split(()).gold)
        self.again = tick(tr("Include the texts that are in a share already"))
        self.names = entry("", hint=tr("With commas between them"))
        self.overlap = QSpinBox(maximum=100, singleStep=5, suffix=" %", value=20)
        self.readers = QSpinBox(minimum=2, value=2)
        self.suggestions = tick(tr("Show suggestions in the shares"), True)
        self.outcome = label(kind="muted", wrap=True)
        fields = {
            tr("Annotators"): self.names,
            tr("Texts that several people get"): self.overlap,
            tr("People for each of those"): self.readers,
        }
        fields |= {tr("Gold texts that everyone gets"): self.gold} if has_gold else {}
        about = tr(
            "Each annotator gets a project file with their texts and nobody else's marks. Merge "
            "the files when they come back."
        )
        for signal in (
            self.names.textChanged,
            self.overlap.valueChanged,
            self.readers.valueChanged,
            self.gold.valueChanged,
            self.again.toggled,
        ):
            signal.connect(self._show)
        self.present(
            label(about, "muted", wrap=True),
            form(fields),
            self.suggestions,
            self.again,
            self.outcome,
        )
        self.again.setVisible(self._counts[False] != self._counts[True])
        self.adjustSize()
        self._show()

    def act(self) -> None:
        plan = self._plan()
        folder = QFileDialog.getExistingDirectory(
            self, tr("Where should the shares go?"), str(self._desk.project.path.parent)
        )
        if not folder:
            raise Cancelled
        sizes = self._desk.attempt(
            lambda project, report: shares.split(project, Path(folder), plan, report)
        )
        lines = [
            tr("{file}: {count:,} texts", file=path.name, count=size)
            for path, size in sizes.items()
        ]
        self.tell_afterwards(
            tr("The shares are ready"),
            [*lines, tr("They are in {folder}. Send each to its annotator.", folder=folder)],
        )

    def _plan(self) -> shares.Split:
        return shares.Split(
            split_names(self.names.text()),
            self.overlap.value() / 100,
            self.readers.value(),
            self.suggestions.isChecked(),
            self.gold.value(),
            self.again.isChecked(),
        )

    def _show(self) -> None:
        plan = self._plan()
        people = len(plan.annotators)
        texts, gold = self._counts[plan.is_again]
        self.go.setEnabled(bool(people and (texts or min(gold, plan.gold))))
        copies = min(gold, plan.gold) * people + texts * (
            1 + plan.overlap * (min(plan.readers, people) - 1)
        )
        self.outcome.setText(
            tr("About {count:,} texts each.", count=round(copies / people)) if people else ""
        )


def ask_to_merge(context: Context, parent: QWidget) -> None:
    kinds = f"{tr('Fusen projects')} (*{PROJECT_SUFFIX})"
    names = QFileDialog.getOpenFileNames(
        parent, tr("Choose the shares that came back"), _folder(context), kinds
    )[0]
    paths = [Path(name) for name in names]
    if paths and (
        results := context.desk.work(lambda project, report: merging.merge(project, paths, report))
    ):
        tell(parent, tr("Merged"), [line for each in results for line in _told(each)])


def ask_to_save_labels(context: Context, parent: QWidget) -> None:
    proposed = context.desk.project.path.with_suffix(labels.SUFFIX)
    if name := QFileDialog.getSaveFileName(
        parent, tr("Send labels and guidelines"), str(proposed), _label_files()
    )[0]:
        path = Path(name if name.lower().endswith(labels.SUFFIX) else name + labels.SUFFIX)
        with context.desk.reported():
            labels.save_scheme(path, context.desk.scheme)
            context.notices.posted.emit(
                tr("Saved. Each annotator opens this file while their share is open.")
            )


def ask_to_load_labels(context: Context, parent: QWidget) -> None:
    if name := QFileDialog.getOpenFileName(
        parent, tr("Load labels and guidelines"), _folder(context), _label_files()
    )[0]:
        load_labels(context, Path(name))


def load_labels(context: Context, path: Path) -> None:
    with context.desk.reported():
        context.desk.attempt(lambda project, _report: labels.load_scheme(project, path))
        context.notices.posted.emit(tr("The labels and guidelines are up to date."))


def _told(merged: merging.Merged) -> list[str]:
    if not merged.texts and not merged.deleted:
        return [tr("{name}: nothing new.", name=merged.annotator)]
    lines = [
        tr(
            "{name}: texts {texts:,}, marks {marks:,}.",
            name=merged.annotator,
            texts=merged.texts,
            marks=merged.marks,
        )
    ]
    renamed = [f"{old} → {new}" for old, new in merged.renamed.items()]
    notes = (
        (renamed, tr("Labels renamed since: {names}", names=_some(renamed))),
        (
            merged.new_labels,
            tr("Labels added to the project: {names}", names=_some(merged.new_labels)),
        ),
        (
            merged.edited,
            tr(
                "Texts whose wording differs in the share (the project's is kept): {names}",
                names=_some([tr("Text {number:,}", number=each) for each in merged.edited]),
            ),
        ),
        (
            merged.unplaced,
            tr(
                "Marks on words that the project's texts lack, left in the share: {count:,}",
                count=merged.unplaced,
            ),
        ),
        (merged.added, tr("Texts added by the annotator: {count:,}", count=merged.added)),
        (
            merged.deleted,
            tr(
                "Texts deleted from the project, left in the share: {count:,}", count=merged.deleted
            ),
        ),
    )
    return lines + [f"   • {line}" for applies, line in notes if applies]


def _some(names: Sequence[object]) -> str:
    return ", ".join(map(str, names[:_MOST_NAMED])) + " …" * (len(names) > _MOST_NAMED)


def _label_files() -> str:
    return f"{tr('Fusen labels')} (*{labels.SUFFIX})"


def _folder(context: Context) -> str:
    return str(context.desk.project.path.parent)
