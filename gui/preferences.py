"""What the window remembers from one run to the next."""

from PySide6.QtCore import QLocale, QSettings, Qt
from PySide6.QtGui import QGuiApplication

from core.files import data_folder


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default))

    def set(self, key: str, value: str) -> None:
        self._settings.setValue(key, value)

    def flush(self) -> None:
        self._settings.sync()

    @property
    def language(self) -> str:
        is_japanese = QLocale.system().language() == QLocale.Language.Japanese
        return self.get("language", "ja" if is_japanese else "en")

    @property
    def is_dark(self) -> bool:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return self.get("theme", "dark" if system_is_dark else "light") == "dark"
