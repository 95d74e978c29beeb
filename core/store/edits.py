"""What a person can do to one document. Each function is one undo step."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from sqlalchemy import Table, func

from core.documents import NOTES, TRANSLATION, Document, Mark, Stage, Status
from core.errors import phrase
from core.store.decisions import Decisions, decided, delete_marks, is_finished, move_mark
from core.store.history import Edit, now
from core.store.marks import DECIDED, outdate_suggestions, place, to_row
from core.store.project import Project
from core.store.schema import MARKS, annotations, documents, reviews
from core.text.offsets import Splice, follow

_ABOUT = 60  # characters of a step's description
_ABOUT_THE_VALUE = ("words", "grade", "source")  # details that speak of one particular value
_REVIEWING = {
    Stage.FINISHED: phrase("Finish text"),
    Stage.SKIPPED: phrase("Skip text"),
    None: phrase("Reopen text"),
}


def edit_text(
    project: Project,
    document: Document,
    splice: Splice,
    *,
    join: bool = False,
    is_correction: bool = False,
) -> None:
    """Change the text, and move its marks along. `join` makes a run of typing one step."""
    with project.edit(phrase("Edit text"), document, join=join) as edit:
        text = splice.apply(document.text)
        edit.update(documents, [_id(document)], text=text, indexed=False)
        outdate_suggestions(edit.connection, _id(document), document.text, splice)
        alike: dict[tuple[Table, int, int], list[int]] = defaultdict(list)
        for table in (MARKS[status] for status in DECIDED if splice.growth):
            later = edit.ids(table, table.c.document_id == document.id, table.c.start > splice.end)
            alike[table, splice.growth, splice.growth] += later
        for mark in decided(edit, _id(document), (splice.start, splice.end)):
            after = follow(mark, splice, is_correction=is_correction)
            if after is None:
                delete_marks(edit, [mark])
                continue
            if mark.layer == TRANSLATION:
                _note_source(edit, mark, document.text[slice(*mark.span)], text[slice(*after.span)])
            if mark.fragments or mark.ends:
                move_mark(edit, mark, after)
            elif after.span != mark.span:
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
    with _deciding(project, phrase("Accept"), document, marks) as decisions:
        decisions.record(marks, Status.ACCEPTED)


def add_mark(project: Project, document: Document, mark: Mark) -> None:
    with _deciding(project, phrase("Add mark"), document, [mark]) as decisions:
        decisions.record([mark], Status.ACCEPTED)


def reject(project: Project, document: Document, mark: Mark) -> None:
    """Turn a suggestion down, or take an annotation away. No tool brings either back."""
    with _deciding(project, phrase("Remove mark"), document, [mark]) as decisions:
        if mark.status is Status.ACCEPTED:
            decisions.remove([mark])
        if _was_suggested(mark):
            decisions.record([mark], Status.REJECTED)


def withdraw(project: Project, document: Document, annotation: Mark) -> None:
    """Take an annotation away, and let tools suggest something in its place."""
    with _deciding(project, phrase("Remove mark"), document, [annotation]) as decisions:
        decisions.remove([annotation])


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
    if "start" in changes or "end" in changes:
        changes.setdefault("fragments", ())
    corrected = replace(mark, score=None, details=details, **changes)
    with _deciding(project, phrase("Correct mark"), document, [corrected]) as decisions:
        if mark.status is Status.ACCEPTED:
            decisions.remove([mark], heir=corrected)
        words = document.text[slice(*mark.span)]
        is_as_suggested = _was_suggested(mark) and _suggested_words(mark, words) == words
        if is_as_suggested and place(corrected) != place(mark):
            decisions.record([mark], Status.REJECTED)
        decisions.record([corrected], Status.ACCEPTED)


def describe(project: Project, document: Document, /, mark: Mark, **details: object) -> None:
    """Set a mark's `attributes`, `note` or `unsure`; an empty value removes it."""
    kept = {k: v for k, v in (mark.details | details).items() if v or k not in details}
    described = replace(mark, details=kept)
    with _deciding(project, phrase("Change details"), document, [mark]) as decisions:
        if mark.status is Status.ACCEPTED:
            decisions.remove([mark], heir=described)
        decisions.record([described], Status.ACCEPTED)


def write_note(project: Project, document: Document, text: str) -> None:
    """Each annotator has one note on a text."""
    with project.edit(phrase("Write note"), document) as edit:
        columns = annotations.c
        mine = (columns.layer == NOTES) & (func.coalesce(columns.author, "") == project.annotator)
        edit.delete(annotations, edit.ids(annotations, columns.document_id == document.id, mine))
        note = Mark(NOTES, value=text, author=project.annotator or None, created=now())
        edit.insert(annotations, [to_row(note, _id(document))] if text else [])
        edit.describe(about=text[:_ABOUT])


def review(
    project: Project,
    document: Document,
    layers: Sequence[str],
    stage: Stage | None,
    accepting: Sequence[Mark] = (),
) -> None:
    """Finish or skip a text; with no stage, open it again.

    A layer that is finished already gets no second review, which would count as one more
    annotator who marked nothing. Opening takes back one's own review, or else the only one.
    """
    with project.edit(_REVIEWING[stage], document) as edit:
        Decisions(project, edit, document).record(accepting, Status.ACCEPTED)
        for layer in layers:
            if stage and is_finished(project, document, layer):
                continue
            others = document.finishers(layer) if project.sees_everyone and not stage else set()
            whose = others if len(others) == 1 else {project.annotator}
            own = (reviews.c.document_id == document.id, reviews.c.layer == layer)
            edit.delete(reviews, edit.ids(reviews, *own, reviews.c.author.in_(whose)))
            edit.insert(reviews, [(document.id, layer, project.annotator, stage)] if stage else [])
        edit.describe(about=document.text[:_ABOUT])


@contextmanager
def _deciding(
    project: Project, name: str, document: Document, marks: Sequence[Mark]
) -> Iterator[Decisions]:
    with project.edit(name, document) as edit:
        yield Decisions(project, edit, document)
        said = (f"{document.text[slice(*m.span)][:_ABOUT]} {m.label or ''}".strip() for m in marks)
        edit.describe(about=", ".join(islice(said, 3)))


def _was_suggested(mark: Mark) -> bool:
    return mark.status is Status.SUGGESTED or bool(mark.model)


def _suggested_words(mark: Mark, present: str) -> object:
    original = mark.details.get("suggested")
    return original.get("text", present) if isinstance(original, dict) else present


def _id(stored: Document | Mark) -> int:
    assert stored.id is not None, "it must have been read from the project"
    return stored.id
