"""Models side by side on the same texts: their scores, their speed, and each mistake."""

import binascii
import struct
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from core.documents import Document, Mark, Span, TrainedModel
from core.errors import FusenError, Message, Progress, message
from core.metrics.mistakes import Judged, Verdict, judge
from core.metrics.spans import Matches
from core.runtime.catalogue import ENCODER, Pretrained
from core.scheme import Layer
from core.tools.base import Tool
from core.tools.engine import Engine
from core.tools.excerpts import Excerpt, fingerprint, fingerprints_of, unpacked
from core.tools.material import Amount, Material
from core.tools.running import Task, run_tasks
from core.tools.shelf import RECORD, Entry, Origin
from core.tools.syllabus import Question, Syllabus
from core.tools.work import TRIALS, work_folder

if TYPE_CHECKING:
    from core.runtime.encoder import Encoder

MOST_COMPARED = 200_000  # characters
_LONGEST_QUESTION = 5000
_CONTEXT = 40
_ONE_IN = 4  # texts is kept from the model that learns as people annotate
# Each has a name and lacks a comma, so that whatever a model loads to deal with those is loaded.
_WARM_UP = (
    "However when the rain stopped Ann bought apples pears and plums in Paris.",
    "しかし雨が降ったので東京の試合は中止になり田中さんは家に帰った。",
)


@dataclass(frozen=True)
class Standing:
    entry: Entry
    overall: Matches
    labels: dict[str, Matches]
    speed: float  # characters a second, once the model is loaded

    def report(self) -> dict[str, Any]:
        labels = {label: each.report() for label, each in self.labels.items()}
        about = {"labels": labels, "characters_per_second": round(self.speed)}
        return {"model": self.entry.name} | self.overall.report() | about


@dataclass(frozen=True)
class Reply:
    verdict: Verdict
    text: str = ""
    label: str | None = None


@dataclass(frozen=True)
class Mistake:
    """A place where at least one of the models is wrong."""

    document: int
    span: Span  # in that text
    left: str
    text: str
    right: str
    label: str | None  # the right one; none where nothing should have been marked
    replies: tuple[Reply, ...]  # of each model

    def report(self) -> dict[str, Any]:
        place = {"document": self.document, "start": self.span[0], "end": self.span[1]}
        words = {"left": self.left, "text": self.text, "right": self.right, "label": self.label}
        return place | words | {"models": [asdict(each) for each in self.replies]}


@dataclass(frozen=True)
class Outcome:
    standings: list[Standing]
    mistakes: list[Mistake]
    amount: Amount
    remarks: list[Message]

    def report(self) -> dict[str, Any]:
        return {
            "texts": self.amount.texts,
            "characters": self.amount.characters,
            "remarks": list(map(str, self.remarks)),
            "models": [each.report() for each in self.standings],
            "errors": [each.report() for each in self.mistakes],
        }


def compare(
    engine: Engine, entries: Sequence[Entry], material: Material, *, with_seen: bool = False
) -> Outcome:
    """By default only on sentences that none of the models has learned from."""
    if not material.answers():
        raise FusenError(material.syllabus.lacking)
    exam, remarks = material, []
    if with_seen:
        remarks.append(
            message("Texts that a model has learned from are included, and they flatter it.")
        )
    else:
        exam = _unseen(entries, material, remarks)
    exam = sampled(exam)
    if exam.is_sample:
        remarks.append(message("There are many texts, so a sample of them was used."))
    outcome = examine(engine, entries, exam, material, with_seen=with_seen)
    return replace(outcome, remarks=remarks + outcome.remarks)


