"""Which trained model a tool uses: a folder's, the project's, or one that ships.

A project keeps the model in use under the tool's name, and the newest of each method under
its `kept_name`.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from core.documents import TrainedModel
from core.errors import FusenError, message
from core.tools.base import Findings, Method, Tool
from core.tools.engine import Engine, is_learned, read_config, read_model, shipped_folder

Loaded = TypeVar("Loaded")

BUILT_IN = "built_in"  # in the config of a project's copy of a shipped model


@dataclass(frozen=True)
class Choice:
    name: str  # what suggestions give as their model
    method: Method
    key: Hashable  # differs whenever the weights do
    read: Callable[[], TrainedModel]

    def load(self, engine: Engine, make: Callable[[TrainedModel], Loaded]) -> Loaded:
        return engine.kept(self.key, lambda: make(self.read()))


def choose(
    engine: Engine,
    methods: Sequence[Method],
    wanted: str | None = None,
    findings: Findings | None = None,
) -> Choice:
    """`wanted` is a shipped model's name, a method's, or a folder."""
    tool = methods[0].tool
    if wanted is None:
        return in_project(engine, methods, tool) or _best_shipped(engine, methods, findings)
    for method in methods:
        is_method = wanted.lower() == method.name
        if is_method and (own := in_project(engine, methods, method.kept_name)):
            return own
        if method.shipped and (is_method or wanted.lower() == method.shipped_name):
            return shipped(method)
        if is_method:
            raise FusenError("No {method} model has been trained yet.", method=method.name)
    folder = Path(wanted).resolve()
    method = method_of(methods, read_config(Path(wanted)))
    return Choice(folder.name, method, (tool, folder), lambda: read_model(folder))


def shipped(method: Method) -> Choice:
    folder = shipped_folder(method.shipped)
    return Choice(method.shipped_name, method, folder, lambda: read_model(folder))


def in_project(engine: Engine, methods: Sequence[Method], row: str) -> Choice | None:
    if not (path := engine.project):
        return None
    from core.store.project import Project

    def read() -> TrainedModel:
        with Project(path) as project:
            if trained := project.trained_model(row):
                return trained
        raise FusenError("The model was removed while it was in use.")

    with Project(path) as project:
        config = project.model_config(row)
    if not config or is_learned(config):
        return None
    method = method_of(methods, config)
    if config.get(BUILT_IN) and method.shipped:
        return shipped(method)
    suffix = method.tool if method is methods[0] else method.name
    return Choice(f"{path.stem}-{suffix}", method, (path, row, repr(config)), read)


def method_of(methods: Sequence[Method], config: dict[str, Any]) -> Method:
    """A config that names none is of the tool's first method."""
    for method in methods:
        if config.get("method", methods[0].name) == method.name:
            return method
    raise FusenError("The model is damaged, or was trained for another tool.")


def method_named(tool: Tool[Any], name: str | None) -> Method:
    if not tool.methods:
        raise FusenError("The {tool} tool has nothing to train.", tool=tool.name)
    for method in tool.methods:
        if name is None or name.lower() == method.name:
            return method
    raise FusenError(
        "The {tool} tool can train these: {methods}.",
        tool=tool.name,
        methods=", ".join(method.name for method in tool.methods),
    )


def _best_shipped(engine: Engine, methods: Sequence[Method], findings: Findings | None) -> Choice:
    methods = [method for method in methods if method.shipped]
    for method in methods[:-1]:
        try:
            for model in method.needs:
                engine.obtain([model])
        except FusenError as error:
            if findings:
                findings.remark(
                    message(
                        "{cause} The smaller {model} is used instead.",
                        cause=error.message,
                        model=methods[-1].shipped_name,
                    )
                )
        else:
            return shipped(method)
    return shipped(methods[-1])
