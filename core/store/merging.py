"""Merging the shares that come back.

A text's assignment remembers the annotator's work as it was last seen in the share. Only texts
whose work differs from that are taken, so merging again changes nothing, and does not undo what
was corrected in the project meanwhile.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sqlalchemy import select, text

from core.documents import Document, Status
from core.errors import FusenError, Progress, Report, ignore, message, phrase
from core.scheme import Renaming, renaming
from core.store.corpus import in_chunks, insert_documents
from core.store.database import among
from core.store.history import Edit
from core.store.labels import in_use
from core.store.marks import DECIDED, to_row
from core.store.project import Project
from core.store.schema import MARKS, assignments, reviews
from core.store.settings import Share, read_scheme, read_setting
from core.store.shares import fingerprint, work_of
from core.text.offsets import carried


@dataclass
class Merged:
    """What one share brought."""

    annotator: str
    texts: int = 0
    marks: int = 0
    added: int = 0  # texts that the annotator added to the share
    deleted: int = 0  # texts with new work that the project no longer has
    edited: list[int] = field(default_factory=list)  # texts whose wording differs in the share
    unplaced: int = 0  # marks on wording that the project does not have
    renamed: dict[str, str] = field(default_factory=dict)
    new_labels: list[str] = field(default_factory=list)


def merge(project: Project, paths: Sequence[Path], report: Report = ignore) -> list[Merged]:
    """All the files or none, as one undo step."""
    results = []
    with project.edit(phrase("Merge shares")) as edit:
        for path in paths:
            with Project(path) as returned:
                results.append(_merge(project, edit, returned, report))
        edit.describe(about=", ".join(each.annotator for each in results))
    return results


def _merge(project: Project, edit: Edit, returned: Project, report: Report) -> Merged:
    share = returned.share
    query = select(*assignments.c["share_id", "id", "document_id", "digest"])
    found = edit.connection.execute(query.filter_by(share=share.uid if share else ""))
    known = {row.share_id: row for row in found}
    if not share or not known:
        raise FusenError(
            "{file} is not a share of this project. To add its texts, import it.",
            file=returned.path.name,
        )
    _refuse_if_older(edit, returned, share)
    merged, last = Merged(share.annotator), returned.last_id()
    names: Renaming | None = None
    for chunk in in_chunks(returned.documents()):
        report(Progress(message("Merging {file}", file=returned.path.name), chunk[0].id or 0, last))
        works = {each.id: work_of(each.signed(share.annotator), share.annotator) for each in chunk}
        digests = {key: fingerprint(work) for key, work in works.items()}
        if fresh := [key for key in works if key not in known]:
            bare = (replace(works[key], marks=(), reviews=()) for key in fresh)
            added = zip(fresh, insert_documents(edit, bare), strict=True)
            rows = edit.insert(
                assignments, [(i, share.annotator, share.uid, k, "") for k, i in added]
            )
            found = edit.connection.execute(query.where(among(assignments.c.id, rows)))
            known |= {row.share_id: row for row in found}
            merged.added += len(fresh)
        changed = {
            known[key].document_id: key for key in works if known[key].digest != digests[key]
        }
        if not changed:
            continue
        names = names or _adopt_labels(edit, returned, merged)
        ours = {row[0]: row[1] for page in project.pages(changed) for row in page}
        merged.deleted += len(changed) - len(ours)
        _replace_work(edit, {i: (ours[i], works[changed[i]]) for i in ours}, names, merged)
        keys = [changed[document_id] for document_id in ours]
        edit.delete(assignments, [known[key].id for key in keys])
        edit.insert(
            assignments,
            [
                (known[key].document_id, share.annotator, share.uid, key, digests[key])
                for key in keys
            ],
        )
    return merged


def _refuse_if_older(edit: Edit, returned: Project, share: Share) -> None:
    with returned.reading() as connection:
        steps = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'edits'"))
    name = f"merged {share.uid}"
    before = read_setting(edit.connection, name, int) or 0
    if steps < before:
        raise FusenError(
            "{file} is older than a copy of the same share that was merged already.",
            file=returned.path.name,
        )
    if steps > before:
        edit.set(name, steps)


def _adopt_labels(edit: Edit, returned: Project, merged: Merged) -> Renaming:
    used = in_use(returned)
    old, theirs = read_scheme(edit.connection), returned.scheme()
    new = old.keeping(theirs, used)
    edit.set_scheme(old, new)
    before = {label.uid for layer in old.layers for label in layer.labels}
    merged.new_labels = [
        e.name for layer in new.layers for e in layer.labels if e.uid not in before
    ]
    names = renaming(theirs, new)
    merged.renamed = {
        label: heir
        for (layer, label), heir in names.labels.items()
        if label and heir and heir != label and (layer, label) in used
    }
    return names


def _replace_work(
    edit: Edit, texts: dict[int, tuple[str, Document]], names: Renaming, merged: Merged
) -> None:
    """`texts` holds, by id, the project's wording and the annotator's work."""
    for table in (*(MARKS[status] for status in DECIDED), reviews):
        own = (among(table.c.document_id, texts), table.c.author == merged.annotator)
        edit.delete(table, edit.ids(table, *own))
    marks, said = [], []
    for document_id, (wording, work) in texts.items():
        placed = carried(work.marks, work.text, wording)
        if wording != work.text:
            merged.edited.append(document_id)
            merged.unplaced += len(work.marks) - len(placed)
        # Two of the share's labels may be one by now.
        once = {}
        for mark in placed:
            label = names.labels.get((mark.layer, mark.label)) or mark.label
            renamed = replace(mark, layer=names.layers.get(mark.layer) or mark.layer, label=label)
            once[renamed.claim, renamed.status, repr(renamed.details)] = renamed
        marks += [(mark, document_id) for mark in once.values()]
        said += [
            (document_id, names.layers.get(layer) or layer, *rest)
            for layer, *rest in work.reviewed()
        ]
    for status in DECIDED:
        rows = edit.insert(
            MARKS[status], [to_row(*each) for each in marks if each[0].status is status]
        )
        merged.marks += len(rows) * (status is Status.ACCEPTED)
    edit.insert(reviews, said)
    merged.texts += len(texts)
