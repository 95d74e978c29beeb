"""Everything that a person can do to a project. Each function is one undo step."""

import getpass
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from sqlalchemy import Table, select

from core.documents import TRANSLATION, Document, Mark, Status
from core.errors import phrase
from core.store.history import Edit, forget_steps, now
from core.store.marks import DECIDED, outdate_suggestions, place, read_where, to_row
from core.store.project import Project
from core.store.schema import MARKS, documents
from core.text.offsets import Splice, follow

_ROWS_AT_ONCE = 2000
_ABOUT_THE_VALUE = ("words", "grade", "source")  # details that speak of one particular value


def add_documents(project: Project, new: Iterable[Document], *, undoable: bool = True) -> range:
    """All or nothing. Returns the ids that they were given."""
    remaining, added = iter(new), range(0)
    with project.edit(phrase("Add text")) as edit:
        while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
            rows = [{"text": each.text, "lang": each.lang, "meta": each.meta} for each in chunk]
            ids = edit.insert(documents, rows)
            added = range(added.start or ids.start, ids.stop)
            for status, table in MARKS.items():
                marks = [
                    to_row(mark, document_id)
                    for document_id, document in zip(ids, chunk, strict=True)
                    for mark in document.marks
                    if mark.status is status
                ]
                if status is not Status.SUGGESTED:
                    edit.insert(table, marks)
                elif marks:
                    edit.connection.execute(table.insert(), marks)
        edit.concerns(added.start)
        if not undoable:
            forget_steps(edit.connection, added.start)
    return added


def remove_document(project: Project, document: Document, *, undoable: bool = True) -> None:
    with project.edit(phrase("Delete text"), document) as edit:
        _delete(edit, _decided(edit, document, (0, len(document.text))))
        edit.delete(documents, [_id(document)])
        if not undoable:
            forget_steps(edit.connection, _id(document))


def edit_text(project: Project, document: Document, splice: Splice, *, join: bool = False) -> None:
    """Change the text, and move its marks along. `join` makes a run of typing one step."""
    with project.edit(phrase("Edit text"), document, join=join) as edit:
        text = splice.apply(document.text)
        edit.update(documents, [_id(document)], text=text)
        outdate_suggestions(edit.connection, _id(document), document.text, splice)
        alike: dict[tuple[Table, int, int], list[int]] = defaultdict(list)
        for table in (MARKS[status] for status in DECIDED if splice.growth):
            later = select(table.c.id).filter_by(document_id=document.id)
            ids = edit.connection.scalars(later.where(table.c.start > splice.end)).all()
            alike[table, splice.growth, splice.growth] += ids
        for mark in _decided(edit, document, (splice.start, splice.end)):
            after = follow(mark, splice)
            if after is None:
                _delete(edit, [mark])
                continue
            if mark.layer == TRANSLATION:
                _note_source(edit, mark, document.text[slice(*mark.span)], text[slice(*after.span)])
            if after.span != mark.span:
                shift = (after.span[0] - mark.span[0], after.span[1] - mark.span[1])
                alike[MARKS[mark.status], *shift].append(_id(mark))
        for (table, start, end), ids in alike.items():
            edit.update(table, ids, start=table.c.start + start, end=table.c.end + end)


def _note_source(edit: Edit, translation: Mark, before: str, after: str) -> None:
    """A translation holds the words that it was made from for as long as the text has others."""
    details = dict(translation.details)
    if (source := details.pop("source", before)) != after:
        details["source"] = source
    if details != translation.details:
        edit.update(MARKS[translation.status], [_id(translation)], details=details)


def set_language(project: Project, document: Document, lang: str | None) -> None:
    """None leaves the language to be detected."""
    with project.edit(phrase("Change language"), document) as edit:
        edit.update(documents, [_id(document)], lang=lang)
        outdate_suggestions(edit.connection, _id(document), document.text, Splice(0, 0, ""))


def accept(project: Project, document: Document, marks: Sequence[Mark]) -> None:
    with project.edit(phrase("Accept"), document) as edit:
        _decide(edit, document, marks, Status.ACCEPTED)


def add_mark(project: Project, document: Document, mark: Mark) -> None:
    with project.edit(phrase("Add mark"), document) as edit:
        _decide(edit, document, [mark], Status.ACCEPTED)


def reject(project: Project, document: Document, mark: Mark) -> None:
    """Turn a suggestion down, or take an annotation away. No tool brings either back."""
    with project.edit(phrase("Remove mark"), document) as edit:
        if mark.status is Status.ACCEPTED:
            _delete(edit, [mark])
        if mark.status is Status.SUGGESTED or mark.model:
            _decide(edit, document, [mark], Status.REJECTED)


def withdraw(project: Project, document: Document, annotation: Mark) -> None:
    """Take an annotation away, and let tools suggest something in its place."""
    with project.edit(phrase("Remove mark"), document) as edit:
        _delete(edit, [annotation])


def correct(project: Project, document: Document, /, mark: Mark, **changes: Any) -> None:
    """Give a mark another label, value or extent. It is then the person's annotation."""
    details = {name: value for name, value in mark.details.items() if name not in _ABOUT_THE_VALUE}
    if mark.model and "suggested" not in details:
        original = {"label": mark.label, "value": mark.value, "score": mark.score}
        if mark.start is not None:
            original["text"] = document.text[mark.start : mark.end]
        details["suggested"] = {
            name: value for name, value in original.items() if value is not None
        }
    corrected = replace(mark, score=None, details=details, **changes)
    with project.edit(phrase("Correct mark"), document) as edit:
        if mark.status is Status.ACCEPTED:
            _delete(edit, [mark])
        if place(corrected) != place(mark) and (mark.status is Status.SUGGESTED or mark.model):
            _decide(edit, document, [mark], Status.REJECTED)
        _decide(edit, document, [corrected], Status.ACCEPTED)


def _decide(edit: Edit, document: Document, marks: Sequence[Mark], status: Status) -> None:
    """Record a decision, in the place of any earlier one about the same thing."""
    about = {(place(mark), mark.label) for mark in marks}
    starts = [mark.span[0] for mark in marks] or [0]
    nearby = _decided(edit, document, (min(starts), max(starts)))
    _delete(edit, [mark for mark in nearby if (place(mark), mark.label) in about])
    author, created = _author(), now()
    signed = (replace(mark, author=author, created=created) for mark in marks)
    edit.insert(MARKS[status], [to_row(mark, _id(document)) for mark in signed])


def _delete(edit: Edit, marks: Sequence[Mark]) -> None:
    for status, table in MARKS.items():
        edit.delete(table, (_id(mark) for mark in marks if mark.status is status))


def _decided(edit: Edit, document: Document, touching: tuple[int, int]) -> list[Mark]:
    """The decisions about a stretch of the text, its edges included, or about the whole."""
    marks = []
    for status in DECIDED:
        columns = MARKS[status].c
        is_near = (columns.end >= touching[0]) & (columns.start <= touching[1])
        where = (columns.document_id == document.id) & (is_near | columns.start.is_(None))
        marks += [mark for _, mark in read_where(edit.connection, status, where)]
    return marks


def _id(stored: Document | Mark) -> int:
    assert stored.id is not None, "it must have been read from the project"
    return stored.id


def _author() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return None
