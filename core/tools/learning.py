"""Learning as people work: the jobs that retrain a layer's model, pre-mark texts and rank them.

Importing this loads no model library. A job yields None to say that it is still working.
"""

import time
import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from core.documents import ENTITIES, Document, Kind, Mark, Status, TrainedModel
from core.errors import FusenError, Progress, Report, message
from core.runtime import installed
from core.runtime.catalogue import EMBEDDER
from core.scheme import Layer
from core.store import queue
from core.store.marks import place
from core.store.project import Project
from core.store.touched import Place
from core.text.offsets import moved
from core.text.sentences import split_sentences
from core.tools.base import Passage
from core.tools.engine import Engine, is_learned
from core.tools.markers import (
    ENTITY_METHODS,
    LEARNED,
    Marker,
    head_marker,
    learned_marker,
    learned_model,
)
from core.tools.running import in_passages

if TYPE_CHECKING:
    from core.models.examples import Example
    from core.models.learned import Learner

Event = TypeVar("Event")

_PAUSE_EVERY = 0.05  # seconds, which a more urgent job may have to wait
_PAGE = 500  # texts read at once, unless they are long
_PAGE_CHARACTERS = 200_000
_MOST_READ = 20_000_000  # characters that one job reads
_PASSAGE = 1000  # characters marked between pauses
STRETCH = 2000  # characters that a reader may move on before more must be marked
_REDRAW = 1.2  # the curve is drawn again when the finished texts have grown by this much
POOL = 400  # texts ranked
_FIRST_RANKING = 50  # of them, so that a queue is ready before all are encoded
NEW_POOL_EVERY = 50  # texts worked on
_GLANCE = 300  # characters of a text whose sentences stand for it in the queue


@dataclass(frozen=True)
class Learned:
    curve: list[tuple[int, float]]  # texts learned from, and F1 on finished texts held back
    examples: int  # sentences on a span layer, texts on a document layer


def can_learn(layer: Layer) -> bool:
    """Labels of whole texts wait for a download. Spans are learned from spelling until then."""
    return layer.kind is Kind.SPAN or (
        layer.kind is Kind.DOCUMENT and installed.is_installed(EMBEDDER)
    )


def retrain(path: Path, layer_name: str, engine: Engine) -> Iterator[Learned | None]:
    """A head that someone trained by command is theirs, and only another command replaces it."""
    with Project(path) as project:
        config = project.model_config(layer_name)
    if not config or is_learned(config):
        yield from _paced(learn(path, layer_name, engine, only_if_changed=True))


def learn(
    path: Path, layer_name: str, engine: Engine, seed: int = 0, *, only_if_changed: bool = False
) -> Iterator[Learned | Progress]:
    """`retrain`, saying how far it is. The model is kept before a new curve is drawn."""
    from core.tools import teaching

    with Project(path) as project:
        layer, before = _layer(project, layer_name), project.model_config(layer_name)
    prepared, taught = None, ""
    if layer:
        examples = yield from _examples(path, layer)
        taught = teaching.taught(layer, examples)
        if only_if_changed and before.get("taught") == taught and _is_usable(engine, path, layer):
            yield Learned([(texts, score) for texts, score in before["curve"]], len(examples))
            return
        prepared = yield from teaching.prepare(engine, layer, examples)
    if not prepared:
        if is_learned(before):
            with Project(path) as project:
                project.drop_model(layer_name)
        return
    config, lessons = prepared
    trained = (yield from teaching.fit(config, lessons, seed)).save()
    finished = teaching.finished_texts(lessons)
    is_alike = all(before.get(key) == config[key] for key in ("labels", "edition"))
    drawn_at = before.get("curve_texts", 0) if is_alike else 0
    curve = before.get("curve", []) if drawn_at <= len(finished) and is_alike else []
    drawn_at = drawn_at if curve else 0
    if len(finished) >= max(_REDRAW * drawn_at, teaching.FEWEST_FOR_A_CURVE):
        _keep(path, layer_name, trained, curve=curve, curve_texts=drawn_at)
        curve, drawn_at = (yield from teaching.draw_curve(config, lessons)), len(finished)
    _keep(path, layer_name, trained, curve=curve, curve_texts=drawn_at, taught=taught)
    yield Learned([(texts, score) for texts, score in curve], len(lessons))


def relearn(path: Path, layer_name: str, engine: Engine) -> TrainedModel | None:
    """For a tool that has met a stale model. The new one is kept if the project can be written."""
    from core.tools import teaching

    def steps(layer: Layer) -> Generator[Progress, None, TrainedModel | None]:
        examples = yield from _examples(path, layer)
        yield Progress(message("Learning your marks again, for this version of Fusen."))
        if not (prepared := (yield from teaching.prepare(engine, layer, examples))):
            return None
        trained = (yield from teaching.fit(*prepared)).save()
        with suppress(FusenError):
            return _keep(path, layer_name, trained)
        return trained

    with Project(path) as project:
        layer = _layer(project, layer_name)
    return reported(steps(layer), engine.report) if layer else None


