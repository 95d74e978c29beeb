"""The jobs of the Models workspace. The long ones report as they go, and end with one result."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.errors import FusenError, Message, Progress, Report, message
from core.tools import contest, material, training
from core.tools.base import Method, Tool
from core.tools.catalogue import tool_named
from core.tools.choosing import method_named
from core.tools.contest import Outcome
from core.tools.engine import Engine
from core.tools.material import Amount, Material
from core.tools.shelf import Entry, Shelf
from core.tools.syllabus import syllabus_of
from core.tools.training import Plan

_BETWEEN_REPORTS = 0.25  # seconds


@dataclass(frozen=True)
class Order:
    """A training, in values that can be kept until after a restart."""

    tool_name: str
    method_name: str
    paths: Sequence[str]  # of the material
    home: str
    epochs: int
    seed: int = 0
    is_fresh: bool = False

    @property
    def tool(self) -> Tool[Any]:
        return tool_named(self.tool_name)

    @property
    def method(self) -> Method:
        return method_named(self.tool, self.method_name)


@dataclass(frozen=True)
class Survey:
    amount: Amount
    too_little: Message | None  # to train on


@dataclass(frozen=True)
class Finished:
    entry: Entry
    outcome: Outcome | None  # the new model first, and then the one in use
    remarks: list[Message]


def survey(tool: str, paths: Sequence[Path], _engine: Engine) -> Iterator[Survey]:
    found, refusal = material.read(syllabus_of(tool_named(tool)), paths), None
    try:
        found.check()
    except FusenError as error:
        refusal = error.message
    yield Survey(found.amount, refusal)


def train(order: Order, engine: Engine) -> Iterator[Entry | Finished]:
    """The model is kept, and yielded, before it is scored."""
    engine.report = thinned(engine.report)
    paths, home = [Path(each) for each in order.paths], Path(order.home)
    Shelf(order.tool, home).check()
    found = material.read(syllabus_of(order.tool), paths, engine.report)
    found.check()
    taught, held_back = found.hold_back()
    plan = Plan(order.method, order.epochs, order.seed, None, order.is_fresh, name_of(paths))
    model = training.train(engine, taught, held_back, plan)
    shelf = Shelf(order.tool, home)
    yield (entry := shelf.keep(order.method, model))
    try:
        outcome = _beside_rival(engine, entry, shelf.in_use, held_back, found)
    except FusenError as error:
        yield Finished(entry, None, [error.message])
        return
    history = model.config["trained"] | {"scores": outcome.standings[0].overall.report()}
    entry = shelf.keep(order.method, replace(model, config=model.config | {"trained": history}))
    yield Finished(entry, replace(outcome, mistakes=[]), outcome.remarks)


def _beside_rival(
    engine: Engine, new: Entry, rival: Entry | None, held_back: Material, everything: Material
) -> Outcome:
    # With no reviews, a text is scored as it was in training: a proofread one without its commas.
    exam = contest.sampled(
        held_back.only(
            replace(each, document=replace(each.document, reviews=()))
            for each in held_back.excerpts
        )
    )
    remarks = []
    if rival and (seen := contest.seen_by(rival)):
        if (unseen := exam.without(seen)).answers():
            exam = unseen
        else:
            remarks.append(message("The model in use has learned from them, which flatters it."))
    try:
        outcome = contest.examine(engine, [new, rival] if rival else [new], exam, everything)
    except FusenError as error:  # The one in use may have lost its download.
        outcome, remarks = contest.examine(engine, [new], exam, everything), [error.message]
    return replace(outcome, remarks=remarks + outcome.remarks)


def compare(
    tool: str, entries: Sequence[Entry], paths: Sequence[Path], with_seen: bool, engine: Engine
) -> Iterator[Outcome]:
    engine.report = thinned(engine.report)
    found = material.read(syllabus_of(tool_named(tool)), paths, engine.report)
    yield contest.compare(engine, entries, found, with_seen=with_seen)


def name_of(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths[:3]) + ", …" * (len(paths) > 3)


def thinned(report: Report) -> Report:
    """A few a second, and every one that begins or ends a step."""
    last, step = 0.0, ""

    def pass_on(progress: Progress) -> None:
        nonlocal last, step
        is_news = progress.done == progress.total or progress.message.template != step
        if is_news or time.monotonic() - last > _BETWEEN_REPORTS:
            last, step = time.monotonic(), progress.message.template
            report(progress)

    return pass_on
