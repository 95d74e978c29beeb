"""The models that a tool could use, and changing which one it does.

Their home is a project. Those trained with no project open have one of their own, which Try uses
for drafts.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.documents import TrainedModel
from core.errors import FusenError, unwritable
from core.files import data_folder
from core.runtime import installed
from core.runtime.catalogue import Pretrained
from core.tools.base import Method, Tool
from core.tools.catalogue import TOOLS
from core.tools.choosing import BUILT_IN, method_of, shipped
from core.tools.engine import CONFIG, is_learned, read_config, read_model, write_model

if TYPE_CHECKING:
    from core.store.project import Project

RECORD = "record"  # in a config: the curve, and the fingerprints of what it learned from
_RECORD_FILE = "training.json"  # which holds that in a folder, so that the config stays readable
LEARNED, IN_USE = "learned", "in-use"


class Origin(StrEnum):
    BUILT_IN = "built in"
    TRAINED = "trained"
    LEARNED = "learned"
    FOLDER = "folder"


@dataclass(frozen=True)
class Entry:
    origin: Origin
    method: Method | None  # none for the model that learns as people annotate
    path: Path | None = None  # of its home or folder
    row: str = ""
    config: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        if self.origin is Origin.BUILT_IN and self.method:
            return self.method.shipped_name
        if self.origin is Origin.FOLDER:
            return str(self.path)
        return self.method.name if self.method else LEARNED

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for a model and its copies."""
        if self.method is None:
            return None, self.path
        return self.method, self.origin is Origin.BUILT_IN or str(self.config.get("stamp", ""))

    @property
    def needs(self) -> tuple[Pretrained, ...]:
        return self.method.needs if self.method else ()

    def read(self) -> TrainedModel:
        if self.origin is Origin.BUILT_IN and self.method:
            model = shipped(self.method).read()
            about = {"method": self.method.name, BUILT_IN: True}
            return replace(model, config=model.config | about)
        assert self.path
        if self.origin is Origin.FOLDER:
            return replace(read_model(self.path), config=self.config)
        with _opened(self.path) as project:
            if trained := project.trained_model(self.row):
                return trained
        raise FusenError("The model was removed while it was in use.")


def trainable() -> list[Tool[Any]]:
    return [tool for tool in TOOLS.values() if tool.methods]


def own_home() -> Path:
    return data_folder() / "my.fusen"


def built_in(tool: Tool[Any]) -> list[Entry]:
    return [Entry(Origin.BUILT_IN, method) for method in tool.methods if method.shipped]


def default(tool: Tool[Any]) -> Entry | None:
    """The best built-in one that needs no further download."""
    entries = built_in(tool)
    ready = (e for e in entries if e.method and all(map(installed.is_installed, e.method.needs)))
    return next(ready, entries[-1] if entries else None)


