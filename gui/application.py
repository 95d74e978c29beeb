"""Starts Qt and opens the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from core.errors import FusenError, message
from core.files import data_folder
from gui.language import Voice, say
from gui.preferences import Preferences
from gui.theme import font
from gui.window import Window


def open_window(path: Path | None = None) -> Window:
    QApplication.setStyle("Fusion")
    QApplication.setFont(font(13))
    window = Window(Preferences())
    window.show()
    gc.freeze()  # or every full collection would stall the window to look through Qt's bindings
    QTimer.singleShot(0, window, lambda: window.start(path))
    return window


def main(path: Path | None) -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Every edit is already in its file.
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Fusen")
    try:
        _window = open_window(path)
    except FusenError as error:
        said = message(
            "Fusen cannot open the drafts in {folder}. {cause}",
            folder=data_folder(),
            cause=error.message,
        )
        print(f"fusen: {said}", file=sys.stderr)
        Voice(application).speak(Preferences().language)
        QMessageBox.critical(None, "Fusen", say(said))
        return 1
    return application.exec()
