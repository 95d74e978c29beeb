"""The shell: menus, the rail of workspaces, and messages."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QLabel, QMainWindow, QStackedWidget, QToolButton, QWidget

from core.documents import Document
from core.errors import Message
from gui import files
from gui.actions import MENUS, Action
from gui.analysis import Analyser
from gui.banner import DownloadBanner
from gui.context import Context, Notices
from gui.downloads import Downloads
from gui.editor.positions import whole_characters
from gui.language import Voice, say, tr, translated
from gui.models import ModelsWorkspace
from gui.preferences import Preferences
from gui.session import Session
from gui.theme import DARK, LIGHT, Theme
from gui.toast import Toast
from gui.trying.workspace import TryWorkspace
from gui.widgets import STRETCH, column, literal, row


class Window(QMainWindow):
    session: Session
    trying: TryWorkspace
    toast: Toast

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.preferences = preferences
        self.session = Session(preferences, self)
        self.analyser = Analyser(self.session, preferences, self)
        self.downloads = Downloads(self)
        self._notices, self._voice = Notices(self), Voice(self)
        self._build()
        self.resize(1240, 780)
        self.restoreGeometry(QByteArray.fromHex(preferences.get("geometry").encode()))
        self.session.changed.connect(self._update_actions)
        self.session.failed.connect(self._complain)
        self.downloads.installed.connect(self.analyser.retry)
        self._notices.posted.connect(self._confirm)

    def start(self, path: Path | None = None) -> None:
        """Once the window shows: bring back the last text, and load the models."""
        self.session.restore()
        files.open_files(self.session, [path] if path else [])
        self.analyser.warm_up()

    def closeEvent(self, _event: QCloseEvent) -> None:
        self.session.close()
        self.analyser.stop()
        self.downloads.jobs.stop()
        self.preferences.set("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.preferences.flush()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        if event.source() is None and (dragged.hasText() or dragged.hasUrls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if paths := [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]:
            files.open_files(self.session, paths)
        elif dropped.text():
            self.session.add_drafts([Document(whole_characters(dropped.text()))])
        self._rail[0].click()
        # A move would make the other program delete what was dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _build(self, page: int = 0) -> None:
        """Everything that has a colour or a word in it, so that either can be changed."""
        self._voice.speak(self.preferences.language)
        theme = DARK if self.preferences.is_dark else LIGHT
        theme.apply(self)
        self.setWindowIcon(theme.icon("fusen"))
        context = Context(
            self.session, self.analyser, self.downloads, self.preferences, self._notices, theme
        )
        whole = QWidget()
        self._build_menus(whole)
        self.trying, self.models = TryWorkspace(context, self.commands), ModelsWorkspace(context)
        self.banner = DownloadBanner(context)
        self._pages = QStackedWidget()
        self._rail = []
        for icon, title, workspace in (
            ("try", tr("Try"), self.trying),
            ("models", tr("Models"), self.models),
        ):
            tab = _rail_button(theme, icon, title)
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.clicked.connect(
                partial(self._pages.setCurrentIndex, self._pages.addWidget(workspace))
            )
            self._rail.append(tab)
        other_language, name = (
            ("en", "English") if self.preferences.language == "ja" else ("ja", "日本語")
        )
        self.language_switch = _rail_button(theme, "language", name)
        self.language_switch.clicked.connect(lambda: self._prefer("language", other_language))
        self.theme_switch = _rail_button(
            theme, "theme", tr("Light") if theme.is_dark else tr("Dark")
        )
        self.theme_switch.clicked.connect(
            lambda: self._prefer("theme", "light" if theme.is_dark else "dark")
        )
        rail = column(
            _logo(theme), *self._rail, STRETCH, self.language_switch, self.theme_switch, spacing=6
        )
        body = column(self.banner, self._pages, spacing=12)
        body.setStretch(1, 1)
        whole.setLayout(row(rail, body, spacing=10, margins=(10, 6, 14, 14)))
        self.toast = Toast(theme, whole)
        self.setCentralWidget(whole)
        whole.show()  # Qt would wait for the next turn of the event loop, and the window blink.
        self._rail[page].click()
        self.banner.refresh()
        self._update_actions()
        self.trying.setFocus()

    def _build_menus(self, owner: QWidget) -> None:
        self.menuBar().clear()
        self.commands: dict[str, QAction] = {}
        for title, actions in MENUS.items():
            menu = self.menuBar().addMenu(tr(title))
            owner.destroyed.connect(menu.deleteLater)
            for action in actions:
                made = self.commands[action.name] = menu.addAction(tr(action.title))
                keys = action.shortcut
                made.setShortcuts(
                    [QKeySequence(keys)]
                    if isinstance(keys, str)
                    else QKeySequence.keyBindings(keys)
                )
                made.triggered.connect(partial(self._run, action))

    def _run(self, action: Action, _checked: bool = False) -> None:
        self._rail[0].click()
        action.run(self)
        if action.name == "new":
            self.trying.setFocus()

    def _update_actions(self) -> None:
        for action in (each for actions in MENUS.values() for each in actions):
            made = self.commands[action.name]
            if action.name in ("undo", "redo"):
                step = self.session.next_step(undo=action.name == "undo")
                made.setText(
                    f"{tr(action.title)}: {literal(translated(step.name))}"
                    if step
                    else tr(action.title)
                )
                made.setEnabled(step is not None)
            else:
                made.setEnabled(action.is_enabled(self.session))
        self.setWindowTitle(
            "Fusen" if self.session.is_draft else f"{self.session.home.path.stem} – Fusen"
        )

    def _prefer(self, key: str, value: str) -> None:
        self.session.leaving.emit()
        self.preferences.set(key, value)
        QTimer.singleShot(0, self, self._rebuild)  # after the click that asked for it has ended

    def _rebuild(self) -> None:
        self._build(self._pages.currentIndex())
        self.analyser.retry()

    def _complain(self, message: Message) -> None:
        self.toast.post(say(message), is_trouble=True)

    def _confirm(self, text: str) -> None:
        self.toast.post(text)


def _logo(theme: Theme) -> QLabel:
    logo = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter)
    logo.setPixmap(theme.icon("fusen").pixmap(34))
    logo.setFixedHeight(40)
    return logo


def _rail_button(theme: Theme, icon: str, title: str) -> QToolButton:
    made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    made.setIconSize(QSize(22, 22))
    made.setText(title)
    made.setIcon(theme.icon(icon))
    made.setProperty("kind", "rail")
    made.setFixedWidth(62)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made
