"""Everything that the menus offer, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from core.errors import phrase
from core.store import corpus
from gui import files
from gui.language import tr
from gui.session import Session

if TYPE_CHECKING:
    from gui.window import Window

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    name: str
    title: str
    run: Callable[["Window"], object]
    shortcut: str | QKeySequence.StandardKey = ""
    is_enabled: Callable[[Session], bool] = lambda _session: True


def _has_text(session: Session) -> bool:
    return session.document.id is not None


def _delete_text(window: "Window") -> None:
    window.toast.post(tr("Deleted. Undo brings it back."))
    window.session.do(corpus.remove_document)


MENUS: dict[str, list[Action]] = {
    phrase("File"): [
        Action("new", phrase("New text"), lambda w: w.session.new_text(), _Key.New),
        Action(
            "open",
            phrase("Open a project or a text…"),
            lambda w: files.ask_to_open(w.session, w),
            _Key.Open,
        ),
        Action(
            "save",
            phrase("Save to project…"),
            lambda w: files.ask_to_save(w.session, w),
            _Key.Save,
            lambda s: s.is_draft and _has_text(s),
        ),
        Action(
            "export",
            phrase("Export as JSONL…"),
            lambda w: files.ask_to_export(w.session, w),
            "Ctrl+E",
            _has_text,
        ),
        Action(
            "delete",
            phrase("Delete this text"),
            _delete_text,
            "",
            _has_text,
        ),
        Action("quit", phrase("Quit"), lambda w: w.close(), "Ctrl+Q"),
    ],
    phrase("Edit"): [
        Action("undo", phrase("Undo"), lambda w: w.session.take_step(undo=True), _Key.Undo),
        Action("redo", phrase("Redo"), lambda w: w.session.take_step(undo=False), _Key.Redo),
        Action(
            "copy",
            phrase("Copy corrected text"),
            lambda w: w.trying.text.copy_corrected(),
            "Ctrl+Shift+C",
            _has_text,
        ),
        Action(
            "copy translation",
            phrase("Copy the translation"),
            lambda w: w.trying.translation.copy_translation(),
            "",
            _has_text,
        ),
        Action(
            "folder",
            phrase("Choose a model folder…"),
            lambda w: w.trying.translation.choose_folder(),
            "",
            _has_text,
        ),
    ],
    phrase("Marks"): [
        Action(
            "next",
            phrase("Next suggestion"),
            lambda w: w.trying.go_to_suggestion(forward=True),
            "F8",
            _has_text,
        ),
        Action(
            "previous",
            phrase("Previous suggestion"),
            lambda w: w.trying.go_to_suggestion(forward=False),
            "Shift+F8",
            _has_text,
        ),
        Action(
            "accept",
            phrase("Accept"),
            lambda w: w.trying.decide(accept=True),
            "Ctrl+Return",
            _has_text,
        ),
        Action(
            "reject", phrase("Reject"), lambda w: w.trying.decide(accept=False), "Ctrl+R", _has_text
        ),
        Action(
            "mark",
            phrase("Mark the selection…"),
            lambda w: w.trying.label_selection(),
            "Ctrl+L",
            _has_text,
        ),
    ],
}
