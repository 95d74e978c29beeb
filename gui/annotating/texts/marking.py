"""What the keys and the mouse do to the open text: moving about in it, and deciding."""

import time
from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, Signal
from PySide6.QtGui import QGuiApplication

from core.documents import NOTES, READINGS, Kind, Mark, Span, Stage, Status
from core.errors import Report
from core.scheme import Label, Layer
from core.store import bulk, edits
from core.store.project import Project
from core.text.folding import fold
from core.text.matching import By
from core.text.offsets import with_ends, with_pieces
from core.text.words import character_at, next_piece, word_at
from core.tools.search import Query, search
from gui.annotating.desk import Desk
from gui.annotating.page.page import Page
from gui.editor.text_view import LINE_HEIGHT
from gui.language import tr

_NEAR = 5000  # characters looked through first for the next mark
_TIME_TO_SEE = 0.35  # seconds


class Marking(QObject):
    said = Signal(str)

    def __init__(self, desk: Desk, page: Page) -> None:
        super().__init__(page)
        self._desk, self._page = desk, page
        self._last: Mark | None = None  # the span that a fragment would be added to
        self._is_untouched = True
        page.clicked.connect(self.activate)
        page.selected.connect(self._trim)
        page.resized.connect(self._resize)
        page.linked.connect(self._link)
        page.typed.connect(self._press)
        desk.pointed.connect(self._point)

    def begin(self) -> None:
        self._last, self._page.source, self._page.has_caret = None, None, False
        self._page.forget_seen()
        self._page.choose((0, 0))
        self._is_untouched = True

    def follow(self) -> None:
        """After a change: keep the active mark if it is still there."""
        page, length = self._page, len(self._desk.document.text)
        page.source = self.current(page.source)
        active = self.current(page.active)
        page.choose((min(page.selection[0], length), min(page.selection[1], length)), active)
        layer = self._desk.layer
        if self._is_untouched and layer and layer.kind is Kind.SPAN and not page.is_pressed:
            opening = (m for m in self._desk.marks_in(0, 200) if m.layer == layer.name)
            if first := next((m for m in opening if m.status is Status.SUGGESTED), None):
                page.choose(first.span, first)

    def activate(self, mark: Mark | None) -> None:
        self._choose(mark.span if mark else self._page.selection, mark)

    def cancel(self) -> None:
        self._page.source = None
        self._choose((self._page.selection[1],) * 2)
        self._page.has_caret = False

    def copy(self) -> None:
        text = self._desk.document.text
        QGuiApplication.clipboard().setText(text[slice(*self._page.selection)] or text)

    def move_by_word(self, *, forward: bool) -> None:
        text = self._page.text
        if word := next_piece(text, self._page.selection[forward], word_at, forward=forward):
            self._choose(word, reveal=True)

    def move_by_character(self, *, forward: bool) -> None:
        start, end = self._page.selection
        at = end if forward else start
        if start == end and (forward or at):
            at = character_at(self._page.text, at - (not forward))[forward]
        self._choose((at, at), reveal=True)

    def move_by_line(self, *, forward: bool) -> None:
        page, start = self._page, self._page.selection[0]
        page.reveal(start)
        box = page.boxes(start, start)[0]
        for distance in range(LINE_HEIGHT // 2, 12 * LINE_HEIGHT, 8):
            point = box.center() + QPointF(2, distance if forward else -distance)
            at = page.offset_at(point, on_character=True)
            if abs(page.boxes(at, at)[0].top() - box.top()) > 1:
                word = word_at(page.text, at)
                self._choose(word if page.text[slice(*word)].strip() else (at, at), reveal=True)
                return

    def move_to_edge(self, *, forward: bool) -> None:
        self._choose((len(self._page.text) * forward,) * 2, reveal=True)

    def move_edge(self, *, at_end: bool, forward: bool, by_character: bool = False) -> None:
        """Of the active span, or else of the selection."""
        page, piece = self._page, character_at if by_character else word_at
        edges, text = list(page.selection), page.text
        if found := next_piece(text, edges[at_end], piece, forward=forward):
            edges[at_end] = found[forward]
            if at_end != forward:  # It shrinks, and leaves no space at its edge.
                beyond = next_piece(text, found[forward], piece, forward=forward)
                edges[at_end] = beyond[at_end] if beyond else edges[not at_end]
        if edges[0] < edges[1]:
            self._resize(*edges)
            page.reveal(edges[at_end])

    def move_to_mark(self, *, forward: bool, only_suggestions: bool = False) -> bool:
        page, length = self._page, len(self._page.text)
        at = page.selection[0]
        near, whole = (max(at - _NEAR, 0), at + _NEAR), (0, length)
        for stretch in (near,) if only_suggestions and length > _NEAR else (near, whole):
            marks = [m for m in self._desk.marks_in(*stretch) if m.start is not None]
            marks = marks[:: 1 if forward else -1]
            if page.active in marks:
                ahead = marks[marks.index(page.active) + 1 :]
            else:
                ahead = [mark for mark in marks if (mark.span[0] >= at) == forward]
            for mark in ahead + marks * (stretch[1] == length):
                is_wanted = (
                    mark.status is Status.SUGGESTED if only_suggestions else mark.layer != READINGS
                )
                if is_wanted and (not page.source or self._is_target(mark)):
                    self._choose(mark.span, mark, reveal=True)
                    return True
        return False

    def targets(self) -> list[Layer]:
        """The layers whose labels could be given now, the likeliest first."""
        page, layers = self._page, self._desk.layers
        whole = [layer for layer in layers if layer.kind is Kind.DOCUMENT]
        if page.source:
            return [layer for layer in layers if layer.kind is Kind.RELATION]
        if page.active:
            own = [each for each in layers if each.name == page.active.layer != READINGS]
            alike = [each for each in layers if each.kind is page.active.kind and each not in own]
            return own + alike + whole
        if page.selection[0] < page.selection[1]:
            return [layer for layer in layers if layer.kind is Kind.SPAN] + whole
        kinds = (Kind.DOCUMENT, Kind.POINT) if page.has_caret else (Kind.DOCUMENT,)
        return [layer for layer in layers if layer.kind in kinds]

    def label(self, layer: Layer, label: Label) -> None:
        page, new = self._page, Mark(layer.name, label=label.name)
        if layer.kind is Kind.DOCUMENT:
            self._toggle(new)
            return
        self._is_untouched = False
        if layer not in self.targets() or (page.source and not self._is_target(page.active)):
            self.said.emit(_how_to(layer))
            return
        if page.source and page.active:
            new, page.source = with_ends(new, page.source.span, page.active.span), None
        elif page.active:
            start, end = page.active.span
            new = replace(
                new, start=start, end=end, fragments=page.active.fragments, ends=page.active.ends
            )
        else:
            new = replace(new, start=page.selection[0], end=page.selection[1])
        there = [
            m
            for m in self._desk.marks_in(*new.span)
            if m.layer == layer.name and m.pieces == new.pieces
        ]
        old = page.active if page.active in there else next(iter(there), None)
        if not old:
            self._desk.do(edits.add_mark, new)
        elif old.label != label.name:
            self._desk.do(edits.correct, old, label=label.name)
        elif old.status is Status.SUGGESTED:
            self._desk.do(edits.accept, [old])
        self.activate(self.current(replace(old, label=label.name) if old else new))
        if old and old.status is Status.SUGGESTED:
            self.move_to_mark(forward=True, only_suggestions=True)

    def decide(self, *, accept: bool) -> None:
        """About the active mark, or else the suggested label of the whole text."""
        whole = (m for m in self._desk.marks_in(0, 0) if m.start is None)
        mark = self._page.active or next((m for m in whole if m.status is Status.SUGGESTED), None)
        self._is_untouched = False
        if mark and not accept:
            self._desk.do(edits.reject, mark)
        elif mark and mark.status is Status.SUGGESTED:
            self._desk.do(edits.accept, [mark])
        if accept or (mark and mark.status is Status.SUGGESTED):
            self.move_to_mark(forward=True, only_suggestions=True)

    def toggle_unsure(self) -> None:
        whole = (m for m in self._desk.marks_in(0, 0) if m.start is None and m.layer != NOTES)
        self._is_untouched = False
        if mark := self._page.active or next(whole, None):
            self._desk.do(edits.describe, mark, unsure=not mark.details.get("unsure"))

    def start_link(self) -> None:
        page = self._page
        if not page.active or page.active.kind is not Kind.SPAN:
            self.said.emit(tr("Choose the mark that the link starts from first."))
        elif self._can_link():
            page.source = page.active
            self.move_to_mark(forward=True)

    def add_fragment(self) -> None:
        last, selection = self.current(self._last), self._page.selection
        if last and not self._page.active and selection[0] < selection[1]:
            self._reshape(last, with_pieces(last, [*last.pieces, selection]))
        else:
            self.said.emit(tr("Choose a mark, then select the words to add to it."))

    def label_everywhere(self) -> None:
        """Wherever the active span's words stand whole, and are not labelled yet."""
        mark = self._page.active
        if not mark or mark.kind is not Kind.SPAN or not mark.label or mark.fragments:
            self.said.emit(tr("Label the words in one place first."))
            return
        query, name = Query(self._page.text[slice(*mark.span)], By.WORD), mark.label

        def work(project: Project, report: Report) -> int:
            places = [hit.place for hits in search(project, query, report) for hit in hits]
            return bulk.label_places(project, places, mark.layer, name, report, only_free=True)

        if (count := self._desk.work(work)) is not None:
            self.said.emit(tr("Labelled: {count:,}. One undo takes them all back.", count=count))

    def review(self, stage: Stage | None) -> bool:
        """Finishing accepts the suggestions that have been on the screen."""
        desk, first_seen = self._desk, self._page.first_seen
        desk.leaving.emit()
        accepting = []
        if stage is Stage.FINISHED:
            self._page.viewport().repaint()
            marks = desk.marks_in(0, self._page.farthest_seen)
            accepting = [m for m in marks if m.status is Status.SUGGESTED and m.claim in first_seen]
            arrived = max((first_seen[mark.claim] for mark in accepting), default=0)
            if arrived > max(self._page.first_painted, time.monotonic() - _TIME_TO_SEE):
                return False  # The key was meant for the text as it stood a moment ago.
        layers = [layer.name for layer in desk.layers if layer.labels or layer is desk.layer]
        if not layers:
            self.said.emit(tr("Add a label first."))
        return bool(layers) and desk.do(edits.review, layers, stage, accepting)

    def _choose(self, selection: Span, mark: Mark | None = None, *, reveal: bool = False) -> None:
        self._is_untouched, self._page.has_caret = False, True
        if mark and mark.kind is Kind.SPAN:
            self._last = mark
        self._page.choose(selection, mark, reveal=reveal)

    def current(self, like: Mark | None) -> Mark | None:
        there = self._desk.marks_in(*like.span) if like else ()
        return next((mark for mark in there if like and mark.claim == like.claim), None)

    def _point(self, start: int, end: int) -> None:
        there = (m for m in self._desk.marks_in(start, end) if m.start is not None)
        self._choose(
            (start, end), next((m for m in there if m.span == (start, end)), None), reveal=True
        )

    def _trim(self) -> None:
        start, end = self._page.selection
        selected = self._page.text[start:end]
        if words := selected.strip(" \t\u3000"):
            start += selected.index(words)
            end = start + len(words)
        self._page.source = None
        self._choose((start, end))

    def _press(self, key: str) -> None:
        for layers in (self.targets(), self._desk.layers):
            for layer in layers:
                for label in (each for each in layer.labels if each.key == fold(key)):
                    self.label(layer, label)
                    return

    def _toggle(self, label: Mark) -> None:
        there = self.current(label)
        if there and there.status is Status.ACCEPTED:
            self._desk.do(edits.reject, there)
        else:
            self._desk.do(edits.add_mark, there or label)

    def _resize(self, start: int, end: int) -> None:
        mark, self._is_untouched = self._page.active, False
        if not mark:
            self._choose((start, end))
        elif mark.kind is Kind.SPAN and start < end and (start, end) != mark.span:
            inner = [(max(a, start), min(b, end)) for a, b in mark.pieces if a < end and b > start]
            pieces = (
                [(start, inner[0][1]), *inner, (inner[-1][0], end)] if inner else [(start, end)]
            )
            self._reshape(mark, with_pieces(mark, pieces))
        else:
            self.activate(mark)

    def _reshape(self, mark: Mark, new: Mark) -> None:
        self._desk.do(edits.correct, mark, start=new.start, end=new.end, fragments=new.fragments)
        self.activate(self.current(new))

    def _link(self, source: Mark, target: Mark) -> None:
        self._page.source = source if self._can_link() else None
        self.activate(target)

    def _can_link(self) -> bool:
        if not (found := any(layer.kind is Kind.RELATION for layer in self._desk.layers)):
            self.said.emit(tr("Links need a layer of their own. Add one with “New layer”."))
        return found

    def _is_target(self, mark: Mark | None) -> bool:
        source = self._page.source
        return bool(mark and source and mark.kind is Kind.SPAN and mark.span != source.span)


def _how_to(layer: Layer) -> str:
    if layer.kind is Kind.RELATION:
        return tr("Drag from one mark's tag to another mark first, or press > on a mark.")
    if layer.kind is Kind.POINT:
        return tr("Click the place between two characters first.")
    return tr("Select some words first.")