def examine(
    engine: Engine,
    entries: Sequence[Entry],
    exam: Material,
    everything: Material,
    *,
    with_seen: bool = False,
) -> Outcome:
    """The exam is a part of `everything`."""
    syllabus, remarks = exam.syllabus, []
    excerpts = [piece for each in exam.excerpts for piece in each.pieces(_LONGEST_QUESTION)]
    questions = [syllabus.question(each.document) for each in excerpts]
    if not any(mark.label for each in questions for mark in each.answers):
        raise FusenError("Too little is left to score a model on.")
    labels = {m.label for each in everything.documents for m in each.annotations(syllabus.layer)}
    standings, verdicts, foreign = [], [], set()
    for number, entry in enumerate(entries, 1):
        if entry.origin is Origin.LEARNED and not with_seen:
            model = _relearned(engine, everything.without(fingerprints_of(exam.excerpts)))
            remarks.append(
                message(
                    "The model that learns as you annotate has seen all your marks, so a copy "
                    "was made that has not seen the texts it is scored on."
                )
            )
        else:
            model = entry.read()
        title = message("Trying model {number} of {count}", number=number, count=len(entries))
        found, speed = _answer(engine, syllabus.tool, model, questions, title)
        judged = []
        for question, marks in zip(questions, found, strict=True):
            own = list(judge(question.answers, syllabus.replies(question, marks)))
            if syllabus.has_labels:
                unknown = [j for j in own if not j.answer and _label(j) not in labels]
                foreign |= {_label(each) for each in unknown}
                own = [each for each in own if each not in unknown]
            judged.append(own)
        verdicts.append(judged)
        standings.append(_standing(entry, [each for own in judged for each in own], speed))
    if foreign:
        remarks.append(
            message(
                "Labels that these texts never use are not counted: {labels}.",
                labels=", ".join(sorted(foreign)),
            )
        )
    mistakes = [
        mistake
        for excerpt, question, *judged in zip(excerpts, questions, *verdicts, strict=True)
        for mistake in _mistakes(syllabus, excerpt, question, judged)
    ]
    mistakes.sort(key=lambda each: (each.document, each.span))
    return Outcome(standings, mistakes, exam.amount, remarks)


def seen_by(entry: Entry) -> set[int] | None:
    """The fingerprints of the sentences that it learned from, if they were recorded."""
    try:
        return unpacked(entry.config[RECORD]["seen"])
    except (KeyError, TypeError, binascii.Error, struct.error):
        return None


def _unseen(entries: Sequence[Entry], material: Material, remarks: list[Message]) -> Material:
    own = [seen_by(each) for each in entries if each.origin in (Origin.TRAINED, Origin.FOLDER)]
    seen = set().union(*filter(None, own))
    exam = material.without(seen) if seen else material
    if not exam.answers():
        raise FusenError(
            "The models have learned from all of these texts, which would flatter them. "
            "Choose other texts, or include those that they have seen."
        )
    total, left = material.amount.characters, exam.amount.characters
    if None in own:
        remarks.append(
            message("One model has no record of what it learned from, so its score may flatter it.")
        )
    elif left < total:
        remarks.append(
            message(
                "Only text that neither model has learned from was used: {share:.0%} of it all.",
                share=max(left / total, 0.01),
            )
        )
    if any(each.origin is Origin.LEARNED for each in entries):
        if left > total / 2:
            exam = exam.hold_back(_ONE_IN)[1]
    elif left == total and None not in own:
        remarks.append(message("Neither model was trained here on any of these texts."))
    return exam


def sampled(exam: Material) -> Material:
    if exam.amount.characters <= MOST_COMPARED:
        return exam
    pieces = (piece for each in exam.excerpts for piece in each.pieces(_LONGEST_QUESTION))
    chosen, room = [], MOST_COMPARED
    for piece in sorted(pieces, key=lambda each: fingerprint(each.text)):
        if room > 0:
            chosen.append(piece)
            room -= len(piece.text)
    return replace(exam, excerpts=chosen, is_sample=True)


def _relearned(engine: Engine, material: Material) -> TrainedModel:
    from core.tools import teaching

    name = material.syllabus.layer
    labels = {m.label for each in material.documents for m in each.annotations(name) if m.label}
    layer = Layer(name).with_labels(sorted(labels))

    def steps() -> Iterator[Progress | TrainedModel]:
        examples = yield from teaching.gather(material.documents, layer)
        if prepared := (yield from teaching.prepare(engine, layer, examples)):
            yield (yield from teaching.fit(*prepared)).save()

    for step in steps():
        if isinstance(step, TrainedModel):
            return step
        engine.report(step)
    raise FusenError("Too little is left to score a model on.")