def reported(steps: Generator[Progress, None, Event], report: Report) -> Event:
    """Take all the steps at once."""
    while True:
        try:
            report(next(steps))
        except StopIteration as end:
            result: Event = end.value
            return result


def _examples(path: Path, layer: Layer) -> Generator[Progress, None, list["Example"]]:
    from core.tools import teaching

    with Project(path) as project:
        ids = queue.worked_on(project, layer.name, teaching.MOST_EXAMPLES[layer.kind])
    return (yield from teaching.gather(documents_of(path, ids), layer))


def _keep(path: Path, layer_name: str, trained: TrainedModel, **more: object) -> TrainedModel:
    # The stamp tells other processes that theirs is no longer the model.
    kept = replace(trained, config=trained.config | more | {"stamp": zlib.crc32(trained.weights)})
    with Project(path) as project:
        project.keep_model(layer_name, kept)
    return kept


def _is_usable(engine: Engine, path: Path, layer: Layer) -> bool:
    with Project(path) as project:
        return _model(engine, project, layer.name) is not None


def premark(
    path: Path,
    layer_name: str,
    places: Iterable[tuple[int, int]],
    engine: Engine,
    recent: Sequence[Place] = (),
) -> Iterator[int | None]:
    """Each place is a text's id and an offset; of a long text, what is near that is marked.

    What is decided at the `recent` places counts at once, without retraining. Suggestions from
    anywhere else, such as an imported file, stay, and go before the model's.
    """
    from core.models.examples import opening

    with Project(path) as project:
        if not (layer := _layer(project, layer_name)):
            return
        marker = _marker(engine, project, layer, recent)
    for document_id, offset in places:
        with Project(path) as project:
            if not (document := project.bare_document(document_id)):
                continue
        for passage in _passages(document, by_sentence=bool(marker) and layer.kind is Kind.SPAN):
            if passage.within.stop < offset or passage.within.start > offset + 3 * STRETCH:
                continue
            placed = [(sentence.start, sentence.text) for sentence in passage.sentences]
            if layer.kind is Kind.DOCUMENT and document.text.strip():
                placed = [(0, opening(document.text))]
            marks = list(_marks(marker, layer, placed)) if marker else []
            if not _store(path, layer, passage, marks):
                yield None
                break
            yield document_id


def _marker(
    engine: Engine, project: Project, layer: Layer, recent: Sequence[Place]
) -> Marker | None:
    from core.models.crf import SpanCRF
    from core.tools import instant

    model = _model(engine, project, layer.name)
    marker = learned_marker(engine, model) if model else _head(engine, project, layer)
    if layer.kind is Kind.SPAN and (examples := instant.recent_examples(project, layer, recent)):
        base = model if isinstance(model, SpanCRF) else marker
        return instant.corrected(engine, layer, base, examples)
    return marker


def _head(engine: Engine, project: Project, layer: Layer) -> Marker | None:
    """The project's own entity model or a shipped one, if it knows any of the layer's labels."""
    from core.tools.reading import shipped_names

    own = project.model_config(ENTITIES)
    known = (own if own and not is_learned(own) else shipped_names()[0]).get("labels", ())
    if layer.name != ENTITIES or layer.kind is not Kind.SPAN or not any(map(layer.label, known)):
        return None
    engine.project = project.path
    return head_marker(engine)


def _passages(document: Document, *, by_sentence: bool) -> Iterator[Passage]:
    from core.tools.instant import sentences_in

    sentences = sentences_in(document.text) if by_sentence else []
    return in_passages(Passage(document, "", sentences, range(len(document.text) + 1)), _PASSAGE)


def _marks(marker: Marker, layer: Layer, placed: Sequence[tuple[int, str]]) -> Iterator[Mark]:
    for (start, _), marks in zip(placed, marker.find([text for _, text in placed]), strict=True):
        for mark in marks:
            if layer.label(mark.label):
                yield replace(moved(mark, start), layer=layer.name, model=marker.name)


