"""Training a tool's model on a corpus."""

import shutil
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.documents import COMMAS, Document, TrainedModel
from core.errors import unwritable
from core.files import cache_folder, digest
from core.tools.base import Method, Tool
from core.tools.choosing import shipped
from core.tools.engine import Engine, write_model

_ONE_IN = 10  # texts is held back for tuning


@dataclass(frozen=True)
class Plan:
    method: Method
    epochs: int
    seed: int = 0
    work: Path | None = None  # by default a folder in the cache, removed once training ends
    is_fresh: bool = False  # start from nothing, and not from the shipped model


def worked_on(tool: Tool[Any], documents: Sequence[Document]) -> list[Document]:
    """A project's texts that nobody has annotated teach nothing, except where their commas are."""
    return [each for each in documents if tool.layer == COMMAS or each.annotations(tool.layer)]


def train(
    engine: Engine,
    tool: Tool[Any],
    corpus: Sequence[Document],
    dev: Sequence[Document] | None,
    plan: Plan,
    *,
    out: Path | None = None,
) -> TrainedModel:
    """The same call after an interruption carries on from the last finished round."""
    from core.models.training import Run

    if dev is None:
        dev = corpus[_ONE_IN - 1 :: _ONE_IN] or corpus
        corpus = [each for number, each in enumerate(corpus, 1) if number % _ONE_IN]
    work = plan.work or cache_folder() / "training" / digest(
        tool.name, plan.method.name, corpus, dev
    )
    try:
        if out:  # A folder that cannot be made should not cost an hour to learn of.
            out.mkdir(parents=True, exist_ok=True)
        base = shipped(plan.method).read() if plan.method.shipped and not plan.is_fresh else None
        run = Run(work, engine.report, plan.epochs, plan.seed, base)
        model = tool.train(engine, plan.method, corpus, dev, run)
        history = {"texts": len(corpus), "epochs": plan.epochs, "seed": plan.seed}
        # The stamp tells other processes that theirs is no longer the model.
        stamp = zlib.crc32(model.weights)
        about = {"method": plan.method.name, "trained": history, "stamp": stamp}
        model = replace(model, config=model.config | about)
        if out:
            write_model(out, model)
    except OSError as error:
        raise unwritable(error.filename or work, error) from error
    if plan.work is None:
        shutil.rmtree(work, ignore_errors=True)
    return model
