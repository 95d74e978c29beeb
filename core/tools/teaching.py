"""From people's work on a layer to a model and its learning curve, a short step at a time."""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from core.documents import Document, Kind, Mark, TrainedModel
from core.errors import FusenError, Progress, message
from core.files import digest
from core.metrics.spans import match
from core.models.confident import SecondOpinion
from core.models.crf import SpanCRF
from core.models.examples import Example, examples_in
from core.models.lattice import outermost
from core.models.learned import Learner, Lesson
from core.models.readings import Reading
from core.models.ridge import TextRidge
from core.runtime import installed
from core.runtime.catalogue import ENCODER
from core.scheme import Layer
from core.tools.engine import Engine, NeedsDownload
from core.tools.reading import Reader, edition, read, read_in_steps, shipped_names

MOST_EXAMPLES = {Kind.SPAN: 4000, Kind.DOCUMENT: 2000}
_MOST_CHARACTERS = {Kind.SPAN: 600_000, Kind.DOCUMENT: 4_000_000}
_PROBED, _MOST_FOR_AN_OPINION, _A_STEP = 20, 1000, 50  # sentences
NAMED_SHARE = 0.5  # of their marks must be names for a layer to build on the shipped head
FEWEST_FOR_A_CURVE = 10  # finished texts
_ONE_IN = 5  # of them is held back
_POINTS = 5
_FIRST_POINT = 4  # texts, at least

Step = TypeVar("Step")
Result = TypeVar("Result")
Curve = list[tuple[int, float]]


