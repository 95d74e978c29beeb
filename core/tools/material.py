"""The material for training and comparing: gathering it in bounded memory, holding some back."""

import heapq
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.documents import Document, Review, Status
from core.errors import FusenError, Progress, Report, ignore, message
from core.files import is_project
from core.tools.excerpts import Excerpt, fingerprint, fingerprints_of
from core.tools.syllabus import Syllabus

MOST_CHARACTERS = 3_000_000  # of more than this, a sample is taken
FEWEST_ANSWERS = 5
_ONE_IN = 10  # is held back
_MOST_WORKED_ON = 200_000  # texts of a project
_TEXTS_BETWEEN_REPORTS = 500


@dataclass(frozen=True)
class Amount:
    texts: int = 0
    characters: int = 0
    answers: int = 0
    unfinished: int = 0  # of the texts
    is_sample: bool = False
    unreadable: int = 0  # files or records


@dataclass(frozen=True)
class Material:
    syllabus: Syllabus
    excerpts: Sequence[Excerpt]
    is_sample: bool = False
    unreadable: int = 0

    @property
    def amount(self) -> Amount:
        return Amount(
            len({each.number for each in self.excerpts}),
            sum(len(each.text) for each in self.excerpts),
            self.answers(),
            len({each.number for each in self.excerpts if each.is_partial}),
            self.is_sample,
            self.unreadable,
        )

    @property
    def documents(self) -> list[Document]:
        return [each.document for each in self.excerpts]

    def answers(self) -> int:
        return sum(self.syllabus.count(each.document) for each in self.excerpts)

    def only(self, excerpts: Iterable[Excerpt]) -> "Material":
        return replace(self, excerpts=list(excerpts))

    def without(self, seen: set[int]) -> "Material":
        return self.only(rest for each in self.excerpts for rest in each.without(seen))

    def check(self) -> None:
        """Refuse what is too little to train on."""
        if not (answers := self.answers()):
            raise FusenError(self.syllabus.lacking)
        if answers < FEWEST_ANSWERS:
            raise FusenError(
                "That is too little to learn from. Examples found: {count}; needed: at least "
                "{least}, and hundreds are better.",
                count=answers,
                least=FEWEST_ANSWERS,
            )
        if all(each.is_partial for each in self.excerpts):
            raise FusenError(
                "No text is finished, so a model cannot learn what to leave unmarked. "
                "Finish some in Annotate first."
            )

    def hold_back(self, one_in: int = _ONE_IN) -> tuple["Material", "Material"]:
        """The part to learn from and the part to be scored on, which share no sentence.

        Texts stay whole unless they are too long for that. The choice follows from their
        fingerprints, so that much the same ones are held back as a project grows.
        """
        share = sum(len(each.text) for each in self.excerpts) // one_in
        for longest in (share, 0):
            pieces = [piece for each in self.excerpts for piece in each.pieces(longest)]
            chosen = self._to_hold_back(pieces, one_in)
            taught = self.only(each for each in pieces if fingerprint(each.text) not in chosen)
            held = self.only(each for each in pieces if fingerprint(each.text) in chosen)
            held = held.without(fingerprints_of(taught.excerpts))
            if taught.answers() and held.answers():
                break
        return taught, held if held.excerpts else taught

    def _to_hold_back(self, pieces: Sequence[Excerpt], one_in: int) -> set[int]:
        distinct = {fingerprint(each.text): each for each in pieces}
        counts = {key: self.syllabus.count(each.document) for key, each in distinct.items()}
        order = sorted(distinct, key=lambda key: (distinct[key].is_partial, key))
        finished = [key for key in order if not distinct[key].is_partial] or order
        room = sum(len(distinct[key].text) for key in finished) / one_in
        # One is kept for learning, whatever happens to the rest.
        kept = max(finished, key=lambda key: (bool(counts[key]), key), default=None)
        chosen, answers = set(), 0
        for key in order:
            if key != kept and (room > 0 or (counts[key] and not answers)):
                chosen.add(key)
                room, answers = room - len(distinct[key].text), answers + counts[key]
        return chosen


