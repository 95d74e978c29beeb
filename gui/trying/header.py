"""The bar above the text: which text this is, where it is kept, and undo."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from core.store.project import Project
from gui.context import Context
from gui.language import tr
from gui.trying.welcome import SAMPLES, sample, sample_language
from gui.widgets import STRETCH, button, label, literal, row, shortened, step_button

_TEXTS_A_PAGE = 25


class Header(QWidget):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._actions, theme = context.session, actions, context.theme
        self.texts = button(tr("My texts"))
        self.texts.setMenu(QMenu(self.texts))
        self.texts.menu().aboutToShow.connect(self._list_texts)
        self.samples = button(tr("Samples"))
        self.samples.setMenu(QMenu(self.samples))
        for name, title in SAMPLES.items():
            self.samples.menu().addAction(
                f"{tr(title)} · {sample_language(name)}", partial(self._add_sample, name)
            )
        for each in (self.texts, self.samples):
            each.setProperty("menu", True)
        self.new = button(tr("New text"), actions["new"].trigger, icon=theme.icon("plus"))
        steps = [step_button(actions[name], theme.icon(name)) for name in ("undo", "redo")]
        self.place = label(kind="muted")
        self.save = button(tr("Save to project…"), actions["save"].trigger, "primary")
        self.setLayout(
            row(
                self.new,
                self.samples,
                self.texts,
                *steps,
                STRETCH,
                self.place,
                self.save,
            )
        )
        actions["save"].changed.connect(self._show)
        self._session.changed.connect(self._show)
        self._show()

    def _add_sample(self, name: str) -> None:
        self._session.add_drafts([sample(name)])

    def _show(self) -> None:
        session = self._session
        self.save.setVisible(session.is_draft)
        self.save.setEnabled(self._actions["save"].isEnabled())
        if session.is_draft:
            self.place.setText(tr("Kept as a draft") if session.document.id else "")
        else:
            self.place.setText(
                "✓ " + tr("Saved in {file}", file=shortened(session.home.path.name, self, 280))
            )

    def _list_texts(self) -> None:
        menu = self.texts.menu()
        menu.clear()
        for home in filter(None, (self._session.drafts, self._session.project)):
            title = tr("Drafts") if home is self._session.drafts else home.path.name
            menu.addAction(literal(title)).setEnabled(False)
            self._add_page(menu, home, after=0)
            menu.addSeparator()
        menu.addActions([self._actions[name] for name in ("open", "delete")])

    def _add_page(self, menu: QMenu, home: Project, after: int) -> None:
        openings = home.openings(limit=_TEXTS_A_PAGE + 1, after=after)
        for document_id, opening in openings[:_TEXTS_A_PAGE]:
            title = literal(shortened(opening, self, 380)) or tr("(empty)")
            action = menu.addAction(title, partial(self._session.show, home, document_id))
            action.setCheckable(True)
            action.setChecked(
                home is self._session.home and document_id == self._session.document.id
            )
        if len(openings) > _TEXTS_A_PAGE:
            more = menu.addMenu(tr("More"))
            fill = partial(self._add_page, more, home, openings[-2][0])
            more.aboutToShow.connect(fill, Qt.ConnectionType.SingleShotConnection)
