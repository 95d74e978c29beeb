"""Likely mistakes in people's annotations: finding them, and fixing or dismissing one.

Importing this loads no model library.
"""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from core.documents import GOLD, Document, Kind, Mark, Span, Status, covering
from core.errors import FusenError, Message, Progress, message, phrase
from core.files import digest
from core.metrics.mistakes import Verdict
from core.scheme import Layer
from core.store import edits, queue
from core.store.decisions import Decisions, Protected, seen
from core.store.project import Project, Seat
from core.store.settings import read_setting
from core.text.offsets import moved
from core.tools.engine import Engine
from core.tools.learning import documents_of, seldom
from core.tools.markers import chosen_layer

if TYPE_CHECKING:
    from core.models.examples import Example

FEWEST_MARKS = 30
MOST_SENTENCES = 20_000
_FEWEST_SENTENCES = 10  # different ones
_MOST_CHARACTERS = 2_000_000
_MOST_DISPUTED = 1 / 3  # of the marks, in a list that can be trusted


@dataclass(frozen=True)
class Mistake:
    document_id: int
    marked: tuple[Mark, ...]  # as the text has it
    proposed: tuple[Mark, ...]  # as it probably should be
    strength: float
    sentence: str
    at: int  # where the sentence starts

    @property
    def span(self) -> Span:
        return covering(mark.span for mark in self.marked + self.proposed)

    @property
    def kind(self) -> Verdict:
        if not (self.marked and self.proposed):
            return Verdict.EXTRA if self.marked else Verdict.MISSED
        is_in_place = [m.span for m in self.marked] == [m.span for m in self.proposed]
        return Verdict.WRONG_LABEL if is_in_place else Verdict.WRONG_EDGES

    def words(self, span: Span) -> str:
        return self.sentence[span[0] - self.at : span[1] - self.at]

    @property
    def context(self) -> tuple[str, str]:
        """The rest of its sentence, before and after."""
        start, end = self.span
        return self.sentence[: start - self.at], self.sentence[end - self.at :]


@dataclass(frozen=True)
class Checked:
    mistakes: list[Mistake]  # the likeliest first, dismissed ones too: see `standing`
    sentences: int
    is_cut: bool  # only the newest work was checked
    marks: int

    @property
    def doubt(self) -> Message | None:
        """People are seldom wrong so often, so then it is the models that are."""
        if len(self.mistakes) <= _MOST_DISPUTED * self.marks:
            return None
        return message(
            "The models dispute so many marks that they have probably learned too little yet. "
            "Expect most of these to be false alarms."
        )


def check(seat: Seat, layer_name: str | None, engine: Engine) -> Iterator[Checked | Progress]:
    """Of the work that this annotator may see. With no name, the first layer of spans."""
    from core.models.disputes import cross_validate
    from core.tools import teaching

    with seat.open() as project:
        if not project.has_suggestions:
            raise FusenError("Suggestions are switched off in this share.")
        if not (layer_name or any(each.kind is Kind.SPAN for each in project.scheme().layers)):
            raise FusenError("This check is for layers that mark words and phrases.")
        layer = chosen_layer(project.scheme(), Kind.SPAN, layer_name)
        ids = queue.worked_on(project, layer.name, MOST_SENTENCES + 1)
        placed, is_cut = yield from _gather(project, layer, ids)
    examples = [example for _, example in placed]
    marks = sum(bool(mark.label) for example in examples for mark in example.accepted)
    if marks < FEWEST_MARKS or len({example.text for example in examples}) < _FEWEST_SENTENCES:
        raise FusenError(
            "There are too few marks to check yet: it takes {marks} on this layer, in "
            "{sentences} different sentences.",
            marks=FEWEST_MARKS,
            sentences=_FEWEST_SENTENCES,
        )
    # What the layer's own model learns from has been encoded already. More would take hours.
    prepared = yield from teaching.prepare(
        engine, layer, examples, may_encode=teaching.can_hold(layer, examples)
    )
    assert prepared
    steps = teaching.on_one_thread(cross_validate(*prepared), _checking)
    mistakes = []
    for strength, number, *sides in (yield from steps):
        document_id, example = placed[number]
        marked, proposed = (tuple(moved(mark, example.start) for mark in own) for own in sides)
        mistakes.append(
            Mistake(document_id, marked, proposed, strength, example.text, example.start)
        )
    yield Checked(mistakes, len(examples), is_cut, marks)