def gather(
    syllabus: Syllabus,
    documents: Iterable[Document],
    most: int | None = None,
    report: Report = ignore,
    *,
    with_copies: bool = False,
) -> Material:
    """All that teaches, in order; or if that is over `most` characters, a sample of it.

    A file's texts that have no marks are taken to have none to make, unless the file shows signs
    of work in progress.
    """
    heap: list[tuple[int, int, bool, Excerpt]] = []  # the highest fingerprint goes first
    known: dict[str, bool] = {}  # whether each text in the heap is partial
    size = count = 0
    is_sample = is_in_progress = False
    for place, document in enumerate(documents, 1):
        is_in_progress = is_in_progress or _is_in_progress(document)
        is_assumed = document.reviews is None and not document.finishers(syllabus.layer)
        if is_assumed := is_assumed and syllabus.needs_marks:
            document = replace(document, reviews=(*document.reviewed(), Review(syllabus.layer)))
        is_assumed = is_assumed and not document.annotations(syllabus.layer)
        for whole in syllabus.excerpts(Excerpt(document, document.id or place)):
            for each in _in_portions(whole, most):
                key = _identity(each)
                is_copy = key in known and (each.is_partial or not known[key])
                if each.text.strip() and (with_copies or not is_copy):
                    known[key], count = each.is_partial, count + 1
                    heapq.heappush(heap, (-fingerprint(each.text), count, is_assumed, each))
                    size += len(each.text)
                while most and size > most and len(heap) > 1:
                    dropped, is_sample = heapq.heappop(heap)[-1], True
                    size -= len(dropped.text)
                    known.pop(_identity(dropped), None)
        if not place % _TEXTS_BETWEEN_REPORTS:
            report(Progress(message("Reading the texts"), 0, 1))
    kept = (
        each
        for _, _, is_assumed, each in sorted(heap, key=lambda entry: entry[1])
        if not (is_assumed and is_in_progress)
        if with_copies or each.is_partial == known.get(_identity(each), each.is_partial)
    )
    return Material(syllabus, list(kept), is_sample)


def _in_portions(excerpt: Excerpt, most: int | None) -> Iterable[Excerpt]:
    return excerpt.pieces(most // _ONE_IN) if most else [excerpt]


def _identity(excerpt: Excerpt) -> str:
    """Two translations of one sentence are no copies."""
    if excerpt.is_divisible:
        return excerpt.text
    return "\0".join([excerpt.text, *(mark.value or "" for mark in excerpt.document.marks)])


def _is_in_progress(document: Document) -> bool:
    return document.reviews is not None or any(
        mark.author or mark.status is not Status.ACCEPTED for mark in document.marks
    )


def read(syllabus: Syllabus, paths: Sequence[Path], report: Report = ignore) -> Material:
    """From projects, files and folders. What cannot be read in a folder is counted and left out."""
    from core.formats import Options, read_file

    problems: list[FusenError] = []

    def documents() -> Iterator[Document]:
        for path in paths:
            if is_project(path):
                yield from _in_project(path, syllabus)
            else:
                yield from read_file(path, Options(skip=problems.append))

    material = gather(syllabus, documents(), MOST_CHARACTERS, report)
    if problems and not material.excerpts:
        raise problems[0]
    return replace(material, unreadable=len(problems))


def _in_project(path: Path, syllabus: Syllabus) -> Iterator[Document]:
    """In an order as good as random, so that a large project need not be read to its end."""
    from core.store import queue
    from core.store.project import Project

    with Project(path) as project:
        if syllabus.needs_marks:
            ids = sorted(queue.worked_on(project, syllabus.layer, _MOST_WORKED_ON))
        else:
            ids = list(range(1, project.last_id() + 1))
        random.Random(0).shuffle(ids)
        room = 2 * MOST_CHARACTERS
        for document in project.documents(ids):
            yield document
            is_whole = not syllabus.needs_marks or document.finishers(syllabus.layer)
            if is_whole and (room := room - len(document.text)) < 0:
                break