class _Forgetful(Engine):
    """Shares another's encoders but not its results, which would make the second model quick."""

    def __init__(self, engine: Engine, project: Path) -> None:
        super().__init__(engine.report)
        self._engine, self.project = engine, project

    def obtain(self, choices: Sequence[Pretrained]) -> Pretrained:
        return self._engine.obtain(choices)

    def encoder(self, depth: int | None, model: Pretrained = ENCODER) -> "Encoder":
        return self._engine.encoder(depth, model)


@contextmanager
def _using(engine: Engine, tool: Tool[Any], model: TrainedModel) -> Iterator[Engine]:
    """A project that holds nothing else is how any kind of model can be given to any tool."""
    from core.store.project import Project

    with work_folder(uuid4().hex, TRIALS) as folder:
        with Project(folder / "trial.fusen", create=True) as project:
            project.keep_model(tool.name, model)
        yield _Forgetful(engine, project.path)


def _answer(
    engine: Engine,
    tool: Tool[Any],
    model: TrainedModel,
    questions: Sequence[Question],
    title: Message,
) -> tuple[list[list[Mark]], float]:
    def stop(_task: Task, failure: FusenError) -> None:
        raise failure

    tasks = [Task(tool, tool.options(**tool.evaluated_with))]
    asked = [each.asked for each in questions]
    sizes = [len(each.text) for each in asked]
    found: list[list[Mark]] = []
    engine.report(Progress(title, 0, sum(sizes)))
    with _using(engine, tool, model) as own:
        samples = [Document(text, meta=asked[0].meta) for text in _WARM_UP]
        list(run_tasks(own, tasks, samples, stop))
        started = time.perf_counter()
        for results in run_tasks(own, tasks, asked, stop):
            found += [result.marks[tool.name] for result in results]
            engine.report(Progress(title, sum(sizes[: len(found)]), sum(sizes)))
        return found, sum(sizes) / (time.perf_counter() - started)


def _label(judged: Judged) -> str:
    mark = judged.answer or judged.reply
    return mark.label or "" if mark else ""


def _standing(entry: Entry, judged: Sequence[Judged], speed: float) -> Standing:
    right = Counter(_label(each) for each in judged if each.verdict is Verdict.RIGHT)
    given = Counter(each.reply.label or "" for each in judged if each.reply)
    wanted = Counter(_label(each) for each in judged if each.answer)
    labels = {name: Matches(right[name], given[name], wanted[name]) for name in given | wanted}
    overall = Matches(right.total(), given.total(), wanted.total())
    return Standing(entry, overall, dict(sorted(labels.items())), speed)


def _mistakes(
    syllabus: Syllabus, excerpt: Excerpt, question: Question, verdicts: Sequence[Sequence[Judged]]
) -> Iterator[Mistake]:
    """One for each answer, and for each place that was marked and should not have been."""
    text = question.shown
    places: dict[tuple[Span, str | None], list[Reply]] = {}
    for number, judged in enumerate(verdicts):
        for verdict, answer, reply in judged:
            mark = answer or reply
            assert mark
            key = mark.span, answer.label if answer else None
            replies = places.setdefault(key, [Reply(Verdict.RIGHT)] * len(verdicts))
            said = (text[slice(*reply.span)], reply.label) if reply else ()
            replies[number] = Reply(verdict, *said)
    for ((start, end), label), replies in places.items():
        if any(each.verdict is not Verdict.RIGHT for each in replies):
            first, last = syllabus.place(excerpt.document, question, (start, end))
            yield Mistake(
                excerpt.number,
                (excerpt.at + first, excerpt.at + last),
                "…" * (start > _CONTEXT) + text[max(start - _CONTEXT, 0) : start],
                text[start:end],
                text[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(text)),
                label,
                tuple(replies),
            )
