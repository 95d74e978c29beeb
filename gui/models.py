"""The Models workspace: what is installed, what can be, and where each model comes from."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QLayout, QScrollArea, QTextBrowser, QWidget

from core.errors import phrase
from core.runtime import installed
from core.runtime.catalogue import TRANSLATORS, Pretrained, all_models
from core.tools.catalogue import TOOLS
from gui.context import Context
from gui.labels import model_purpose
from gui.language import say, tr
from gui.widgets import STRETCH, Panel, Part, button, column, label, row
from resources import RESOURCES

_BUILT_IN = {
    "entities": phrase("Names"),
    "commas": phrase("Commas"),
    "quality": phrase("Translation quality"),
}


class ModelsWorkspace(QScrollArea):
    def __init__(self, context: Context) -> None:
        super().__init__(widgetResizable=True)
        self._context = context
        context.downloads.changed.connect(self._show)

    def showEvent(self, _event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        present = [model for model in all_models() if installed.is_installed(model)]
        absent = [model for model in all_models() if model not in present]
        page, scrolled = QWidget(), self.verticalScrollBar().value()
        page.setLayout(
            column(
                label(tr("Models"), "title"),
                label(
                    tr("Every model runs on this computer. Fusen asks before it downloads one."),
                    "muted",
                ),
                *_section(tr("Built in"), [self._built_in(tool) for tool in _BUILT_IN]),
                *_section(
                    tr("Downloaded"),
                    [self._pretrained(model, is_present=True) for model in present],
                ),
                *_section(
                    tr("Available"), [self._pretrained(model, is_present=False) for model in absent]
                ),
                STRETCH,
                margins=(0, 0, 8, 0),
            )
        )
        if old := self.takeWidget():
            old.deleteLater()  # not at once: one of its buttons may be why we are here
        self.setWidget(page)
        self.verticalScrollBar().setValue(scrolled)

    def _built_in(self, tool: str) -> QLayout:
        card = RESOURCES / "weights" / tool / "README.md"
        about = column(
            label(tr(_BUILT_IN[tool])), label(tr(TOOLS[tool].explanation), "small"), spacing=0
        )
        return row(about, STRETCH, button(tr("Details"), partial(self._show_card, card)))

    def _pretrained(self, model: Pretrained, *, is_present: bool) -> QLayout:
        downloads = self._context.downloads
        failure = downloads.failures.get((model,))
        is_spare = any(model in models[1:] for models in TRANSLATORS.values())
        name = tr("{model} · the second choice", model=model.name) if is_spare else model.name
        about = column(label(model_purpose(model)), label(name, "small"), spacing=0)
        if failure:
            about.addWidget(label(say(failure), "trouble", wrap=True))
        if is_present:
            action = button(tr("Remove"), partial(self._remove, model))
        else:
            action = button(
                tr("Download {size:,} MB", size=model.megabytes),
                partial(downloads.start, [(model,)]),
            )
        action.setEnabled(not any(model in choices for choices in downloads.queue))
        line = row(about, action)
        line.setStretch(0, 1)
        return line

    def _remove(self, model: Pretrained) -> None:
        self._context.analyser.stop()  # which has the model loaded
        installed.remove(model)
        self._context.analyser.retry()
        self._show()

    def _show_card(self, path: Path) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle(tr("Details"))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        card = QTextBrowser(openExternalLinks=True)
        card.setMarkdown(path.read_text(encoding="utf-8"))
        dialog.setLayout(
            column(card, row(STRETCH, button(tr("Close"), dialog.accept)), margins=(18, 18, 18, 18))
        )
        dialog.resize(760, 600)
        dialog.open()


def _section(title: str, lines: list[QLayout]) -> list[Part]:
    if not lines:
        return []
    parts = [part for line in lines for part in (Panel("rule"), line)][1:]
    return [
        row(label(title, "heading"), margins=(0, 12, 0, 0)),
        Panel("card", column(*parts, margins=(18, 12, 18, 12))),
    ]
