"""The card that opens beside a mark: what it is, why, and what can be done with it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from core.documents import COMMAS, ENTITIES, Mark, Status
from core.store import edits
from core.text.words import character_at
from gui.context import Context
from gui.labels import (
    ENTITY_LABELS,
    comma_reason,
    entity_colour,
    entity_name,
    how_sure,
    in_language,
    support,
    topic_name,
)
from gui.language import tr
from gui.theme import dot
from gui.trying.phrases_panel import PhrasesPanel
from gui.widgets import STRETCH, Panel, Part, button, column, label, row, shortened, two_columns

_WIDTH = 340


class MarkCard(Panel):
    """Floats over the workspace. Opened by a click it takes no focus, so typing can go on."""

    closed = Signal()
    replaced = Signal(Mark)  # by the mark that a correction made of it

    def __init__(self, context: Context, mark: Mark, parent: QWidget) -> None:
        super().__init__("floating")
        self.setParent(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setFixedWidth(_WIDTH)
        self.mark, self._context = mark, context
        self.phrases: PhrasesPanel | None = None
        self._anchor = QRect()
        describe = {ENTITIES: self._entity, COMMAS: self._comma}.get(mark.layer, self._topic)
        title, parts = describe()
        close = button(
            "", self.closed.emit, "quiet", icon=context.theme.icon("close"), tip=tr("Close")
        )
        heading = row(label(shortened(title, parent, _WIDTH - 110), "heading"), STRETCH, close)
        ending = [] if mark.id is None else [self._decisions()]
        self.setLayout(column(heading, *parts, *ending, margins=(14, 8, 14, 14)))

    def show_beside(self, anchor: QRect) -> None:
        """Under the anchor, or above it where there is more room."""
        parent, self._anchor = self.parentWidget(), anchor
        assert parent
        self.show()
        below, above = parent.height() - anchor.bottom() - 10, anchor.top() - 20
        if self.phrases:
            self.phrases.fit(max(below, above) - self._height() + self.phrases.drawn_height)
        height = self._height()
        self.resize(_WIDTH, height)
        x = max(4, min(anchor.left() - 14, parent.width() - _WIDTH - 4))
        top = anchor.bottom() + 10 if height <= below else above - height
        self.move(QPoint(x, max(0, top)))
        self.raise_()

    def _height(self) -> int:
        if layout := self.layout():
            layout.invalidate()
        return max(self.heightForWidth(_WIDTH), self.minimumSizeHint().height())

    def _grow(self) -> None:
        self.show_beside(self._anchor)

    def take_focus(self) -> None:
        """For someone at the keyboard: Enter accepts, or gives the label that the arrows reach."""
        buttons = self.findChildren(QPushButton)
        for each in buttons:
            each.setAutoDefault(True)
        for kind in ("primary", "subject", "quiet"):
            if fitting := [
                each for each in buttons if each.property("kind") == kind and each.text()
            ]:
                fitting[0].setFocus()
                return

    def accept(self) -> None:
        if self.mark.status is Status.SUGGESTED and self.mark.id:
            self._context.session.do(edits.accept, [self.mark])

    def reject(self) -> None:
        if self.mark.id:
            self._context.session.do(edits.reject, self.mark)

    def resize_to(self, start: int, end: int) -> None:
        self._context.session.do(edits.correct, self.mark, start=start, end=end)
        self.replaced.emit(replace(self.mark, start=start, end=end))

    def _entity(self) -> tuple[str, list[Part]]:
        text = self._context.session.document.text[slice(*self.mark.span)]
        buttons = []
        for name in ENTITY_LABELS:
            kind = "subject" if name == self.mark.label else "quiet"
            made = button(
                entity_name(name),
                partial(self._relabel, name),
                kind,
                icon=dot(entity_colour(name, self._context.theme)),
            )
            made.setStyleSheet("text-align: left; border-radius: 7px; padding: 3px 8px")
            buttons.append(made)
        choices = two_columns(buttons, 4)
        if self.mark.id is None:
            return text, [label(tr("Mark it as:"), "muted"), choices]
        standing = label(
            f"{entity_name(self.mark.label or '?')} · {self._standing()}", "muted", wrap=True
        )
        return text, [standing, choices, self._edges()]

    def _comma(self) -> tuple[str, list[Part]]:
        reason = comma_reason(self.mark)
        self.phrases = PhrasesPanel(self._context, self.mark)
        self.phrases.resized.connect(self._grow)
        title = tr("Add a comma") if self.mark.value else tr("Remove this comma")
        return title, [
            *([label(reason, wrap=True)] if reason else []),
            row(label(self._standing(), "muted"), STRETCH, self.phrases.switch),
            self.phrases,
        ]

    def _topic(self) -> tuple[str, list[Part]]:
        lang, lines = self._context.preferences.language, []
        if isinstance(path := self.mark.details.get("path"), list) and path:
            lines.append(
                tr("Part of: {path}", path=" › ".join(in_language(names, lang) for names in path))
            )
        if self.mark.details.get("kind") == "phrase":
            lines.append(tr("A key phrase from the text itself."))
        elif words := support(self.mark):
            lines.append(tr("Words that point to it: {words}", words=" · ".join(words)))
        is_ranked = (
            self.mark.details.get("kind") == "phrase" and self.mark.status is Status.SUGGESTED
        )
        standing = [] if is_ranked else [label(self._standing(), "muted")]
        return topic_name(self.mark, lang), [*(label(line, wrap=True) for line in lines), *standing]

    def _standing(self) -> str:
        if self.mark.status is Status.ACCEPTED:
            if "suggested" in self.mark.details:
                return tr("Corrected by hand")
            return tr("Accepted") if self.mark.model else tr("Added by hand")
        return how_sure(self.mark)

    def _edges(self) -> QLayout:
        text, (start, end) = self._context.session.document.text, self.mark.span

        def arrow(icon: str, tip: str, first: int, last: int) -> QWidget:
            move: Callable[[], None] = partial(self.resize_to, first, last)
            made = button("", move, "quiet", icon=self._context.theme.icon(icon), tip=tip)
            made.setEnabled(first < last and (first, last) != (start, end))
            return made

        return row(
            label(tr("Start"), "muted"),
            arrow("left", tr("Start earlier"), character_at(text, max(start - 1, 0))[0], end),
            arrow("right", tr("Start later"), character_at(text, start)[1], end),
            STRETCH,
            label(tr("End"), "muted"),
            arrow("left", tr("End earlier"), start, character_at(text, max(end - 1, 0))[0]),
            arrow("right", tr("End later"), start, character_at(text, end)[1]),
            spacing=2,
        )

    def _decisions(self) -> QLayout:
        if self.mark.status is Status.ACCEPTED:
            return row(button(tr("Remove"), self.reject), STRETCH)
        return row(
            button(tr("Accept"), self.accept, "primary"), button(tr("Reject"), self.reject), STRETCH
        )

    def _relabel(self, name: str) -> None:
        if self.mark.id is None:
            self._context.session.do(edits.add_mark, replace(self.mark, label=name))
        elif name == self.mark.label:
            self.accept()
        else:
            self._context.session.do(edits.correct, self.mark, label=name)
        self.closed.emit()
