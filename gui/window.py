"""The shell: menus, the rail of workspaces, and messages."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QLabel, QMainWindow, QMenu, QStackedWidget, QToolButton, QWidget

from core.documents import Document
from core.errors import Message
from gui import files
from gui.action import Action, Place
from gui.actions import ACTIONS, MENUS
from gui.analysis import Analyser
from gui.annotating.desk import Desk
from gui.annotating.learner import Learner
from gui.annotating.workspace import AnnotateWorkspace, Tab
from gui.banner import DownloadBanner
from gui.context import Context, Notices
from gui.downloads import Downloads
from gui.editor.positions import whole_characters
from gui.language import Voice, say, tr, translated
from gui.models.bench import Bench
from gui.models.workspace import ModelsWorkspace
from gui.preferences import Preferences
from gui.session import Session
from gui.theme import DARK, LIGHT, Theme
from gui.toast import Toast
from gui.trying.workspace import TryWorkspace
from gui.widgets import STRETCH, column, literal, row

_STEPS = ("undo", "redo")
_ONCE_A_PRESS = ("take", "drop", "finish", "skip")  # a key held down must not decide a corpus


class Window(QMainWindow):
    session: Session
    trying: TryWorkspace
    annotating: AnnotateWorkspace
    models: ModelsWorkspace
    context: Context
    desk: Desk
    toast: Toast

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.preferences = preferences
        self.session = Session(preferences, self)
        self.analyser = Analyser(self.session, preferences, self)
        self.desk = Desk(self.session, preferences, self)
        self.learner = Learner(self.desk, self.analyser.jobs)
        self.downloads = Downloads(self)
        self.bench = Bench(self.session, self.analyser, preferences, self)
        self._notices, self._voice = Notices(self), Voice(self)
        self._build()
        self.resize(1240, min(780, self.screen().availableSize().height()))
        self.restoreGeometry(QByteArray.fromHex(preferences.get("geometry").encode()))
        for signal in (self.session.changed, self.desk.edited, self.desk.reset):
            signal.connect(self._update_actions)
        self.session.failed.connect(self._complain)
        self.downloads.installed.connect(self.analyser.retry)
        self.downloads.installed.connect(self.learner.outdate)
        self._notices.posted.connect(self._confirm)
        self.bench.pointed.connect(self._show_place)
        self.bench.trainer.changed.connect(self._announce_model)

    @property
    def is_annotating(self) -> bool:
        return self._pages.currentWidget() is self.annotating

    @property
    def history(self) -> Desk | Session:
        """Whose steps undo and redo take."""
        return self.desk if self.is_annotating else self.session

    def show_workspace(self, workspace: QWidget) -> None:
        self._rail[self._pages.indexOf(workspace)].setChecked(True)
        if workspace is self._pages.currentWidget():
            return
        self.session.leaving.emit()
        self._pages.setCurrentWidget(workspace)
        self.preferences.set("annotating", "yes" * self.is_annotating)
        # Try and Annotate can show the same text, and each may have changed it.
        if self.is_annotating:
            self.desk.wake()
        elif not self.session.is_draft:
            self.session.reload(afresh=True)
        self.learner.set_active(self.is_annotating)
        self._update_actions()
        workspace.setFocus()

    def start(self, path: Path | None = None) -> None:
        """Once the window shows: bring back the last text, and load the models."""
        self.session.restore()
        if self.preferences.get("annotating") and not path:
            self.show_workspace(self.annotating)
        files.open_files(self, [path] if path else [])
        self.analyser.warm_up()

    def closeEvent(self, _event: QCloseEvent) -> None:
        self.session.leaving.emit()
        self.preferences.set("geometry", bytes(self.saveGeometry().toHex().data()).decode())
        self.hide()  # The backup of a large project takes a moment.
        self.analyser.stop()  # first, so that the last to close the project leaves it as one file
        self.desk.readers.stop()
        self.bench.stop()
        self.session.close()
        self.downloads.jobs.stop()
        self.preferences.flush()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragged = event.mimeData()
        if event.source() is None and (dragged.hasText() or dragged.hasUrls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        dropped = event.mimeData()
        if paths := [Path(url.toLocalFile()) for url in dropped.urls() if url.isLocalFile()]:
            QTimer.singleShot(0, self, partial(files.open_files, self, paths))  # once the drag ends
        elif dropped.text():
            self.session.add_drafts([Document(whole_characters(dropped.text()))])
            self.show_workspace(self.trying)
        # A move would make the other program delete what was dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _build(self, page: int = 0, view: int = 0) -> None:
        """Everything that has a colour or a word in it, so that either can be changed."""
        self._voice.speak(self.preferences.language)
        theme = DARK if self.preferences.is_dark else LIGHT
        theme.apply(self)
        self.setWindowIcon(theme.icon("fusen"))
        context = self.context = Context(
            self.session,
            self.analyser,
            self.desk,
            self.learner,
            self.downloads,
            self.bench,
            self.preferences,
            self._notices,
            theme,
        )
        whole = QWidget()
        self._build_menus(whole)
        self.trying, self.models = TryWorkspace(context, self.commands), ModelsWorkspace(context)
        self.annotating = AnnotateWorkspace(context, self.commands)
        for action in (each for each in ACTIONS if each.place is Place.PAGE):
            self.commands[action.name].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.annotating.texts.page.addAction(self.commands[action.name])
        self.banner = DownloadBanner(context)
        self._pages = QStackedWidget()
        self._rail = []
        for icon, title, workspace in (
            ("try", tr("Try"), self.trying),
            ("annotate", tr("Annotate"), self.annotating),
            ("models", tr("Models"), self.models),
        ):
            tab = _rail_button(theme, icon, title)
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
            tab.clicked.connect(lambda _checked, chosen=workspace: self.show_workspace(chosen))
            self._pages.addWidget(workspace)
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
        self._pages.setCurrentIndex(page)
        self._rail[page].setChecked(True)
        if view:
            self.annotating.tabs.open(view)
        self.annotating.tabs.pages.currentChanged.connect(self._update_actions)
        self.annotating.tabs.pages.currentChanged.connect(self.toast.hide)
        self.banner.refresh()
        self._update_actions()
        (self._pages.currentWidget() or self).setFocus()

    def _build_menus(self, owner: QWidget) -> None:
        self.menuBar().clear()
        self.commands: dict[str, QAction] = {}
        self.menus: list[QMenu] = []
        for title, actions in MENUS.items():
            self.menus.append(menu := self.menuBar().addMenu(tr(title)))
            owner.destroyed.connect(menu.deleteLater)
            for action in actions:
                if action is None:
                    menu.addSeparator()
                    continue
                made = self.commands[action.name] = menu.addAction(tr(action.title))
                made.setShortcuts(action.shortcuts)
                made.setAutoRepeat(action.name not in _ONCE_A_PRESS)
                made.triggered.connect(partial(self._run, action))

    def _run(self, action: Action, _checked: bool = False) -> None:
        if action.place is Place.TRY or (action.name in _STEPS and not self.is_annotating):
            self.show_workspace(self.trying)
        action.run(self)

    def _update_actions(self) -> None:
        places = {Place.ANYWHERE, Place.TRY}
        if self.is_annotating:
            places = {Place.ANYWHERE, Place.ANNOTATE, Place.TEXTS, Place.PAGE}
        in_texts = self.annotating.tabs.number == Tab.TEXTS
        for action in ACTIONS:
            made = self.commands[action.name]
            is_enabled = action.is_enabled(self)
            if action.name in _STEPS:
                step = self.history.next_step(undo=action.name == "undo")
                named = f": {literal(translated(step.name))}" if step else ""
                made.setText(tr(action.title) + named)
                is_enabled = step is not None
            made.setVisible(action.place in places)
            made.setEnabled(
                is_enabled and (in_texts or action.place not in (Place.TEXTS, Place.PAGE))
            )
        for menu in self.menus:
            menu.menuAction().setVisible(any(a.isVisible() and a.text() for a in menu.actions()))
        home = self.session.project if self.is_annotating else self.session.home
        self.setWindowTitle(
            f"{home.path.stem} – Fusen" if home and home is not self.session.drafts else "Fusen"
        )

    def _prefer(self, key: str, value: str) -> None:
        self.session.leaving.emit()
        self.preferences.set(key, value)
        QTimer.singleShot(0, self, self._rebuild)  # after the click that asked for it has ended

    def _rebuild(self) -> None:
        tab = self.models.tabs.number
        self._build(self._pages.currentIndex(), self.annotating.tabs.number)
        self.models.tabs.open(tab)
        self.analyser.retry()

    def _show_place(self, document_id: int, start: int, end: int) -> None:
        self.show_workspace(self.annotating)
        self.desk.show(document_id, (start, end))

    def _announce_model(self) -> None:
        trainer = self.bench.trainer
        if self._pages.currentWidget() is not self.models and not trainer.is_running:
            if trainer.failure:
                self._complain(trainer.failure)
            elif trainer.finished:
                self._confirm(tr("The new model is ready, in Models."))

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
