"""Changing the layers and labels, with the marks that use them. Each is one undo step."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
from sqlalchemy import ColumnElement, func, select

from core.documents import Mark, Status
from core.errors import FusenError, phrase, unwritable
from core.files import replacing
from core.scheme import UNLABELLED, Scheme, renaming
from core.store.database import among
from core.store.decisions import decided, delete_marks, loose_relations
from core.store.history import Edit
from core.store.marks import read_where
from core.store.project import Project
from core.store.schema import annotations, rejections, reviews
from core.store.settings import read_scheme
from core.text.matching import compiled

SUFFIX = ".fusen-labels"
_LARGEST_FILE = 50 * 10**6  # bytes


def change_scheme(project: Project, new: Scheme, about: str = "") -> None:
    """Renaming, merging and deleting all follow from how the new scheme differs."""
    _check(new)
    with project.edit(phrase("Change labels")) as edit:
        _apply(edit, new)
        edit.describe(about=about)


def write_guidelines(project: Project, guidelines: str) -> None:
    with project.edit(phrase("Edit guidelines")) as edit:
        _apply(edit, replace(read_scheme(edit.connection), guidelines=guidelines))


def save_scheme(path: Path, scheme: Scheme) -> None:
    try:
        with replacing(path) as draft:
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(scheme)))
    except OSError as error:
        raise unwritable(path, error) from error


def load_scheme(project: Project, path: Path) -> None:
    """Take on revised labels. One that the revision lacks stays for as long as marks use it."""
    try:
        with path.open("rb") as file:
            revised = msgspec.json.decode(file.read(_LARGEST_FILE), type=Scheme)
    except (OSError, msgspec.MsgspecError, RecursionError) as error:
        raise FusenError("{file} is not a file of Fusen labels.", file=path.name) from error
    _check(revised)
    with project.edit(phrase("Change labels")) as edit:
        old = read_scheme(edit.connection)
        _apply(edit, revised.keeping(old, in_use(project)))
        edit.describe(about=path.name)


def in_use(project: Project) -> set[tuple[str, str | None]]:
    """Each layer and label that an annotation has."""
    with project.reading() as connection:
        rows = connection.execute(select(*annotations.c["layer", "label"]).distinct())
        return {(layer, label) for layer, label in rows}


def uses(project: Project, layer: str, label: str | None = None) -> int:
    query = select(func.count()).where(annotations.c.layer == layer)
    with project.reading() as connection:
        return connection.scalar(query.where(annotations.c.label == label) if label else query) or 0


def _check(scheme: Scheme) -> None:
    groups = [[label.name for label in layer.labels] for layer in scheme.layers]
    for names in (*groups, [*UNLABELLED, *(layer.name for layer in scheme.layers)]):
        for name, count in Counter(names).items():
            if not name.strip():
                raise FusenError("A name cannot be empty.")
            if count > 1:
                raise FusenError("The name “{name}” is already in use.", name=name)
    for pattern in (p for layer in scheme.layers for each in layer.labels for p in each.patterns):
        compiled(pattern)


def _apply(edit: Edit, new: Scheme) -> None:
    old = read_scheme(edit.connection)
    names = renaming(old, new)
    layers = {name: heir for name, heir in names.layers.items() if heir != name}
    labels = {
        (layer, label): heir
        for (layer, label), heir in names.labels.items()
        if heir != label and names.layers[layer]
    }
    _rename_attributes(edit, old, new)
    # All are found before any is changed, since two may be swapping names.
    changes = [
        (table, edit.ids(table, table.c.layer == layer, table.c.label == label), "label", heir)
        for table in (annotations, rejections)
        for (layer, label), heir in labels.items()
    ] + [
        (table, edit.ids(table, table.c.layer == layer), "layer", heir)
        for table in (annotations, rejections, reviews)
        for layer, heir in layers.items()
    ]
    for table, ids, column, heir in changes:
        if heir:
            edit.update(table, ids, **{column: heir})
            continue
        if table is annotations:
            _cut_relations(edit, ids)
        edit.delete(table, ids)
    for (layer, _), heir in labels.items():
        if heir:
            columns = annotations.c
            _drop_repeats(edit, (columns.layer == names.layers[layer]) & (columns.label == heir))
    edit.set_scheme(old, new)


def _rename_attributes(edit: Edit, old: Scheme, new: Scheme) -> None:
    """An attribute was renamed if an unknown name stands where it stood."""
    heirs = {label.uid: label for layer in new.layers for label in layer.labels}
    for layer, label in ((each, own) for each in old.layers for own in each.labels):
        before, after = (
            [a.name for a in each.attributes] for each in (label, heirs.get(label.uid, label))
        )
        pairs = zip(before, after, strict=False)
        if renamed := {was: now for was, now in pairs if was not in after and now not in before}:
            where = (annotations.c.layer == layer.name) & (annotations.c.label == label.name)
            for _, mark in read_where(edit.connection, Status.ACCEPTED, where):
                if mark.id and renamed.keys() & (values := mark.attributes):
                    moved = {renamed.get(name, name): value for name, value in values.items()}
                    edit.update(
                        annotations, [mark.id], details=mark.details | {"attributes": moved}
                    )


def _cut_relations(edit: Edit, doomed: Sequence[int]) -> None:
    columns = annotations.c
    related = select(columns.document_id).where(columns.parts.is_not(None))
    gone: dict[int, list[Mark]] = defaultdict(list)
    where = among(columns.id, doomed) & columns.document_id.in_(related)
    for document_id, mark in read_where(edit.connection, Status.ACCEPTED, where):
        gone[document_id].append(mark)
    for document_id, marks in gone.items():
        ids = {mark.id for mark in marks}
        standing = [m for m in decided(edit, document_id) if m.status is Status.ACCEPTED]
        delete_marks(edit, loose_relations(marks, [m for m in standing if m.id not in ids]))


def _drop_repeats(edit: Edit, merged: ColumnElement[bool]) -> None:
    """Someone who gave a span both labels has now given it one twice."""
    same = annotations.c["document_id", "start", "end", "parts", "value", "author", "details"]
    firsts = select(func.min(annotations.c.id)).where(merged).group_by(*same)
    edit.delete(annotations, edit.ids(annotations, merged, annotations.c.id.not_in(firsts)))
