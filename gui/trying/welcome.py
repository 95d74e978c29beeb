"""What an empty page shows: what to do, and samples to do it with."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.documents import Document
from core.errors import phrase
from core.text.languages import language_name
from gui.language import say, tr
from gui.widgets import STRETCH, button, column, label, row, two_columns
from resources import RESOURCES

SAMPLES = {
    "ja-news": phrase("A news story"),
    "en-news": phrase("A news story"),
    "ja-travel": phrase("A travel diary"),
    "en-science": phrase("A science article"),
    "ja-notice": phrase("A notice with stray commas"),
    "en-letter": phrase("A letter with no commas"),
}


def sample(name: str) -> Document:
    return Document((RESOURCES / "samples" / f"{name}.txt").read_text(encoding="utf-8").strip())


def sample_language(name: str) -> str:
    return say(language_name(name[:2]))


class Welcome(QWidget):
    def __init__(self, pick: Callable[[str], None], parent: QWidget) -> None:
        super().__init__(parent)
        notes = []
        for name, subject in SAMPLES.items():
            note = button(f"{tr(subject)}\n{sample_language(name)}", partial(pick, name), "note")
            note.setObjectName(name)
            notes.append(note)
        title = label(tr("Paste a text, or drop a file here"), "title", wrap=True)
        hint = label(
            tr("Japanese or English. It stays on this computer. Or pick a sample:"),
            "muted",
            wrap=True,
        )
        for line in (title, hint):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        samples = row(STRETCH, two_columns(notes, 10), STRETCH, margins=(0, 12, 0, 0))
        self.setLayout(column(STRETCH, title, hint, samples, STRETCH))