def _store(path: Path, layer: Layer, passage: Passage, found: Sequence[Mark]) -> bool:
    """False if the text has changed meanwhile."""
    document, within = passage.document, passage.within
    ours = {LEARNED, f"{path.stem}-{ENTITIES}"}
    for method in ENTITY_METHODS:
        ours |= {method.shipped_name, f"{path.stem}-{method.name}"}
    with Project(path) as project:
        assert document.id
        touching = (within.start, within.stop) if layer.kind is Kind.SPAN else None
        there = [mark for mark in project.marks(document.id, touching) if mark.layer == layer.name]
        foreign = [m for m in there if m.status is Status.SUGGESTED and m.model not in ours]
        accepted = [mark for mark in there if mark.status is Status.ACCEPTED]
        # One that a person's mark settles is stored all the same, and so is there after an undo.
        new = [
            mark
            for mark in found
            if not any(_clash(layer, mark, other) for other in foreign)
            if not any(_clash(layer, mark, a) and place(a) != place(mark) for a in accepted)
        ]
        # A rejection that has just been learned must not take that suggestion away from undo.
        rejected = {m.claim for m in there if m.status is Status.REJECTED} - {m.claim for m in new}
        waiting = (m for m in there if m.status is Status.SUGGESTED and m.span[0] in within)
        staying = [mark for mark in waiting if mark.model not in ours or mark.claim in rejected]
        try:
            project.suggest(layer.name, [(document, staying + new)], within)
        except FusenError:
            now = project.bare_document(document.id)
            if now and now.text == document.text:
                raise
            return False
    return True


def _clash(layer: Layer, mark: Mark, other: Mark) -> bool:
    if layer.kind is Kind.DOCUMENT:
        return layer.is_exclusive or mark.label == other.label
    return mark.span[0] < other.span[1] and other.span[0] < mark.span[1]


def rank(path: Path, layer_name: str, engine: Engine) -> Iterator[bool | None]:
    return _paced(_rank(path, layer_name, engine))


def _rank(path: Path, layer_name: str, engine: Engine) -> Iterator[bool | Progress]:
    from core.tools import teaching

    with Project(path) as project:
        layer, model = _layer(project, layer_name), _model(engine, project, layer_name)
        if not layer or not model:
            queue.rank(project, layer_name, {})
            return
        # A pool that stays a while has its states kept, and one that stays for ever runs dry.
        seed = len(queue.worked_on(project, layer_name, 100 * NEW_POOL_EVERY)) // NEW_POOL_EVERY
        ids = queue.sample_unfinished(project, layer_name, POOL, seed)
    examples = (yield from _examples(path, layer)) if layer.kind is Kind.SPAN else []
    second = yield from teaching.second_opinion(engine, model, examples)
    glances: dict[int, list[str]] = {}
    for part in filter(None, (ids[:_FIRST_RANKING], ids[_FIRST_RANKING:])):
        for document in documents_of(path, part):
            glances[document.id or 0] = glance(document.text, layer)
        usefulness = yield from teaching.usefulness(engine, model, list(glances.values()), second)
        with Project(path) as project:
            queue.rank(project, layer_name, dict(zip(glances, usefulness, strict=True)))
        yield True


def glance(text: str, layer: Layer) -> list[str]:
    from core.models.examples import opening

    if layer.kind is Kind.DOCUMENT:
        return [opening(text)] if text.strip() else []
    sentences = split_sentences(opening(text), "en")
    return [each.text for each in sentences if each.end <= _GLANCE or each is sentences[0]]


def _layer(project: Project, name: str) -> Layer | None:
    layer = project.scheme().layer(name)
    return layer if layer and layer.kind in (Kind.SPAN, Kind.DOCUMENT) else None


def _model(engine: Engine, project: Project, layer: str) -> "Learner | None":
    """None for one that cannot be used here, which the next retraining replaces."""
    from core.tools import teaching
    from core.tools.reading import Reader

    config = project.model_config(layer)
    if not is_learned(config) or teaching.is_stale(config):
        return None
    if all(map(installed.is_installed, Reader(config["reader"]).needs)):
        with suppress(FusenError):
            return learned_model(engine, project, layer)
    return None


def documents_of(path: Path, ids: Sequence[int]) -> Iterator[Document]:
    """A page at a time, with the project closed in between."""
    room = _MOST_READ
    while ids and room > 0:
        page, size = [], 0
        with Project(path) as project:
            for document in project.documents(ids[:_PAGE]):
                page.append(document)
                if (size := size + len(document.text)) > _PAGE_CHARACTERS:
                    break
        ids = ids[ids.index(page[-1].id) + 1 if size > _PAGE_CHARACTERS else _PAGE :]
        room -= size
        yield from page


def seldom(steps: Iterator[Event]) -> Iterator[Event]:
    """Progress comes by the hundred, and each yield is a message to the window."""
    last = time.monotonic()
    for step in steps:
        if not isinstance(step, Progress) or time.monotonic() - last > _PAUSE_EVERY:
            yield step
            last = time.monotonic()


def _paced(steps: Iterator[Event | Progress]) -> Iterator[Event | None]:
    return (None if isinstance(step, Progress) else step for step in seldom(steps))