def gather(documents: Iterable[Document], layer: Layer) -> Generator[Progress, None, list[Example]]:
    """The examples in the first of these documents, up to what can be learned in seconds."""
    examples: list[Example] = []
    room, most = _MOST_CHARACTERS[layer.kind], MOST_EXAMPLES[layer.kind]
    for document in documents:
        # One very long text leaves room for others.
        for example in islice(examples_in(document, layer), most * 3 // 4):
            examples.append(example)
            if (room := room - len(example.text)) <= 0 or len(examples) == most:
                return examples
        yield Progress(message("Reading the texts"), 0, 1)
    return examples


def can_hold(layer: Layer, examples: Sequence[Example]) -> bool:
    """Whether `gather` would take all of these."""
    size = sum(len(example.text) for example in examples)
    return len(examples) <= MOST_EXAMPLES[layer.kind] and size <= _MOST_CHARACTERS[layer.kind]


def prepare(
    engine: Engine, layer: Layer, examples: Sequence[Example], *, may_encode: bool = True
) -> Generator[Progress, None, tuple[dict[str, Any], list[Lesson]] | None]:
    """A new model's config and its lessons, or None if there is nothing to learn."""
    used = {mark.label for example in examples for mark in example.accepted}
    names = shipped_names()[0]["labels"] if layer.kind is Kind.SPAN else []
    labels = [each.name for each in layer.labels if each.name in used or each.name in names]
    if not labels or not examples:
        return None
    config: dict[str, Any] = {"layer": layer.name, "labels": sorted(labels)}
    if layer.kind is Kind.DOCUMENT:
        reader, config["exclusive"] = Reader.GIST, layer.is_exclusive
    elif not (may_encode and _has_encoder(engine)):
        reader = Reader.LETTERS if set(labels) & set(names) else Reader.SPELLING
        config["names"] = names if reader is Reader.LETTERS else []
    elif set(labels) & set(names) or (yield from _are_names(engine, examples)):
        reader, config["names"] = Reader.NAMES, names
    else:
        reader = Reader.WORDS
    readings = yield from read_in_steps(engine, reader, [example.text for example in examples])
    config |= {"reader": reader.value, "edition": edition(reader), "examples": len(examples)}
    return config, list(zip(examples, readings, strict=True))


def _has_encoder(engine: Engine) -> bool:
    try:
        return installed.is_installed(ENCODER) or bool(engine.obtain([ENCODER]))
    except NeedsDownload:
        return False
    except FusenError as error:
        said = message("{cause} Only spelling is learned from instead.", cause=error.message)
        engine.report(Progress(said))
        return False


def taught(layer: Layer, examples: Sequence[Example]) -> str:
    """A digest of all that a model would be made from."""
    marks = (
        (
            e.text,
            e.is_finished,
            [[(m.span, m.label) for m in own] for own in (e.accepted, e.rejected)],
        )
        for e in examples
    )
    labels = sorted(each.name for each in layer.labels)
    has_encoder = installed.is_installed(ENCODER)
    return digest(layer.name, labels, layer.is_exclusive, has_encoder, sorted(map(repr, marks)))


def _are_names(engine: Engine, examples: Sequence[Example]) -> Generator[Progress, None, bool]:
    """Whether the shipped head sees a name in most marks, whatever people call their labels."""
    # The same few as the project grows, so that the answer seldom changes and little is encoded.
    probed = sorted((each for each in examples if each.accepted), key=lambda each: each.source)
    probed = probed[:_PROBED]
    readings = yield from read_in_steps(engine, Reader.NAMES, [each.text for each in probed])
    votes = []
    for example, reading in zip(probed, readings, strict=True):
        is_named = reading["names"].argmax(1) > 0
        votes += [
            is_named[units].all() for _, units in outermost(example.accepted, reading["spans"])
        ]
    return bool(sum(votes) > NAMED_SHARE * len(votes))


def fit(
    config: dict[str, Any], lessons: Sequence[Lesson], seed: int = 0
) -> Generator[Progress, None, Learner]:
    model = _kind(config)(config)
    yield from on_one_thread(model.fit(lessons, seed), _learning)
    return model


def on_one_thread(
    steps: Generator[Step, None, Result], say: Callable[[Step], Progress]
) -> Generator[Progress, None, Result]:
    """The matrices are small, and threads that wait for a busy core triple the time."""
    while True:
        with _thread_pools().limit(limits=1, user_api="blas"):
            try:
                step = next(steps)
            except StopIteration as end:
                result: Result = end.value
                return result
        yield say(step)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def finished_texts(lessons: Sequence[Lesson]) -> list[int]:
    """In an order that is as good as random, and that a new text hardly disturbs."""
    return sorted({example.source for example, _ in lessons if example.is_finished})


def draw_curve(
    config: dict[str, Any], lessons: Sequence[Lesson]
) -> Generator[Progress, None, Curve]:
    """Models of their own, from ever fewer finished texts, scored on texts that none has seen."""
    texts = finished_texts(lessons)
    held_back, texts = set(texts[: len(texts) // _ONE_IN]), texts[len(texts) // _ONE_IN :]

    def among(sources: set[int]) -> list[Lesson]:
        return [each for each in lessons if each[0].is_finished and each[0].source in sources]

    exam = among(held_back)
    gold = _claims(example.accepted for example, _ in exam)
    if len(texts) + len(held_back) < FEWEST_FOR_A_CURVE or not gold:
        return []
    curve: Curve = []
    for size in (len(texts) >> halvings for halvings in reversed(range(_POINTS))):
        if size >= _FIRST_POINT:
            model = yield from fit(config, among(set(texts[:size])))
            found = _claims(model.find([reading for _, reading in exam]))
            curve.append((size, round(match(gold, found).f1, 4)))
    return curve


def _claims(marks: Iterable[Iterable[Mark]]) -> list[object]:
    return [(number, m.claim) for number, own in enumerate(marks) for m in own if m.label]


def second_opinion(
    engine: Engine, model: Learner, examples: Sequence[Example]
) -> Generator[Progress, None, SecondOpinion | None]:
    """For a layer of spans, from its newest examples."""
    if not (examples := examples[:_MOST_FOR_AN_OPINION]) or not isinstance(model, SpanCRF):
        return None
    reader, texts = Reader(model.config["reader"]), [example.text for example in examples]
    readings = yield from read_in_steps(engine, reader, texts)
    second = SecondOpinion(list(zip(examples, readings, strict=True)), model.labels)
    yield from on_one_thread(second.fit(), _learning)
    return second


def usefulness(
    engine: Engine,
    model: Learner,
    texts: Sequence[Sequence[str]],
    second: SecondOpinion | None = None,
) -> Generator[Progress, None, list[float]]:
    """How much each text would teach, from some of its sentences. A copy teaches nothing more.

    Two models' doubts have no common scale, so it is a text's places in their orders that add up.
    """
    parts = list(dict.fromkeys(part for text in texts for part in text))
    readings = yield from read_in_steps(engine, Reader(model.config["reader"]), parts)
    opinions: list[list[float]] = [[], []] if second else [[]]
    for at in range(0, len(readings), _A_STEP):
        opinions[0] += model.doubts(readings[at : at + _A_STEP])
        if second:
            opinions[1] += map(second.doubt, readings[at : at + _A_STEP])
        yield _learning(None)
    places = np.zeros(len(texts))
    for opinion in opinions:
        doubts = dict(zip(parts, opinion, strict=True))
        totals = [sum(doubts.pop(part, 0.0) for part in text) for text in texts]
        places += np.sort(totals).searchsorted(totals)
    return list(places)


def _learning(_step: object) -> Progress:
    return Progress(message("Learning"), 0, 1)


def is_stale(config: dict[str, Any]) -> bool:
    """Whether a model was learned on readings that this version of Fusen no longer makes."""
    own = [reader for reader in Reader if reader == config["reader"]]
    return not own or edition(own[0]) != config.get("edition")


def load(trained: TrainedModel) -> Learner:
    if is_stale(trained.config):
        raise FusenError("This model is from another version of Fusen. Train it again.")
    return _kind(trained.config).load(trained)


def readings_for(engine: Engine, model: Learner, texts: Sequence[str]) -> list[Reading]:
    return read(engine, Reader(model.config["reader"]), texts)


def _kind(config: dict[str, Any]) -> type[Learner]:
    return TextRidge if config["reader"] == Reader.GIST else SpanCRF
