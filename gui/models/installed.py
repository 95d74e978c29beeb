"""Every model there is, which one each tool uses, and what can be downloaded."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QScrollArea, QWidget

from core.errors import phrase
from core.runtime import installed
from core.runtime.catalogue import TRANSLATORS, Pretrained, all_models
from core.tools import shelf
from core.tools.base import Tool
from core.tools.engine import shipped_folder
from core.tools.shelf import Entry, Origin, Shelf
from gui.context import Context
from gui.dialog import Dialog
from gui.labels import model_purpose
from gui.language import say, tr, translated
from gui.models import words
from gui.models.details import CARD, show_card, show_details
from gui.widgets import STRETCH, Panel, Part, button, column, holding, label, row, stretching

_GRAMMAR = phrase("Finds parts of speech and how words depend on each other.")
_OTHERS = {
    "english": (phrase("English grammar"), _GRAMMAR),
    "japanese": (phrase("Japanese grammar"), _GRAMMAR),
}


class InstalledView(QScrollArea):
    def __init__(self, context: Context) -> None:
        super().__init__(widgetResizable=True)
        self._context, self._bench = context, context.bench
        context.downloads.changed.connect(self._show)
        self._bench.changed.connect(self._show)

    def showEvent(self, _event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        present = [model for model in all_models() if installed.is_installed(model)]
        absent = [model for model in all_models() if model not in present]
        scrolled = self.verticalScrollBar().value()
        page = column(
            *map(self._tool, shelf.trainable()),
            *_section(tr("Also built in"), list(self._others())),
            *_section(tr("Downloaded"), [self._pretrained(m, is_present=True) for m in present]),
            *_section(tr("Available"), [self._pretrained(m, is_present=False) for m in absent]),
            STRETCH,
            spacing=10,
            margins=(0, 0, 8, 0),
        )
        if old := self.takeWidget():
            old.deleteLater()  # not at once: one of its buttons may be why we are here
        self.setWidget(holding(page))
        self.verticalScrollBar().setValue(scrolled)

    def _tool(self, tool: Tool[Any]) -> Panel:
        shelves = self._bench.shelves(tool)
        add = button(tr("Add from a folder…"), partial(self._add, tool), "link")
        head = column(
            row(label(words.tool_title(tool), "heading"), STRETCH, add),
            *(self._use_of(each) for each in shelves),
            spacing=0,
        )
        entries = self._bench.entries(tool)
        return _card([head, *(self._entry(tool, each, shelves) for each in entries)])

    def _use_of(self, there: Shelf) -> Part:
        assert there.home
        model, is_own = words.title_of(there.in_use), there.home == shelf.own_home()
        text = tr("Drafts in Try use: {model}", model=model)
        if not is_own:
            text = tr("The project “{name}” uses: {model}", name=there.home.stem, model=model)
        line = label(text, "muted")
        line.setMinimumHeight(24)
        if not there.chosen or there.chosen.origin is Origin.LEARNED:
            return line
        back = tr("Go back to the built-in one")
        if any(each.origin is Origin.LEARNED for each in there.entries):
            back = tr("Go back to learning as I annotate")
        undo = partial(self._bench.go_back, there.tool, there.home)
        return row(line, button(back, undo, "link"), STRETCH)

    def _entry(self, tool: Tool[Any], entry: Entry, shelves: Sequence[Shelf]) -> QWidget:
        buttons = []
        if entry.origin is Origin.TRAINED:
            buttons += [
                button(tr("Remove"), partial(_Removal, self, self._context, tool, entry), "quiet"),
                button(tr("Save to a folder…"), partial(self._save, tool, entry), "quiet"),
            ]
        for there in reversed(shelves):
            is_first = there is shelves[0]
            is_used = bool(there.in_use and there.in_use.identity == entry.identity)
            use = partial(self._bench.use, tool, entry, there.home or shelf.own_home())
            if is_first:
                main = button(tr("In use") if is_used else tr("Use this one"), use)
                main.setEnabled(not is_used)
                main.setMinimumWidth(116)
                details = partial(show_details, self, self._context.theme, entry)
                buttons += [button(tr("Details"), details, "quiet"), main]
            elif not is_used and entry.method:
                buttons.append(button(tr("Use for drafts"), use, "quiet"))
        about = words.about(entry)
        if entry.method and not all(map(installed.is_installed, entry.method.needs)):
            about += words.BETWEEN * (entry.origin is not Origin.BUILT_IN) or " "
            about += tr("This needs a download first.")
        return _line(words.title_of(entry), about, *buttons)

    def _others(self) -> Iterator[QWidget]:
        listed = {method.shipped for tool in shelf.trainable() for method in tool.methods}
        for card in sorted(shipped_folder("").glob(f"*/{CARD}")):
            if (name := card.parent.name) not in listed:
                title, about = map(translated, _OTHERS.get(name, (name.capitalize(), name)))
                details = button(tr("Details"), partial(show_card, self, card.parent), "quiet")
                yield _line(title, about, details)

    def _pretrained(self, model: Pretrained, *, is_present: bool) -> QWidget:
        downloads = self._context.downloads
        failure = downloads.failures.get((model,))
        is_spare = any(model in models[1:] for models in TRANSLATORS.values())
        name = tr("{model} · the second choice", model=model.name) if is_spare else model.name
        if is_present:
            action = button(tr("Remove"), partial(self._remove, model))
        else:
            action = button(
                tr("Download {size:,} MB", size=model.megabytes),
                partial(downloads.start, [(model,)]),
            )
        action.setEnabled(not any(model in choices for choices in downloads.queue))
        return _line(model_purpose(model), name, action, trouble=say(failure) if failure else "")

    def _remove(self, model: Pretrained) -> None:
        self._context.analyser.stop()  # which has the model loaded
        installed.remove(model)
        self._context.analyser.retry()
        self._show()

    def _add(self, tool: Tool[Any]) -> None:
        if name := QFileDialog.getExistingDirectory(self, tr("Choose a model"), str(Path.home())):
            with self._context.session.reported():
                Shelf(tool, self._bench.home).add(shelf.in_folder(tool, Path(name)))
            self._bench.changed.emit()

    def _save(self, tool: Tool[Any], entry: Entry) -> None:
        """Into a new folder inside the one chosen, so that nothing is overwritten."""
        if name := QFileDialog.getExistingDirectory(self, tr("Choose a folder"), str(Path.home())):
            stem = f"{tool.name}-{entry.name}"
            folders = (Path(name, stem + f"-{n}" * (n > 1)) for n in count(1))
            with self._context.session.reported():
                folder = next(each for each in folders if not each.exists())
                shelf.save(entry.read(), folder)
                self._context.notices.posted.emit(tr("Saved in {folder}", folder=folder))


class _Removal(Dialog):
    def __init__(self, parent: QWidget, context: Context, tool: Tool[Any], entry: Entry) -> None:
        super().__init__(parent, tr("Remove this model?"), tr("Remove"))
        self._remove = partial(context.bench.remove, tool, entry)
        warning = tr("This cannot be undone. Your texts and marks stay as they are.")
        self.present(label(words.title_of(entry), wrap=True), label(warning, "muted", wrap=True))

    def act(self) -> None:
        self._remove()


def _line(title: str, about: str, *buttons: QWidget, trouble: str = "") -> QWidget:
    text = column(label(title, wrap=True), label(about, "small", wrap=True), spacing=0)
    if trouble:
        text.addWidget(label(trouble, "trouble", wrap=True))
    line = holding(stretching(row(text, *buttons, spacing=4), text))
    line.setAccessibleName(title)
    return line


def _card(lines: Sequence[Part]) -> Panel:
    parts = [part for line in lines for part in (Panel("rule"), line)][1:]
    return Panel("card", column(*parts, margins=(18, 12, 18, 12)))


def _section(title: str, lines: Sequence[Part]) -> list[Part]:
    return [_card([label(title, "heading"), *lines])] if lines else []
