"""Adding and removing documents. Each function is one undo step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.documents import Document, Status
from core.errors import phrase
from core.files import digest
from core.store import index
from core.store.database import insert_rows, to_json
from core.store.history import Edit, forget_steps
from core.store.marks import to_row
from core.store.project import Project
from core.store.schema import MARKS, annotations, assignments, documents, rejections, reviews
from core.store.settings import read_scheme

ADDING, DELETING = phrase("Add text"), phrase("Delete text")
_ROWS_AT_ONCE = 4000
_CHARACTERS_AT_ONCE = 2_000_000


def add_documents(
    project: Project,
    new: Iterable[Document],
    *,
    about: str | None = None,
    matching: bool = False,
    undoable: bool = True,
) -> range:
    """All or nothing. Returns the ids that they were given.

    With `matching`, a text that the project has already is not added again, but its marks are.
    """
    with project.edit(ADDING) as edit:
        unknown = _unmatched(project, edit, new) if matching else new
        added = insert_documents(edit, unknown, indexed=project.is_indexed)
        edit.describe(document_id=added.start or None, about=about)
        if not undoable:
            forget_steps(edit.connection, added.start)
    return added


def insert_documents(edit: Edit, new: Iterable[Document], *, indexed: bool = True) -> range:
    added = range(0)
    for chunk in in_chunks(new):
        rows = [(each.lang, None, to_json(each.meta), each.text, indexed) for each in chunk]
        ids = edit.insert(documents, rows)
        added = range(added.start or ids.start, ids.stop)
        placed = list(zip(ids, chunk, strict=True))
        if indexed:
            index.add(edit.connection, ((owner, each.text) for owner, each in placed))
        _insert_work(edit, placed)
    return added


def _insert_work(edit: Edit, placed: Sequence[tuple[int, Document]]) -> None:
    said = [(owner, *review) for owner, each in placed for review in each.reviewed()]
    edit.insert(reviews, [(owner, layer, by, str(stage)) for owner, layer, by, stage in said])
    for status, table in MARKS.items():
        stored = [to_row(m, key) for key, each in placed for m in each.marks if m.status is status]
        if status is Status.SUGGESTED:
            insert_rows(edit.connection, table, stored)
        else:
            edit.insert(table, stored)
    # Working out a mark's kind is slow, and one of each label and shape will do.
    sample = {(m.layer, m.label, m.start == m.end): m for _, each in placed for m in each.marks}
    scheme = read_scheme(edit.connection)
    edit.set_scheme(scheme, scheme.covering((m.layer, m.kind, m.label) for m in sample.values()))


def _unmatched(project: Project, edit: Edit, new: Iterable[Document]) -> Iterator[Document]:
    """Texts that read the same are paired in their order. No mark is added a second time."""
    waiting: dict[str, list[int]] = defaultdict(list)
    for page in project.pages(range(project.last_id(), 0, -1)):
        for document_id, text, *_ in page:
            waiting[digest(text)].append(document_id)
    for chunk in in_chunks(new):
        matched = {}
        for document in chunk:
            if ids := waiting.get(digest(document.text)):
                matched[ids.pop()] = document
            else:
                yield document
        placed = []
        for owner, ours in zip(matched, project.documents(matched, settled=True), strict=True):
            known = {(m.claim, m.author, m.status) for m in ours.marks}
            marks = (m for m in matched[owner].marks if (m.claim, m.author, m.status) not in known)
            have = {review[:2] for review in ours.reviewed()}
            said = (review for review in matched[owner].reviewed() if review[:2] not in have)
            placed.append((owner, replace(ours, marks=tuple(marks), reviews=tuple(said))))
        _insert_work(edit, placed)


def in_chunks(new: Iterable[Document]) -> Iterator[list[Document]]:
    chunk, size = [], 0
    for document in new:
        chunk.append(document)
        size += len(document.text)
        if len(chunk) == _ROWS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def remove_document(project: Project, document: Document, *, undoable: bool = True) -> None:
    assert document.id
    with project.edit(DELETING, document) as edit:
        for table in (annotations, rejections, reviews, assignments):
            edit.delete(table, edit.ids(table, table.c.document_id == document.id))
        edit.delete(documents, [document.id])
        edit.describe(about=document.text[:60])
        if not undoable:
            forget_steps(edit.connection, document.id)
