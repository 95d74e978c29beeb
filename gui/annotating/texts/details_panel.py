"""All about the active mark, or else about the open text: attributes, notes and metadata."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from core.documents import NOTES, Mark, Status
from core.scheme import Attribute
from core.store import edits
from core.text.matching import RULES
from gui.annotating.looks import person, wording
from gui.annotating.texts.text_card import TextCard
from gui.context import Context
from gui.dialog import form
from gui.labels import how_sure
from gui.language import tr
from gui.widgets import (
    STRETCH,
    Part,
    button,
    choice,
    column,
    entry,
    holding,
    label,
    offer,
    row,
    shortened,
    tick,
)

_MOST_FIELDS = 12
_SETTLE = 40  # milliseconds; holding a key down does not rebuild it for every mark passed


class DetailsPanel(QScrollArea):
    def __init__(self, context: Context, text: TextCard, actions: Mapping[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._desk, self._text, self._actions = context.desk, text, actions
        self._typed: dict[QLineEdit, Callable[[str], object]] = {}
        self._subject: object = None
        self._marks: object = None
        self.note = QLineEdit()
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE)
        self._timer.timeout.connect(self._show)
        text.page.choice_changed.connect(self._outdate)
        self._desk.leaving.connect(self._hand_in)
        context.session.leaving.connect(self._hand_in)
        self._show()

    def write_note(self) -> None:
        self._show()
        self.note.setFocus()

    def _outdate(self) -> None:
        self._timer.start()

    def _show(self) -> None:
        desk, mark = self._desk, self._text.page.active
        whole = [m for m in desk.marks_in(0, 0) if m.start is None]
        subject = (desk.subject, mark.claim if mark else None, desk.scheme)
        is_typed_in = any(field.hasFocus() for field in self._typed)
        if subject == self._subject and (is_typed_in or self._marks == (mark or whole)):
            return
        self._hand_in()
        self._subject, self._marks, self._typed = subject, mark or whole, {}
        parts = (
            self._about_mark(mark) if mark else self._about_text(whole) if desk.document.id else []
        )
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(holding(column(*parts, STRETCH, spacing=6, margins=(4, 0, 4, 0))))

    def _about_mark(self, mark: Mark) -> list[Part]:
        title = label(
            shortened(wording(self._desk.document.text, mark), self, self.width() - 50), "heading"
        )
        self.note = self._entry(
            tr("Note") if mark.status is Status.ACCEPTED else tr("Accept it with a note"),
            str(mark.details.get("note", "")),
            partial(self._describe, mark, "note"),
        )
        unsure = tick(tr("Unsure"), bool(mark.details.get("unsure")))
        unsure.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        unsure.clicked.connect(partial(self._describe, mark, "unsure"))
        take, drop = (self._actions[name].trigger for name in ("take", "drop"))
        if mark.status is Status.ACCEPTED:
            decisions = [button(tr("Remove"), drop)]
        else:
            decisions = [button(tr("Accept"), take, "primary"), button(tr("Reject"), drop)]
        return [
            title,
            label(f"{mark.label or mark.value or '–'} · {self._origin(mark)}", "muted", wrap=True),
            row(*decisions, STRETCH, unsure),
            form(self._attributes(mark)),
            self.note,
        ]

    def _about_text(self, whole: list[Mark]) -> list[Part]:
        desk = self._desk
        notes = [mark for mark in whole if mark.layer == NOTES]
        mine = next((m for m in notes if (m.author or "") == desk.project.annotator), None)
        self.note = self._entry(
            tr("Note on this text"),
            mine.value or "" if mine else "",
            partial(self._write, desk.document.id),
        )
        others = (f"{person(m.author or '')}: {m.value}" for m in notes if m is not mine)
        fields = (
            f"{name}: {value}"[:160]
            for name, value in list(desk.document.meta.items())[:_MOST_FIELDS]
        )
        labelled = (mark for mark in whole if mark.status is Status.ACCEPTED)
        return [
            label(tr("This text"), "heading"),
            form({f"{m.label} · {k}": v for m in labelled for k, v in self._attributes(m).items()}),
            self.note,
            *(_wrapped(line, "") for line in others),
            *(_wrapped(line, "muted") for line in fields),
        ]

    def _origin(self, mark: Mark) -> str:
        if mark.status is Status.ACCEPTED:
            return ", ".join(map(person, self._desk.authors(mark))) or tr("Imported")
        if mark.model == RULES:
            return tr("From the label's word list")
        return how_sure(mark)

    def _attributes(self, mark: Mark) -> dict[str, QWidget]:
        layer, values = self._desk.scheme.layer(mark.layer), mark.attributes
        own = layer.label(mark.label) if layer else None
        attributes = {name: Attribute(name) for name in values} | {
            a.name: a for a in (own.attributes if own else ())
        }
        editors: dict[str, QWidget] = {}
        for name, attribute in attributes.items():
            value, keep = str(values.get(name, "")), partial(self._set_attribute, mark, name)
            if attribute.choices:
                box = editors[name] = choice(name, keep)
                box.setSizeAdjustPolicy(
                    QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
                )
                offer(box, {each: each or "–" for each in ("", *attribute.choices, value)})
                box.setCurrentIndex(box.findData(value))
            else:
                editors[name] = self._entry("", value, keep)
        return editors

    def _entry(self, hint: str, text: str, keep: Callable[[str], object]) -> QLineEdit:
        made = entry(hint, text, hint=hint)
        made.setCursorPosition(0)
        self._typed[made] = keep
        made.editingFinished.connect(self._hand_in)
        made.returnPressed.connect(self._text.setFocus)
        return made

    def _hand_in(self) -> None:
        for field, keep in list(self._typed.items()):
            if field.isModified():
                field.setModified(False)
                keep(field.text().strip())

    def _write(self, document_id: int | None, text: str) -> None:
        if document_id == self._desk.document.id:
            self._desk.do(edits.write_note, text)

    def _set_attribute(self, like: Mark, name: str, value: str) -> None:
        if mark := self._text.marking.current(like):
            values = {
                key: each for key, each in (mark.attributes | {name: value}).items() if each != ""
            }
            self._describe(mark, "attributes", values)

    def _describe(self, like: Mark, name: str, value: object) -> None:
        if mark := self._text.marking.current(like):
            self._desk.do(edits.describe, mark, **{name: value})


def _wrapped(text: str, kind: str) -> QWidget:
    made = label(text, kind, wrap=True)
    made.setMinimumWidth(1)  # A long address must not widen the panel.
    return made
