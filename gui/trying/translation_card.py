"""The translation: its language, its model, and what to do when there is none."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from core.documents import TRANSLATION, Mark, Status
from core.runtime.catalogue import Kind
from core.store import edits
from core.text.languages import LANGUAGES
from core.tools.translate import UNCHANGED, whole_translation
from gui.context import Context
from gui.downloads import Choices
from gui.labels import model_purpose
from gui.language import tr
from gui.trying.status import explain
from gui.trying.translation_list import TranslationList
from gui.trying.translation_row import Row
from gui.widgets import STRETCH, Panel, button, choice, column, label, row, shortened, show_text


class TranslationCard(Panel):
    def __init__(self, context: Context) -> None:
        super().__init__("card")
        self._context, self._session, self._analyser = context, context.session, context.analyser
        self.list = TranslationList(context.theme)
        self.target = choice(tr("Language to translate into"), self._analyser.set_target)
        for lang, name in LANGUAGES.items():
            self.target.addItem(tr("Into {language}", language=tr(name)), lang)
        self.copy = button(
            "",
            self.copy_translation,
            icon=context.theme.icon("copy"),
            tip=tr("Copy the translation"),
        )
        self.remark = label(kind="muted", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.choose = button(tr("Choose a model folder…"), self.choose_folder)
        self.download = button(
            "", lambda: context.downloads.start(self._missing_translators()), "primary"
        )
        self._explanation = QWidget()
        self._explanation.setLayout(
            column(
                STRETCH,
                self.remark,
                row(STRETCH, self.download, self.choose, STRETCH),
                STRETCH,
                spacing=12,
                margins=(24, 8, 24, 8),
            )
        )
        self.model = label(kind="small")
        self.forget = button(
            tr("Use the standard model"), lambda: self._analyser.set_folder(""), "link"
        )
        header = row(
            label(tr("Translation"), "heading"),
            self.target,
            STRETCH,
            self.copy,
            margins=(12, 0, 12, 0),
        )
        self._body = column(
            header,
            self._explanation,
            self.list,
            row(self.model, STRETCH, self.forget, margins=(12, 0, 12, 0)),
            spacing=4,
            margins=(6, 12, 6, 10),
        )
        self._body.setStretchFactor(self.list, 1)
        self.setLayout(self._body)

        self.list.edited.connect(self._edit)
        self.list.decided.connect(self._decide)
        self._session.leaving.connect(self.list.finish_editing)
        for changed in (self._session.changed, self._analyser.changed, context.downloads.changed):
            changed.connect(self._show)
        self._show()

    def copy_translation(self) -> None:
        self.list.finish_editing()
        text, marks = self._session.document.text, self._marks()
        wanting = sum(each.mark is None or each.is_outdated for each in _rows(text, marks))
        if not marks:
            said = tr("There is no translation to copy yet.")
        else:
            QGuiApplication.clipboard().setText(whole_translation(marks, text))
            partly = tr(
                "Copied. Parts that are untranslated or out of date: {count}", count=wanting
            )
            said = partly if wanting else tr("Copied.")
        self._context.notices.posted.emit(said)

    def choose_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(
            self, tr("A folder with a Marian or T5 translation model")
        ):
            self._analyser.set_folder(str(Path(folder).resolve()))

    def _marks(self) -> list[Mark]:
        target = self._analyser.target
        return [
            m
            for m in self._session.marks(TRANSLATION)
            if m.start is not None and m.details.get("lang", target) == target
        ]

    def _show(self) -> None:
        state, marks, text = (
            self._analyser.states["translate"],
            self._marks(),
            self._session.document.text,
        )
        self.target.setCurrentIndex(self.target.findData(self._analyser.target))
        has_rows = bool(marks or (text.strip() and not state.troubles))
        self.list.show_rows(list(_rows(text, marks)) if has_rows else [], is_busy=state.is_busy)
        self.list.setVisible(has_rows)
        self.copy.setVisible(bool(marks))

        remark, offer = self._explain()
        self.remark.setText(remark)
        self._explanation.setVisible(bool(remark))
        self._body.setStretchFactor(self._explanation, 0 if has_rows else 1)
        self.download.setText(offer)
        self.download.setVisible(bool(offer))
        self.choose.setVisible(any(t.folder_would_do or t.download for t in state.troubles))
        self.forget.setVisible(bool(self._analyser.folder))
        models = ", ".join(
            dict.fromkeys(m.model for m in marks if m.model and m.model != UNCHANGED)
        )
        show_text(
            self.model, models and shortened(tr("Translated by {model}", model=models), self, 320)
        )

    def _missing_translators(self) -> list[Choices]:
        asked = (trouble.download for trouble in self._analyser.states["translate"].troubles)
        queue = self._context.downloads.queue
        return [c for c in asked if c and c[0].kind is not Kind.ENCODER and c not in queue]

    def _explain(self) -> tuple[str, str]:
        """Why something is not translated, and the words on the button that would mend it."""
        if not self._session.document.text.strip():
            return tr("The translation will appear here, with its doubtful words marked."), ""
        if not (missing := self._missing_translators()):
            return explain(self._context, "translate"), ""
        if failure := self._context.downloads.failures.get(missing[0]):
            return tr(
                "{purpose} needs a model, but none could be had. {cause}",
                purpose=model_purpose(missing[0][0]),
                cause=failure,
            ), tr("Try again")
        return tr(
            "{purpose} needs a model, downloaded once from huggingface.co. "
            "Your text is never sent anywhere.",
            purpose=model_purpose(missing[0][0]),
        ), tr("Download {size:,} MB", size=sum(choices[0].megabytes for choices in missing))

    def _edit(self, edited: Row, value: str) -> None:
        # The suggestion may have been replaced while the person typed.
        mark = next((m for m in self._marks() if m.span == (edited.start, edited.end)), None)
        if mark and value:
            self._session.do(edits.correct, mark, value=value)
        elif mark and mark.status is Status.ACCEPTED:
            self._session.do(edits.withdraw, mark)
        elif value:
            new = Mark(
                TRANSLATION,
                edited.start,
                edited.end,
                value=value,
                details={"lang": self._analyser.target},
            )
            self._session.do(edits.add_mark, new)

    def _decide(self, decided: Row, accept: bool) -> None:
        if decided.mark and not accept:
            self._session.do(edits.withdraw, decided.mark)
        elif decided.mark and decided.mark.status is Status.SUGGESTED:
            self._session.do(edits.accept, [decided.mark])


def _rows(text: str, marks: Sequence[Mark]) -> Iterator[Row]:
    """A row for each translation, and one for any text between them that has none."""
    position = 0
    for mark in [*marks, None]:
        start, end = mark.span if mark else (len(text), len(text))
        if between := text[position:start].strip():
            yield Row(text.index(between[0], position), between, None)
        if mark:
            yield Row(start, text[start:end], mark)
        position = max(position, end)
