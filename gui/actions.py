"""Everything that the menus offer, as one table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from core.errors import phrase
from core.store import corpus
from gui import files
from gui.action import Action, Menu, Place
from gui.annotating import actions as annotating
from gui.language import tr
from gui.palette import Palette, show_shortcuts

if TYPE_CHECKING:
    from gui.window import Window

_Key = QKeySequence.StandardKey


def _has_text(window: "Window") -> bool:
    return window.session.document.id is not None


def _trying(name: str, title: str, run: Callable[["Window"], object], keys: str = "") -> Action:
    return Action(name, title, run, keys, Place.TRY, _has_text)


def _new_text(window: "Window") -> None:
    window.show_workspace(window.trying)
    window.session.new_text()
    window.trying.setFocus()


def _delete_text(window: "Window") -> None:
    window.toast.post(tr("Deleted. Undo brings it back."))
    window.session.do(corpus.remove_document)


MENUS: dict[str, Menu] = {
    phrase("File"): [
        Action("new", phrase("New text"), _new_text, _Key.New),
        Action("open", phrase("Open a project or a text…"), files.ask_to_open, _Key.Open),
        Action(
            "save",
            phrase("Save to project…"),
            files.ask_to_save,
            _Key.Save,
            Place.TRY,
            lambda w: w.session.is_draft and _has_text(w),
        ),
        _trying("export", phrase("Export as JSONL…"), files.ask_to_export, "Ctrl+E"),
        _trying("delete", phrase("Delete this text"), _delete_text),
        None,
        *annotating.FILE,
        None,
        Action("quit", phrase("Quit"), lambda w: w.close(), "Ctrl+Q"),
    ],
    phrase("Edit"): [
        Action("undo", phrase("Undo"), lambda w: w.history.take_step(undo=True), _Key.Undo),
        Action("redo", phrase("Redo"), lambda w: w.history.take_step(undo=False), _Key.Redo),
        None,
        _trying(
            "copy",
            phrase("Copy corrected text"),
            lambda w: w.trying.text.copy_corrected(),
            "Ctrl+Shift+C",
        ),
        _trying(
            "copy translation",
            phrase("Copy the translation"),
            lambda w: w.trying.translation.copy_translation(),
        ),
        _trying(
            "folder",
            phrase("Choose a model folder…"),
            lambda w: w.trying.translation.choose_folder(),
        ),
        *annotating.EDIT,
    ],
    phrase("Marks"): [
        _trying(
            "next",
            phrase("Next suggestion"),
            lambda w: w.trying.go_to_suggestion(forward=True),
            "F8",
        ),
        _trying(
            "previous",
            phrase("Previous suggestion"),
            lambda w: w.trying.go_to_suggestion(forward=False),
            "Shift+F8",
        ),
        _trying("accept", phrase("Accept"), lambda w: w.trying.decide(accept=True), "Ctrl+Return"),
        _trying("reject", phrase("Reject"), lambda w: w.trying.decide(accept=False), "Ctrl+R"),
        _trying(
            "mark", phrase("Mark the selection…"), lambda w: w.trying.label_selection(), "Ctrl+L"
        ),
        *annotating.MARKS,
    ],
    phrase("Go"): annotating.GO,
    phrase("Project"): annotating.PROJECT,
    phrase("Help"): [
        Action("palette", phrase("Find a command…"), Palette, "Ctrl+K Ctrl+Shift+P"),
        Action("shortcuts", phrase("Keyboard shortcuts"), show_shortcuts, "F1"),
    ],
}
ACTIONS = [action for menu in MENUS.values() for action in menu if action]
