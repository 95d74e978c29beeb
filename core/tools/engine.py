"""The models that are loaded, shared by every tool in one process."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from core.documents import TrainedModel
from core.errors import FusenError, Report, ignore
from core.runtime import installed
from core.runtime.catalogue import ENCODER, TAGGING_DEPTH, WEIGHTS, Pretrained
from core.runtime.memo import Memo
from resources import RESOURCES

if TYPE_CHECKING:
    from core.models.units import Units
    from core.runtime.encoder import Encoder

Kept = TypeVar("Kept")

CONFIG = "config.json"
_REMEMBERED_UNITS = 45_000


class NeedsDownload(FusenError):
    """None of these models is installed. Any one of them would do, the first best."""

    choices: tuple[Pretrained, ...] = ()


class Engine:
    def __init__(self, report: Report = ignore, *, may_download: bool = False) -> None:
        self.report = report
        self.project: Path | None = None  # whose trained models come before the shipped ones
        self._may_download = may_download
        self._kept: dict[Hashable, Any] = {}
        self._intact: set[Pretrained] = set()
        self._damaged: set[Pretrained] = set()
        self._unobtainable: dict[tuple[Pretrained, ...], FusenError] = {}

    def kept(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        """Make something once, and hold it for as long as the engine lives."""
        if key not in self._kept:
            self._kept[key] = make()
        value: Kept = self._kept[key]
        return value

    def obtain(self, choices: Sequence[Pretrained]) -> Pretrained:
        """The best of these models that can be had, installed and intact."""
        choices = tuple(choices)
        if self._may_download or choices[0].is_local:
            return self.kept(choices, lambda: self._install(choices))
        needed = NeedsDownload("This needs a model that has not been downloaded yet.")
        for model in choices:
            if installed.is_installed(model):
                if model in self._intact or installed.verify(model):
                    self._intact.add(model)
                    return model
                self._damaged.add(model)
            if model in self._damaged:
                needed = NeedsDownload(
                    "{model} was damaged and must be downloaded again.", model=model.name
                )
        needed.choices = choices
        raise needed

    def _install(self, choices: tuple[Pretrained, ...]) -> Pretrained:
        if choices in self._unobtainable:
            raise self._unobtainable[choices]
        try:
            return installed.install_first(choices, self.report)
        except FusenError as error:
            if self._may_download:  # or every batch of a corpus would ask the hub again
                self._unobtainable[choices] = error
            raise

    def encoder(self, depth: int | None, model: Pretrained = ENCODER) -> "Encoder":
        def load() -> "Encoder":
            folder = installed.folder_of(self.obtain([model]))
            from core.runtime.encoder import Encoder, Tokenizer

            return Encoder(
                folder / str(depth or ""), self.kept("tokenizer", lambda: Tokenizer(folder))
            )

        return self.kept((model, depth), load)

    def units(self, sentences: Sequence[str]) -> list["Units"]:
        """Entities and commas ask for the same sentences, one after the other."""

        def encode(texts: list[str]) -> list["Units"]:
            from core.models.units import to_units

            return [to_units(each) for each in self.encoder(TAGGING_DEPTH).encode(texts)]

        return self.kept("units", lambda: Memo(encode, _REMEMBERED_UNITS, len))(sentences)


def shipped_folder(name: str) -> Path:
    return RESOURCES / "weights" / name


def is_learned(config: Mapping[str, Any]) -> bool:
    """Whether a project's model was learned from a layer, and is no head."""
    return "reader" in config


def read_config(folder: Path) -> dict[str, Any]:
    with _reading(folder):
        return dict(json.loads((folder / CONFIG).read_bytes()))


def read_model(folder: Path) -> TrainedModel:
    with _reading(folder):
        return TrainedModel(read_config(folder), (folder / WEIGHTS).read_bytes())


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError) as error:
        raise FusenError(
            "{folder} does not hold a model trained by Fusen.", folder=folder
        ) from error


def write_model(folder: Path, model: TrainedModel) -> None:
    (folder / WEIGHTS).write_bytes(model.weights)
    (folder / CONFIG).write_text(json.dumps(model.config, indent=2) + "\n")
