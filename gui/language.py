"""The language that the window speaks."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QObject, QTranslator

from core.errors import Message
from resources import RESOURCES


def tr(template: str, **values: object) -> str:
    return say(Message(template, values))


def say(message: Message) -> str:
    return message.render(translated)


def translated(text: str) -> str:
    return QCoreApplication.translate("", text)


class Voice(QObject):
    """Holds the translations, Fusen's and Qt's own, for as long as it lives."""

    def speak(self, lang: str) -> None:
        for translator in self.findChildren(QTranslator):
            QCoreApplication.removeTranslator(translator)
            translator.deleteLater()
        built_in = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in ((lang, str(RESOURCES / "translations")), (f"qtbase_{lang}", built_in)):
            translator = QTranslator(self)
            if translator.load(f"{name}.qm", folder):
                QCoreApplication.installTranslator(translator)
