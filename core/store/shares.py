"""Splitting a project into shares: projects of their own, each with one annotator's part."""

import random
import re
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import select

from core.documents import GOLD, READINGS, Document, Mark, Stage, Status
from core.errors import FusenError, Progress, Report, ignore, message, phrase
from core.files import PROJECT_SUFFIX, digest, replacing
from core.store.corpus import insert_documents
from core.store.decisions import is_worked_by_others
from core.store.history import Edit
from core.store.project import Project
from core.store.schema import assignments, documents, reviews
from core.store.settings import SCHEME, SHARE, Share


@dataclass(frozen=True)
class Split:
    annotators: Sequence[str]
    overlap: float = 0.2  # the part of the texts that several people get
    readers: int = 2  # how many people get each of those
    has_suggestions: bool = True
    gold: int = 20  # the most texts of the gold set that everyone gets, to be scored on
    is_again: bool = False  # also deal the texts that are in a share already
    seed: int = 0


def deal(ids: Sequence[int], plan: Split) -> dict[str, list[int]]:
    """Even loads, with the shared texts spread over every pair of annotators."""
    chance = random.Random(plan.seed)
    shuffled = chance.sample(ids, len(ids))
    shared = round(plan.overlap * len(ids))
    hands: dict[str, list[int]] = {name: [] for name in plan.annotators}
    for number, document_id in enumerate(shuffled):
        idlest = sorted(hands, key=lambda name: (len(hands[name]), chance.random()))
        for name in idlest[: plan.readers if number < shared else 1]:
            hands[name].append(document_id)
    return hands


def to_deal(project: Project, *, is_again: bool) -> tuple[Sequence[int], Sequence[int]]:
    """The texts that wait to be annotated, and those of the gold set."""
    is_gold = (reviews.c.author == GOLD) & (reviews.c.stage == Stage.FINISHED)
    in_gold = documents.c.id.in_(select(reviews.c.document_id).where(is_gold))
    is_new = documents.c.id.not_in(select(assignments.c.document_id))
    query = select(documents.c.id) if is_again else select(documents.c.id).where(is_new)
    with project.reading() as connection:
        return connection.scalars(query.where(~in_gold)).all(), connection.scalars(
            query.where(in_gold)
        ).all()


def split(project: Project, folder: Path, plan: Split, report: Report = ignore) -> dict[Path, int]:
    """Write a share for each annotator. Returns how many texts each file holds."""
    paths = _paths(project, folder, plan.annotators)
    with ExitStack() as drafts, project.edit(phrase("Split into shares")) as edit:
        ids, settled = to_deal(project, is_again=plan.is_again)
        gold = random.Random(plan.seed).sample(settled, min(plan.gold, len(settled)))
        if not ids and not gold:
            raise FusenError("Every text is in a share already, or adjudicated.")
        hands = deal(ids, plan)
        sizes = {}
        for name, path in paths.items():
            own = sorted([*hands[name], *gold])
            share = Share(secrets.token_hex(8), name, plan.has_suggestions)
            _write_share(project, edit, drafts.enter_context(replacing(path)), share, own, report)
            sizes[path] = len(own)
        edit.describe(about=", ".join(paths))
    return sizes


def work_of(document: Document, annotator: str) -> Document:
    """The document with one person's decisions and reviews, and nobody else's."""
    marks = (
        m for m in document.marks if m.author == annotator and m.status is not Status.SUGGESTED
    )
    said = (review for review in document.reviewed() if review.author == annotator)
    return replace(document, marks=tuple(marks), reviews=tuple(said))


def fingerprint(work: Document) -> str:
    marks = sorted(repr(replace(mark, id=None)) for mark in work.marks)
    return digest(work.text, marks, sorted(work.reviewed()))


def _write_share(
    project: Project, edit: Edit, path: Path, share: Share, ids: list[int], report: Report
) -> None:
    def for_everyone(document: Document) -> Iterator[Mark]:
        is_telling = is_worked_by_others(document, document.marks, share.annotator)
        for mark in document.marks:
            is_allowed = (
                mark.status is Status.SUGGESTED and share.has_suggestions and not is_telling
            )
            if is_allowed or (mark.layer == READINGS and not mark.author):
                yield mark

    def handed_out() -> Iterator[Document]:
        rows = []
        for number, bare in enumerate(project.documents(ids), 1):
            if number % 500 == 1:
                writing = message("Writing the share of {name}", name=share.annotator)
                report(Progress(writing, number, len(ids)))
            work = work_of(bare, share.annotator)
            rows.append((bare.id, share.annotator, share.uid, number, fingerprint(work)))
            yield replace(work, marks=(*work.marks, *for_everyone(bare)))
        edit.insert(assignments, rows)

    with Project(path, create=True) as new:
        with new.edit(phrase("Add text")) as filling:
            filling.set(SCHEME, project.scheme())
            filling.set(SHARE, share)
            insert_documents(filling, handed_out())
        new.forget_history(keep=0)


def _paths(project: Project, folder: Path, names: Sequence[str]) -> dict[str, Path]:
    if not names or not all(name.strip() for name in names):
        raise FusenError("Name at least one annotator.")
    if GOLD in names:
        raise FusenError("The name “{name}” is kept for the agreed marks.", name=GOLD)
    stems = [re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", f"{project.path.stem}-{n}") for n in names]
    if repeated := [stem for stem, n in Counter(map(str.casefold, stems)).items() if n > 1]:
        raise FusenError("The name “{name}” is already in use.", name=repeated[0])
    paths = [folder / f"{stem}{PROJECT_SUFFIX}" for stem in stems]
    if not folder.is_dir():
        raise FusenError("There is no folder at {folder}.", folder=folder)
    if taken := [path for path in paths if path.exists()]:
        raise FusenError("{file} exists already. Choose another folder.", file=taken[0].name)
    return dict(zip(names, paths, strict=True))