def in_folder(tool: Tool[Any], folder: Path) -> Entry:
    config = read_config(folder)
    if config.get("tool", tool.name) != tool.name:
        raise FusenError("The model is damaged, or was trained for another tool.")
    if (folder / _RECORD_FILE).is_file():
        try:
            config[RECORD] = dict(json.loads((folder / _RECORD_FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise FusenError("The model is damaged, or was trained for another tool.") from error
    if not _is_whole(TrainedModel(config, read_model(folder).weights)):
        raise FusenError("The model is damaged, or was trained for another tool.")
    return Entry(Origin.FOLDER, method_of(tool.methods, config), folder.resolve(), "", config)


def _is_whole(model: TrainedModel) -> bool:
    """A damaged copy has its original's stamp, and would take its place."""
    from safetensors import SafetensorError, deserialize

    if not isinstance(model.config.get("labels", []), list):
        return False
    if "stamp" in model.config:
        return bool(model.config["stamp"] == zlib.crc32(model.weights))
    try:
        return bool(deserialize(model.weights))  # type: ignore[no-untyped-call]
    except SafetensorError:
        return False


def save(model: TrainedModel, folder: Path) -> None:
    config = dict(model.config)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _RECORD_FILE).unlink(missing_ok=True)
        if record := config.pop(RECORD, None):
            (folder / _RECORD_FILE).write_text(json.dumps(record) + "\n")
        write_model(folder, replace(model, config=config))
    except OSError as error:
        raise unwritable(error.filename or folder / CONFIG, error) from error


class Shelf:
    """One tool's models in one home, as they stood when this was made."""

    def __init__(self, tool: Tool[Any], home: Path | None) -> None:
        self.tool, self.home = tool, home
        self._rows: dict[str, Entry] = {}
        if home and home.exists():
            with _opened(home) as project:
                configs = project.model_configs(tool.name)
            entries = (self._entry(row, config) for row, config in configs.items())
            self._rows = {entry.row: entry for entry in entries if entry}

    @property
    def chosen(self) -> Entry | None:
        """What takes the place of the built-in model, if anything does."""
        return self._rows.get(self.tool.name)

    @property
    def in_use(self) -> Entry | None:
        return self.chosen or default(self.tool)

    @property
    def entries(self) -> list[Entry]:
        """Those that were trained or learned here, each once, the newest first."""
        # A trained model's own row says the most, and a learned one is freshest where it is used.
        rows = sorted(self._rows.values(), key=lambda e: (e is self.chosen) != bool(e.method))
        own = {each.identity: each for each in rows if each.origin is not Origin.BUILT_IN}
        return sorted(own.values(), key=_date, reverse=True)

    def named(self, name: str) -> Entry:
        """As `--model` is given: a built-in model's name, a method's, or a folder."""
        wanted = name.lower()
        if wanted == IN_USE and self.in_use:
            return self.in_use
        kept = [self._rows.get(method.kept_name) for method in self.tool.methods]
        for entry in (*filter(None, kept), *self.entries, *built_in(self.tool)):
            if wanted in (entry.name, entry.method and entry.method.name):
                return entry
        if wanted in (LEARNED, *(method.name for method in self.tool.methods)):
            raise FusenError("No {method} model has been trained yet.", method=wanted)
        return in_folder(self.tool, Path(name))

    def check(self) -> None:
        """That the home is still there should not cost an hour to learn of."""
        if self.home != own_home():
            self._opened().close()

    def keep(self, method: Method, model: TrainedModel) -> Entry:
        """As the newest of its method. One that it replaces stays while it is in use."""
        with self._opened() as project:
            project.keep_model(method.kept_name, model)
        return Entry(Origin.TRAINED, method, self.home, method.kept_name, model.config)

    def add(self, entry: Entry) -> None:
        """From a folder, beside those that were trained here."""
        model = _stamped(entry.read())
        model.config.pop(BUILT_IN, None)
        with self._opened() as project:
            project.keep_model(f"{self.tool.name}/other-{model.config['stamp']}", model)

    def use(self, entry: Entry) -> None:
        if entry.origin is Origin.LEARNED:
            self.go_back()
        elif not self.chosen or entry.identity != self.chosen.identity:
            model = entry.read()
            with self._changing() as project:
                project.keep_model(self.tool.name, model)

    def go_back(self) -> None:
        """To the built-in model, or to the one that was learning as people annotated."""
        with self._changing() as project:
            project.drop_model(self.tool.name)
            if learned := project.trained_model(f"{self.tool.name}/{LEARNED}"):
                project.keep_model(self.tool.name, learned)
                project.drop_model(f"{self.tool.name}/{LEARNED}")

    def remove(self, entry: Entry) -> None:
        if self.chosen and self.chosen.identity == entry.identity:
            self.go_back()
        with self._opened() as project:
            for row, each in Shelf(self.tool, self.home)._rows.items():
                if each.identity == entry.identity:
                    project.drop_model(row)

    def _opened(self) -> "Project":
        assert self.home
        return _opened(self.home, create=self.home == own_home())

    @contextmanager
    def _changing(self) -> Iterator["Project"]:
        """The model that goes out of use is put aside, unless it is kept elsewhere."""
        with self._opened() as project:
            old = self.chosen
            if old and old.origin is not Origin.BUILT_IN:
                copies = [each for each in self._rows.values() if each.identity == old.identity]
                aside = f"other-{old.config.get('stamp', 0)}" if old.method else LEARNED
                if copies == [old] or not old.method:
                    project.keep_model(f"{self.tool.name}/{aside}", old.read())
            yield project
            project.outdate_analyses(analysed_by(self.tool))

    def _entry(self, row: str, config: dict[str, Any]) -> Entry | None:
        """Rows are also named after layers, and a later Fusen may have other methods."""
        if is_learned(config):
            is_ours = self.tool.learns and config.get("layer") == self.tool.layer
            return Entry(Origin.LEARNED, None, self.home, row, config) if is_ours else None
        try:
            method = method_of(self.tool.methods, config)
        except FusenError:
            return None
        origin = Origin.BUILT_IN if config.get(BUILT_IN) else Origin.TRAINED
        return Entry(origin, method, self.home, row, config)


def analysed_by(tool: Tool[Any]) -> list[str]:
    """The tools whose results depend on this one's model."""
    return [each.name for each in TOOLS.values() if each.layer == tool.layer]


def _stamped(model: TrainedModel) -> TrainedModel:
    return replace(model, config={"stamp": zlib.crc32(model.weights)} | model.config)


def _date(entry: Entry) -> str:
    history = entry.config.get("trained")
    return str(history.get("date", "")) if isinstance(history, dict) else ""


def _opened(home: Path, *, create: bool = False) -> "Project":
    from core.store.project import Project

    if create:
        home.parent.mkdir(parents=True, exist_ok=True)
    return Project(home, create=create)
