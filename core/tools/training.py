"""Training a tool's model on some material, and the record of how that went."""

import json
import math
import zlib
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean

from core.documents import TrainedModel
from core.errors import Progress, Report, Trained, unwritable
from core.files import digest, replacing
from core.tools.base import Method
from core.tools.choosing import shipped
from core.tools.engine import Engine
from core.tools.excerpts import fingerprints_of, packed
from core.tools.material import Material
from core.tools.shelf import RECORD
from core.tools.work import work_folder

_POINTS = 60  # on a whole curve

Curve = dict[str, list[list[float]]]  # "loss" and "score": rounds finished, and the value then


@dataclass(frozen=True)
class Plan:
    method: Method
    epochs: int
    seed: int = 0
    work: Path | None = None  # by default a folder in the cache, removed once training ends
    is_fresh: bool = False  # start from nothing, and not from the shipped model
    source: str = ""  # the material's name, for the record


@dataclass(frozen=True)
class Drawn(Progress):
    """Progress that has added to the curve."""

    curve: Curve | None = None


class Recorder:
    """Thins a training's events to a curve, and keeps that for a run that resumes."""

    def __init__(self, report: Report, epochs: int, file: Path) -> None:
        self._report, self._epochs, self._file = report, epochs, file
        self.curve: Curve = {"loss": [], "score": []}
        self._losses: list[float] = []  # behind the last point
        self._step = -1
        with suppress(OSError, ValueError):
            self.curve = json.loads(file.read_bytes())

    def __call__(self, event: Progress) -> None:
        if not isinstance(event, Trained):
            self._report(event)
            return
        step = math.ceil(event.rounds * _POINTS / self._epochs)
        if self._step < 0:  # Whatever the last run did after its checkpoint is done again.
            self.curve = {k: [p for p in v if p[0] < event.rounds] for k, v in self.curve.items()}
        if event.loss is not None and math.isfinite(event.loss):
            if step != self._step or not self._losses:
                self._losses = []
                self.curve["loss"].append([])
            self._losses.append(event.loss)
            self.curve["loss"][-1] = [round(event.rounds, 3), float(f"{fmean(self._losses):.4g}")]
        self._step = step
        if event.score is not None:
            self.curve["score"].append([round(event.rounds, 3), round(float(event.score), 4)])
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as draft:
                draft.write_text(json.dumps(self.curve))
        self._report(Drawn(event.message, event.done, event.total, self.curve))


def train(engine: Engine, taught: Material, held_back: Material, plan: Plan) -> TrainedModel:
    """The same call after an interruption carries on from the last finished round."""
    from core.models.training import Run

    tool, method = taught.syllabus.tool, plan.method
    corpus, dev = taught.documents, held_back.documents
    base = shipped(method).read() if method.shipped and not plan.is_fresh else None
    name = digest(method.kept_name, base is None, corpus, dev)
    try:
        with nullcontext(plan.work) if plan.work else work_folder(name) as work:
            curve_file = work / f"curve-{digest(name, plan.epochs, plan.seed)}.json"
            recorder = Recorder(engine.report, plan.epochs, curve_file)
            run = Run(work, recorder, plan.epochs, plan.seed, base)
            model = tool.train(engine, method, corpus, dev, run)
    except OSError as error:
        raise unwritable(error.filename or plan.work, error) from error
    amount = taught.amount
    history = {
        "texts": amount.texts,
        "characters": amount.characters,
        "examples": amount.answers,
        "source": plan.source,
        "epochs": plan.epochs,
        "seed": plan.seed,
        "from": method.shipped_name if base else None,
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    record = {"curve": recorder.curve, "seen": packed(fingerprints_of(taught.excerpts))}
    # The stamp tells other processes that theirs is no longer the model.
    about = {"tool": tool.name, "method": method.name, "stamp": zlib.crc32(model.weights)}
    return replace(model, config=model.config | about | {"trained": history, RECORD: record})
