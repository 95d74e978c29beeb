"""The open text: its labels as a whole, the page, and the way on to the next."""

import time
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget, QWidget

from core.documents import GOLD, Kind, Mark, Stage, Status
from core.scheme import Label, Layer
from core.store.adjudication import open_layers
from core.store.decisions import is_finished
from gui.annotating.looks import Looks
from gui.annotating.page.page import Page
from gui.annotating.texts.correction import Correction
from gui.annotating.texts.marking import Marking
from gui.context import Context
from gui.language import tr
from gui.theme import dot
from gui.widgets import (
    STRETCH,
    Flow,
    Panel,
    button,
    column,
    holding,
    label,
    literal,
    row,
    shortened,
    stretching,
)

_MOST_CHIPS = 24
_CHOOSER_WIDTH = 420


class TextCard(Panel):
    def __init__(self, context: Context, actions: Mapping[str, QAction]) -> None:
        super().__init__("card")
        self._desk, self._theme, self._actions = context.desk, context.theme, actions
        self.looks = Looks(self._desk.scheme, self._theme)
        self.page = Page(self._theme, self._desk.marks_in, self._look)
        self.page.setAccessibleName(tr("The text to annotate"))
        self.page.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.marking = Marking(self._desk, self.page)
        self.correction = Correction(context, self._look)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.page)
        self._stack.addWidget(self.correction)
        self.setFocusProxy(self.page)
        self.title, self.standing, self.hint = (
            label(kind="heading"),
            label(kind="muted"),
            label(kind="small", wrap=True),
        )
        self._whole, self._choices = Flow(), Flow(4)
        self._whole_chips: dict[tuple[str, str], QPushButton] = {}
        self._chips = holding(column(self._whole, margins=(12, 4, 12, 2)))
        self.chooser = Panel("floating", column(self._choices, margins=(6, 6, 6, 6)))
        self.chooser.setParent(self)
        self.chooser.hide()
        self._shown: object = None
        self._chosen: object = None

        def tool(name: str, icon: str) -> QPushButton:
            action = actions[name]
            tip = f"{action.text()} ({action.shortcut().toString()})"
            return button("", action.trigger, "quiet", icon=self._theme.icon(icon), tip=tip)

        self.skip = button(tr("Skip"), actions["skip"].trigger)
        self.reopen = button(tr("Reopen"), actions["reopen"].trigger)
        self.finish = button("", actions["finish"].trigger, "primary")
        header = row(
            self.title,
            self.standing,
            STRETCH,
            tool("correct", "edit"),
            tool("shortcuts", "keys"),
            margins=(18, 0, 8, 0),
        )
        steps = (tool("previous text", "up"), tool("next text", "next"))
        line = row(*steps, self.hint, self.skip, self.reopen, self.finish, spacing=6)
        self._footer = holding(
            column(Panel("rule"), stretching(line, self.hint), margins=(12, 0, 12, 0))
        )
        parts = column(
            header, self._chips, self._stack, self._footer, spacing=2, margins=(0, 10, 0, 12)
        )
        self.setLayout(stretching(parts, self._stack))

        self.marking.said.connect(context.notices.posted)
        self.page.choice_changed.connect(self._show_choice)
        self.page.verticalScrollBar().valueChanged.connect(self.chooser.hide)
        self.page.looked_at.connect(context.learner.look_at)
        self.page.selected.connect(self._offer_labels)
        self.page.linked.connect(self._offer_labels)
        self.page.clicked.connect(self._offer_if_linking)
        self.page.customContextMenuRequested.connect(self._open_menu)
        self.correction.ended.connect(self.stop_correcting)
        self._desk.scheme_changed.connect(self._show_scheme)
        self._desk.changed.connect(self._show)
        self._desk.reset.connect(self._show)
        self._show_scheme()
        self._show()

    @property
    def is_correcting(self) -> bool:
        return self._stack.currentWidget() is self.correction

    def toggle_correcting(self) -> None:
        if self.is_correcting:
            self.stop_correcting()
        else:
            self._stack.setCurrentWidget(self.correction)
            self._footer.hide()
            start, end = self.page.visible()
            self.correction.begin(
                self.page.selection if start <= self.page.selection[0] <= end else (start, start)
            )

    def stop_correcting(self) -> None:
        if self.is_correcting:
            self._stack.setCurrentWidget(self.page)
            self._footer.show()
            self.page.choose((min(self.correction.caret, len(self.page.text)),) * 2)
            self.page.setFocus()

    def _look(self, mark: Mark) -> tuple[str, QColor]:
        return self.looks(mark)

    def _show_scheme(self) -> None:
        self.looks = Looks(self._desk.scheme, self._theme)
        self._whole_chips = {
            (layer.name, each.name): self._chip(layer, each)
            for layer in self._desk.scheme.layers
            if layer.kind is Kind.DOCUMENT and layer in self._desk.layers
            for each in layer.labels[:_MOST_CHIPS]
        }
        # A key that a span's label has too would go to that whenever words are selected.
        rivals = {x.key for y in self._desk.layers if y.kind is Kind.SPAN for x in y.labels}
        self._keys = {
            (y.name, x.name): x.key.upper()
            for y in self._desk.layers
            for x in y.labels
            if x.key not in rivals
        }
        self._whole.fill(list(self._whole_chips.values()))

    def _chip(self, layer: Layer, own: Label) -> QPushButton:
        made = button(
            own.name,
            partial(self._give, layer, own),
            "chip",
            icon=dot(self._theme.hue(own.hue)),
            tip=own.description,
        )
        made.setText(literal(shortened(own.name, self, 180)))
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _give(self, layer: Layer, own: Label) -> None:
        self.marking.label(layer, own)
        self.page.setFocus()

    def _show(self) -> None:
        desk, document = self._desk, self._desk.document
        is_another, self._shown = desk.subject != self._shown, desk.subject
        has_arcs = any(layer.kind is Kind.RELATION for layer in desk.layers)
        self.page.show_text(document.text, from_top=is_another, has_arcs=has_arcs)
        if is_another:
            self.stop_correcting()
            self.marking.begin()
        self.marking.follow()
        self._show_whole()
        self.title.setText(tr("Text {number:,}", number=document.id) if document.id else "")
        name = desk.layer.name if desk.layer else ""
        is_done = bool(document.id) and is_finished(desk.project, document, name)
        is_skipped = any(r.layer == name and r.stage is Stage.SKIPPED for r in document.reviewed())
        is_gold = is_done and desk.project.sees_everyone and GOLD in document.finishers(name)
        if is_done and desk.project.sees_everyone and name in open_layers(document):
            self.standing.setText(
                tr("Finished by several · showing all their marks until adjudicated")
            )
        elif is_done:
            self.standing.setText("✓ " + (tr("Adjudicated") if is_gold else tr("Finished")))
        else:
            self.standing.setText(tr("Skipped") if is_skipped else "")
        self.skip.setVisible(not is_done)
        finishers = document.finishers(name)
        self.reopen.setVisible(
            is_done and (len(finishers) == 1 or desk.project.annotator in finishers)
        )
        is_waiting = any(m.status is Status.SUGGESTED for m in desk.marks_in(0, 2000))
        verb = (
            tr("Next text") if is_done else tr("Accept and finish") if is_waiting else tr("Finish")
        )
        self.finish.setText(f"{verb}  ↵")
        self.finish.setAccessibleName(verb)

    def _show_whole(self) -> None:
        marks = {(m.layer, m.label or ""): m for m in self._desk.marks_in(0, 0) if m.start is None}
        for layer in self._desk.layers:  # one beyond those that are always offered
            for own in layer.labels[_MOST_CHIPS:] if layer.kind is Kind.DOCUMENT else ():
                if (key := (layer.name, own.name)) in marks and key not in self._whole_chips:
                    self._whole.addWidget(self._whole_chips.setdefault(key, self._chip(layer, own)))
        for key, chip in self._whole_chips.items():
            mark, name = marks.get(key), literal(shortened(key[1], self, 180))
            state = mark.status.value if mark else ""
            if mark and mark.status is Status.ACCEPTED:
                name = f"✓ {name}" + " ?" * bool(mark.details.get("unsure"))
            elif mark:
                name += "" if mark.score is None else f" · {mark.score:.0%}"
                self.page.first_seen.setdefault(mark.claim, time.monotonic())
            name += f"  [{self._keys[key]}]" if self._keys.get(key) else ""
            if (chip.text(), chip.property("state")) != (name, state):
                chip.setText(name)
                chip.setProperty("state", state)
                chip.style().polish(chip)
        self._chips.setVisible(bool(self._whole_chips) and bool(self._desk.document.id))

    def _show_choice(self) -> None:
        page = self.page
        chosen, self._chosen = (
            self._chosen,
            (self._shown, page.selection, page.active, page.source),
        )
        if chosen != self._chosen:  # and not merely shown again, as when suggestions arrive
            self.chooser.hide()
        if page.source:
            hint = tr("Tab or click to choose where the link goes, then give it a label.")
        elif page.active and page.active.status is Status.SUGGESTED:
            hint = tr("Space accepts · Delete rejects · a label's key corrects")
        elif page.active and page.active.kind is not Kind.SPAN:
            hint = tr("A label's key changes it · Delete removes it")
        elif page.active:
            hint = tr("Shift+arrows and [ ] resize · Delete removes")
        elif page.selection[0] < page.selection[1]:
            hint = tr("Press a label's key · Shift+arrows select more")
        else:
            hint = tr("Select words with the mouse or the arrow keys, then choose a label.")
        self.hint.setText(hint)

    def _offer_if_linking(self) -> None:
        if self.page.source and self.page.active:
            self._offer_labels()

    def _offer_labels(self) -> None:
        layers = [each for each in self.marking.targets() if each.kind is not Kind.DOCUMENT]
        if self.page.active and not self.page.source:
            return
        chips: list[QWidget] = []
        for layer in layers:
            for own in layer.labels[: _MOST_CHIPS - len(chips)]:
                chips.append(chip := self._chip(layer, own))
                chip.setText(
                    chip.text() + f"  [{own.key.upper()}]" * (bool(own.key) and layer is layers[0])
                )
        if not chips or not (boxes := self.page.boxes(*self.page.selection)):
            return
        self._choices.fill(chips)
        self.chooser.show()
        for each in chips:
            each.show()
        width = min(sum(chip.sizeHint().width() + 4 for chip in chips) + 12, _CHOOSER_WIDTH)
        self.chooser.resize(width, self._choices.heightForWidth(width - 14) + 14)
        at = self.page.viewport().mapTo(self, boxes[-1].bottomLeft().toPoint()) + QPoint(-8, 6)
        if at.y() + self.chooser.height() > self.height():
            at.setY(at.y() - self.chooser.height() - 50)
        self.chooser.move(max(min(at.x(), self.width() - width - 6), 6), at.y())
        self.chooser.raise_()

    def _open_menu(self, point: QPoint) -> None:
        if mark := self.page.mark_at(point.toPointF()):
            self.marking.activate(mark)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        active, (start, end) = self.page.active, self.page.selection
        for layer in (each for each in self.marking.targets()[:1] if active or start < end):
            for own in layer.labels[:_MOST_CHIPS]:
                icon = dot(self._theme.hue(own.hue))
                menu.addAction(icon, literal(own.name), partial(self._give, layer, own))
        menu.addSeparator()
        is_span = bool(active and active.kind is Kind.SPAN)
        offered = {
            "take": active and active.status is Status.SUGGESTED,
            **dict.fromkeys(("drop", "unsure"), bool(active)),
            **dict.fromkeys(("link", "everywhere"), is_span),
            "fragment": not active and start < end,
            **dict.fromkeys(("find", "copy words"), True),
        }
        menu.addActions([self._actions[name] for name, fits in offered.items() if fits])
        menu.popup(self.page.viewport().mapToGlobal(point))
