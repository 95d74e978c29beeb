"""The text with its names and commas, and what can be done with all of them at once."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from core.documents import COMMAS, ENTITIES, Mark, Status
from core.store import edits
from core.text.commas import COMMAS as COMMA_CHARACTERS
from core.text.commas import corrected, japanese_comma
from core.text.languages import LANGUAGES, language_name
from core.text.words import word_at
from gui.context import Context
from gui.editor.editor import Editor
from gui.labels import entity_look, model_title
from gui.language import say, tr
from gui.trying.comma_slider import CommaSlider
from gui.trying.status import explain
from gui.trying.welcome import Welcome, sample
from gui.widgets import STRETCH, Panel, button, choice, column, label, plain_tip, row, show_text


class TextCard(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__("card")
        self._context, self._session = context, context.session
        self._showing: tuple[object, ...] = ()
        self.editor = Editor(context.theme, partial(entity_look, context.theme))
        self.editor.setAccessibleName(tr("Your text"))
        self.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.welcome = Welcome(lambda name: self._session.add_drafts([sample(name)]), self.editor)
        self.editor.setLayout(column(self.welcome))
        self.language = choice(
            tr("Language of the text"), lambda lang: self._session.set_language(lang or None)
        )
        self.language.addItem("", "")
        for lang, name in LANGUAGES.items():
            self.language.addItem(tr(name), lang)
        self.slider = CommaSlider(context.analyser.set_step)
        self.counts = {ENTITIES: label(kind="muted"), COMMAS: label(kind="muted")}
        self.models = {layer: label(kind="small") for layer in self.counts}
        self.accept_all = {
            layer: button(tr("Accept all"), partial(self._accept_all, layer), "link")
            for layer in self.counts
        }
        self.copy = button(
            tr("Copy corrected text"), self.copy_corrected, icon=context.theme.icon("copy")
        )
        self.remark = label(kind="muted", wrap=True)

        def line(title: str, layer: str) -> QWidget:
            made = QWidget()
            made.setLayout(
                row(
                    label(title, "heading"),
                    self.counts[layer],
                    self.accept_all[layer],
                    STRETCH,
                    self.models[layer],
                )
            )
            return made

        self._footer = QWidget()
        self._footer.setLayout(
            column(
                label(tr("Click a mark, or select words to add one"), "small"),
                Panel("rule"),
                self.remark,
                line(tr("Names"), ENTITIES),
                line(tr("Commas"), COMMAS),
                row(*self.slider.with_ends(), STRETCH),
                spacing=6,
                margins=(12, 0, 12, 0),
            )
        )
        header = row(
            label(tr("Your text"), "heading"),
            self.language,
            STRETCH,
            self.copy,
            margins=(12, 0, 12, 0),
        )
        self.setLayout(column(header, self.editor, self._footer, spacing=2, margins=(6, 12, 6, 12)))

        self.editor.edited.connect(self._session.edit_text)
        self.editor.customContextMenuRequested.connect(self._open_menu)
        self._session.changed.connect(self._show_document)
        context.analyser.changed.connect(self._show_state)
        context.downloads.changed.connect(self._show_state)
        self._show_document()

    def copy_corrected(self) -> None:
        document = self._session.document
        accepted = document.annotations(COMMAS)
        QGuiApplication.clipboard().setText(corrected(document.text, accepted))
        waiting = len(self._waiting(COMMAS))
        self._context.notices.posted.emit(
            tr("Copied. Comma suggestions not accepted, and so left out: {count}", count=waiting)
            if waiting
            else tr("Copied.")
        )

    def _waiting(self, layer: str) -> list[Mark]:
        return [mark for mark in self._session.marks(layer) if mark.status is Status.SUGGESTED]

    def _accept_all(self, layer: str) -> None:
        self._session.do(edits.accept, self._waiting(layer))

    def _show_document(self) -> None:
        document = self._session.document
        showing, self._showing = self._showing, (self._session.home, document.id)
        # The first letter typed makes a new draft, which is still the text on the screen.
        is_another = showing != self._showing and document.text != self.editor.text
        self.editor.show_text(document.text, is_another=is_another and bool(self.editor.text))
        marks = self._session.marks(ENTITIES) + self._session.marks(COMMAS)
        self.editor.show_marks([mark for mark in marks if mark.start is not None])
        self.welcome.setVisible(not document.text)
        self._footer.setVisible(bool(document.text))
        self.copy.setVisible(bool(document.text))
        self._show_state()

    def _show_state(self) -> None:
        analyser, document = self._context.analyser, self._session.document
        detected = analyser.detected if document.text.strip() else None
        self.language.setItemText(
            0,
            tr("{language} (detected)", language=language_name(detected))
            if detected
            else tr("Detect language"),
        )
        if self.language.findData(document.lang or "") < 0:
            self.language.addItem(say(language_name(document.lang or "")), document.lang)
        self.language.setCurrentIndex(self.language.findData(document.lang or ""))
        self.slider.show_step(analyser.step, len(self._waiting(COMMAS)))
        show_text(self.remark, explain(self._context, ENTITIES, COMMAS))
        for layer, count in self.counts.items():
            waiting, accepted = len(self._waiting(layer)), len(document.annotations(layer))
            state = analyser.states[layer]
            parts = [tr("{count} suggested", count=waiting)] if waiting else []
            parts += [tr("{count} accepted", count=accepted)] if accepted else []
            nothing = (
                "–" if state.troubles else tr("Reading…") if state.is_busy else tr("None suggested")
            )
            count.setText(" · ".join(parts) or nothing)
            self.accept_all[layer].setVisible(bool(waiting))
            self._show_model(layer)

    def _show_model(self, layer: str) -> None:
        """A text from an older project says only on its marks what read it."""
        used = self._context.analyser.in_use.get(layer)
        name = used.model if used else next((m.model or "" for m in self._waiting(layer)), "")
        self.models[layer].setText(model_title(name))
        self.models[layer].setToolTip(plain_tip(name) if name else "")

    def _open_menu(self, point: QPoint) -> None:
        editor, text = self.editor, self._session.document.text
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        has_selection = editor.textCursor().hasSelection()
        menu.addAction(tr("Cut"), editor.cut).setEnabled(has_selection)
        menu.addAction(tr("Copy"), editor.copy).setEnabled(has_selection)
        menu.addAction(tr("Paste"), editor.paste)
        menu.addAction(tr("Select all"), editor.selectAll)
        at = editor.positions.offset(editor.cursorForPosition(point).position())
        near = [
            each
            for each in (at - 1, at)
            if 0 <= each < len(text) and text[each] in COMMA_CHARACTERS
        ]
        if near:
            title, mark = (
                tr("Mark this comma as one too many"),
                Mark(COMMAS, near[0], near[0] + 1, value=""),
            )
        else:
            comma = japanese_comma(text)
            if self._context.analyser.lang != "ja":
                comma, last = ",", len(text[:at].rstrip())
                at = word_at(text, last - 1)[1] if last else 0
            title, mark = tr("Mark a missing comma here"), Mark(COMMAS, at, at, value=comma)
        if near or at:
            menu.addSeparator()
            menu.addAction(title, partial(self._session.do, edits.add_mark, mark))
        menu.popup(editor.viewport().mapToGlobal(point))
