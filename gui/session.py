"""The text that is open, and every change to it. Each change is in a file when it returns.

A text that has not been saved to a project is a draft. Drafts are kept in a project of Fusen's own.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from core.documents import Document, Mark, Status, in_reading_order
from core.errors import FusenError, Message, message, phrase
from core.files import data_folder
from core.formats import LONGEST_DOCUMENT
from core.store import corpus, edits
from core.store.decisions import seen
from core.store.history import Step
from core.store.marks import without_settled
from core.store.project import Project
from core.text.offsets import Splice
from gui.keeper import Keeper
from gui.preferences import Preferences

Arguments = ParamSpec("Arguments")

PAUSE_IN_TYPING = 2.0  # seconds; a longer one starts a new undo step
_LONGEST_TYPED = 20  # characters in one change
_DRAFT_STEPS_KEPT = 300
_BLANK = Document("")


class Session(QObject):
    changed = Signal()
    leaving = Signal()  # the last moment to hand in what is being typed about this text
    failed = Signal(Message)
    releasing = Signal()  # the project is about to be closed
    project_changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        data_folder().mkdir(parents=True, exist_ok=True)
        self.drafts = Project(data_folder() / "drafts.fusen", create=True, is_indexed=False)
        self.drafts.pin()
        self.drafts.forget_history(keep=_DRAFT_STEPS_KEPT)
        self._keeper: Keeper | None = None
        self.home = self.drafts  # where the open text is kept
        self.document = _BLANK
        self._suggestions: list[Mark] = []
        self._last_typed = 0.0
        self._replaced: tuple[Project, int] | None = None  # by the open text; undo returns to it

    @property
    def project(self) -> Project | None:
        return self._keeper.project if self._keeper else None

    @property
    def is_draft(self) -> bool:
        return self.home is self.drafts

    @property
    def is_typing(self) -> bool:
        return time.monotonic() - self._last_typed < PAUSE_IN_TYPING

    def marks(self, layer: str) -> list[Mark]:
        """The annotations, and the suggestions that still wait for a decision."""
        return [
            m for m in self.document.marks if m.layer == layer and m.status is not Status.REJECTED
        ]

    def restore(self) -> None:
        """Show what was showing when the window closed."""
        path, in_project = (
            self._preferences.get("project"),
            self._preferences.get("home") == "project",
        )
        number = self._preferences.get("document")
        with self.reported():
            if path:
                self.switch_to(Path(path), create=False)
        if number.isdecimal() and (home := self.project if in_project else self.drafts):
            self.show(home, int(number))

    def close(self) -> None:
        self.leaving.emit()
        self._release()
        self.drafts.close()

    def note_edit(self) -> None:
        if self._keeper:
            self._keeper.note_edit()

    def show(self, home: Project, document_id: int | None) -> None:
        self.leaving.emit()
        self._replaced = None
        with self.reported():
            self._load(home, document_id)

    def new_text(self) -> None:
        self.show(self.drafts, None)

    def add_drafts(self, documents: Sequence[Document]) -> None:
        self.leaving.emit()
        self._replaced = None
        with self.reported():
            self._load(self.drafts, corpus.add_documents(self.drafts, documents).start)

    def save_to(self, path: Path) -> None:
        """Move the draft, with its marks and results, into a new or existing project."""
        self.leaving.emit()
        with self.reported():
            draft = self.document
            project = self.switch_to(path, create=True)
            if not self.is_draft or project is self.drafts or draft.id is None:
                return
            # No undo step: half of a move undone would leave the text in both files or in neither.
            saved = corpus.add_documents(project, [draft], undoable=False).start
            project.copy_analyses(saved, self.drafts, draft.id)
            corpus.remove_document(self.drafts, draft, undoable=False)
            self.show(project, saved)

    def edit_text(self, splice: Splice) -> None:
        document, removed = self.document, splice.end - splice.start
        is_typed = max(len(splice.text), removed) < _LONGEST_TYPED
        # A letter typed over everything can be the one that the text began or ended with.
        is_whole = removed >= max(len(document.text) - 1, 2)
        has_work = not self.is_draft or any(
            m.status is not Status.SUGGESTED for m in document.marks
        )
        if len(document.text) + splice.growth > LONGEST_DOCUMENT:
            self.failed.emit(
                message("A text can hold up to {limit:,} characters.", limit=LONGEST_DOCUMENT)
            )
            self.changed.emit()
        elif document.id is None:
            replaced = self._replaced
            self.add_drafts([Document(splice.text, document.lang)])
            self._replaced = replaced
        elif is_whole and (has_work or (splice.text and not is_typed)):
            # Replacing everything means "now another one", and this text and its marks are kept.
            replaced, text = (self.home, document.id), splice.apply(document.text)
            self.add_drafts([Document(text)]) if text else self.new_text()
            self._replaced = replaced
            self.changed.emit()
        else:
            join = is_typed and self.is_typing
            self._last_typed = time.monotonic() if is_typed else 0
            self.do(edits.edit_text, splice, join=join)

    def set_language(self, lang: str | None) -> None:
        if self.document.id is None:
            self.document = replace(self.document, lang=lang)
        else:
            self.do(edits.set_language, lang)

    def do(
        self,
        edit: Callable[Concatenate[Project, Document, Arguments], None],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> None:
        """Apply one of the store's named edits to the open text."""
        with self.reported():
            if self.document.id is not None:
                edit(self.home, self.document, *arguments, **options)
        self.note_edit()
        self.reload()

    def reload(self, *, afresh: bool = False) -> None:
        """Afresh, after edits that were not made here."""
        with self.reported():
            self._load(self.home, self.document.id, afresh=afresh)

    def suggest(self, layer: str, within: range, marks: list[Mark]) -> bool:
        """Keep a tool's results. Returns whether they differ from those before."""
        before = [m for m in self._suggestions if m.layer == layer and m.span[0] in within]
        if in_reading_order(before) == in_reading_order(marks):
            return False
        with self.reported():
            self.home.suggest(layer, [(self.document, marks)], within)
        return True

    def _way_back(self, undo: bool) -> tuple[Project, int] | None:
        """The text that undo returns to, once nothing is left of what replaced it."""
        return self._replaced if undo and self.document.id is None else None

    def next_step(self, *, undo: bool) -> Step | None:
        if back := self._way_back(undo):
            return Step(0, phrase("Edit text"), back[1])
        return self.home.next_step(undo=undo)

    def take_step(self, *, undo: bool) -> None:
        self.leaving.emit()
        self._last_typed = 0
        with self.reported():
            if not self._way_back(undo) and (step := self.home.take_step(undo=undo)):
                self._load(self.home, step.document_id)
            if back := self._way_back(undo):
                self.show(*back)

    def switch_to(self, path: Path, *, create: bool) -> Project:
        self.leaving.emit()
        for project in filter(None, (self.drafts, self.project)):
            if path.resolve() == project.path.resolve():
                return project
        keeper = Keeper(path.resolve(), self, create=create)
        keeper.failed.connect(self.failed)
        if not keeper.project.share:
            keeper.project.annotator = self._preferences.get("annotator", keeper.project.annotator)
        if not self.is_draft:
            self._load(self.drafts, None)
        self._release()
        self._keeper, self._replaced = keeper, None
        self._preferences.set("project", str(keeper.project.path))
        self.project_changed.emit()
        return keeper.project

    def _release(self) -> None:
        if self._keeper:
            self.releasing.emit()
            self._keeper.close()
            self._keeper = None

    def _load(self, home: Project, document_id: int | None, *, afresh: bool = True) -> None:
        is_same = home is self.home and document_id == self.document.id
        known = (*self.document.marks, *self._suggestions) if is_same and not afresh else ()
        stored = home.document(document_id, known) if document_id else None
        self._suggestions = home.suggestions(stored.id, known) if stored and stored.id else []
        self.home, self.document = home, _BLANK
        if stored:
            marks = without_settled(seen(home, stored, [*stored.marks, *self._suggestions]))
            self.document = replace(stored, marks=tuple(in_reading_order(marks)))
        if not is_same:
            self._last_typed = 0
            self._preferences.set("project", str(self.project.path) if self.project else "")
            self._preferences.set("home", "drafts" if self.is_draft else "project")
            self._preferences.set("document", str(self.document.id))
        self.changed.emit()

    @contextmanager
    def reported(self) -> Iterator[None]:
        try:
            yield
        except FusenError as error:
            self.failed.emit(error.message)