def job(seat: Seat, layer_name: str, engine: Engine) -> Iterator[Checked | Progress]:
    """`check`, for the window's worker."""
    return seldom(check(seat, layer_name, engine))


def _checking(share: float) -> Progress:
    return Progress(message("Checking the marks"), round(1000 * share), 1000)


def _gather(
    project: Project, layer: Layer, ids: list[int]
) -> Generator[Progress, None, tuple[list[tuple[int, "Example"]], bool]]:
    from core.models.examples import examples_in

    placed: list[tuple[int, Example]] = []
    room = _MOST_CHARACTERS
    for done, document in enumerate(documents_of(project.path, ids)):
        for example in examples_in(_as_seen(project, document), layer):
            if len(placed) == MOST_SENTENCES or (room := room - len(example.text)) < 0:
                return placed, True
            placed.append((document.id or 0, example))
        yield Progress(message("Reading the texts"), done, len(ids))
    return placed, False


def _as_seen(project: Project, document: Document) -> Document:
    if project.sees_everyone:
        return document
    reviews = tuple(each for each in document.reviewed() if each.author == project.annotator)
    return replace(document, marks=tuple(seen(project, document, document.marks)), reviews=reviews)


def standing(project: Project, mistakes: Iterable[Mistake]) -> Iterator[Mistake]:
    """Those that have not been dismissed, and whose words and marks are still as they were."""
    bare, scheme = cache(project.bare_document), project.scheme()
    for mistake in mistakes:
        document, (start, end) = bare(mistake.document_id), mistake.span
        layer = scheme.layer((mistake.marked + mistake.proposed)[0].layer)
        if not (document and layer and document.text.startswith(mistake.sentence, mistake.at)):
            continue
        there = replace(document, marks=tuple(project.marks(mistake.document_id, (start, end))))
        marks = (m for m in _as_seen(project, there).agreed() if m.layer == layer.name)
        now = {m.claim for m in marks if m.span[0] < end and start < m.span[1]}
        is_known = all(layer.label(mark.label) for mark in mistake.proposed)
        if is_known and now == {mark.claim for mark in mistake.marked}:
            with project.reading() as connection:
                is_dismissed = read_setting(connection, _dismissal(layer, mistake), bool)
            if not is_dismissed:
                yield mistake


def fix(project: Project, mistake: Mistake) -> None:
    """One undo step. As anywhere else, another annotator's marks are never changed."""
    document, marked, proposed = _document(project, mistake), mistake.marked, mistake.proposed
    if not marked:
        finishers = document.finishers(proposed[0].layer)
        if project.sees_everyone and len(finishers) > 1 and GOLD not in finishers:
            # One more mark would be outvoted, and so fix nothing.
            raise Protected("Several annotators have finished this text. Adjudicate it first.")
        edits.add_mark(project, document, proposed[0])
    elif not proposed:
        edits.reject(project, document, marked[0])
    elif len(marked) == len(proposed) == 1:
        (new,) = proposed
        edits.correct(project, document, marked[0], start=new.start, end=new.end, label=new.label)
    else:
        with project.edit(phrase("Correct mark"), document) as edit:
            decisions = Decisions(project, edit, document)
            decisions.remove(marked)
            decisions.record(proposed, Status.ACCEPTED)
            edit.describe(about=mistake.words(mistake.span))


def dismiss(project: Project, mistake: Mistake) -> None:
    """It is not listed again while its sentence and marks stay as they are. One undo step."""
    document = _document(project, mistake)
    layer = chosen_layer(project.scheme(), Kind.SPAN, (mistake.marked + mistake.proposed)[0].layer)
    with project.edit(phrase("Dismiss a likely mistake"), document) as edit:
        edit.set(_dismissal(layer, mistake), True)
        edit.describe(about=mistake.words(mistake.span))


def _document(project: Project, mistake: Mistake) -> Document:
    document = project.bare_document(mistake.document_id)
    if not document or not any(standing(project, [mistake])):
        raise FusenError("This place has been changed since the check, so nothing was saved.")
    return document


def _dismissal(layer: Layer, mistake: Mistake) -> str:
    """A setting's name. It is about what people marked, whatever a later check would propose."""
    uids = {label.name: label.uid for label in layer.labels}
    marked = [(moved(m, -mistake.at).span, uids.get(m.label or "")) for m in mistake.marked]
    about = marked or mistake.span[0] - mistake.at
    return f"dismissed {digest(layer.uid, mistake.document_id, mistake.sentence, about)}"
