"""Deciding about what is chosen in the open text: labelling, resizing, linking and finishing."""

import time
from dataclasses import replace

from PySide6.QtCore import Signal

from core.documents import NOTES, READINGS, Kind, Mark, Stage, Status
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
from gui.annotating.texts.moving import Moving
from gui.language import tr

_TIME_TO_SEE = 0.35  # seconds


class Marking(Moving):
    said = Signal(str)

    def __init__(self, desk: Desk, page: Page) -> None:
        super().__init__(desk, page)
        page.resized.connect(self._resize)
        page.linked.connect(self._link)
        page.typed.connect(self._press)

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


def _how_to(layer: Layer) -> str:
    if layer.kind is Kind.RELATION:
        return tr("Drag from one mark's tag to another mark first, or press > on a mark.")
    if layer.kind is Kind.POINT:
        return tr("Click the place between two characters first.")
    return tr("Select some words first.")
