"""`fusen tools`, `run`, `evaluate`, `train` and `compare`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.cli.console import Console
from core.cli.inputs import opened
from core.documents import ENTITIES, Document, Kind, Status
from core.errors import FusenError, Progress, unwritable
from core.formats import jsonl
from core.tools import contest, running, shelf, training
from core.tools.base import Method, Tool
from core.tools.catalogue import TOOLS, tool_named
from core.tools.choosing import method_named
from core.tools.engine import Engine
from core.tools.markers import chosen_layer
from core.tools.material import MOST_CHARACTERS, gather
from core.tools.running import Result, Task
from core.tools.shelf import Shelf
from core.tools.syllabus import syllabus_of

if TYPE_CHECKING:
    from core.store.project import Project


def list_tools(_given: Namespace, _console: Console) -> None:
    for tool in TOOLS.values():
        models = ", ".join(
            each.name + " (needs a download)" * bool(each.needs) for each in tool.methods
        )
        print(f"{tool.name:<10}{tool.explanation}" + f" Models: {models}." * bool(models))


def run(given: Namespace, console: Console) -> None:
    tasks = _tasks(given)
    failed: set[str] = set()

    def on_failure(task: Task, failure: FusenError) -> None:
        failed.add(task.tool.name)
        console.fail(failure)

    with opened(given.input, given.format) as (documents, project):
        engine = _engine(given, console, project)
        for results in running.run_tasks(engine, tasks, _in_language(documents, given), on_failure):
            if project:
                results = _keep(engine, project, tasks, results, failed)
            for result in results:
                marks = tuple(mark for found in result.marks.values() for mark in found)
                record = jsonl.result_record(
                    replace(result.document, lang=result.lang, marks=marks)
                )
                sys.stdout.write(jsonl.line(record))
            sys.stdout.flush()
            failed.clear()


def evaluate(given: Namespace, console: Console) -> None:
    _one_tool(given)
    (task,) = _tasks(given, measuring=True)
    with opened(given.input, given.format) as (documents, project):
        gold = list(_in_language(documents, given))
        scores = running.evaluate(_engine(given, console, project), task, gold)
    print(json.dumps(scores, ensure_ascii=False))


def train(given: Namespace, console: Console) -> None:
    tool, engine = _one_tool(given), Engine(console.report, may_download=True)
    with opened(given.input, given.format) as (documents, project):
        if project and tool.learns and not given.out and not given.model:
            config = _learn(given, engine, project, tool.learns)
        elif given.layer or (tool.learns and not tool.methods):
            raise FusenError(
                "A layer is learned by entities or labels, in a project and without --out."
            )
        elif not project and not given.out:
            raise FusenError("Name a folder for the model with --out, or train on a project.")
        else:
            config = _train_head(given, engine, tool, documents, project)
    console.say(f"The model is in {given.out or given.input}.")
    print(json.dumps(config, ensure_ascii=False))


def _learn(given: Namespace, engine: Engine, project: "Project", kind: Kind) -> dict[str, Any]:
    from core.tools import learning

    name = given.layer or (ENTITIES if kind is Kind.SPAN else None)
    scheme = project.scheme()
    if name == ENTITIES and not scheme.layer(name):
        raise FusenError("There are no annotated entities to learn from.")
    layer = chosen_layer(scheme, kind, name)
    for step in learning.learn(project.path, layer.name, engine, given.seed):
        if not isinstance(step, Progress):
            return project.model_config(layer.name)
        engine.report(step)
    raise FusenError('There are no marks on the layer "{layer}" to learn from.', layer=layer.name)


def _train_head(
    given: Namespace,
    engine: Engine,
    tool: Tool[Any],
    documents: Iterable[Document],
    project: "Project | None",
) -> dict[str, Any]:
    method, syllabus = method_named(tool, given.model), syllabus_of(tool)
    taught = gather(syllabus, _in_language(documents, given), with_copies=bool(given.dev))
    taught.check()
    if given.dev:
        with opened(given.dev, given.format) as (dev, _):
            held_back = gather(syllabus, _in_language(dev, given), with_copies=True)
    else:
        taught, held_back = taught.hold_back()
    _obtain(engine, tool, method)
    if given.out:  # A folder that cannot be made should not cost an hour to learn of.
        try:
            given.out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(given.out, error) from error
    epochs, source = given.epochs or method.epochs, Path(given.input).name
    plan = training.Plan(method, epochs, given.seed, given.work, given.fresh, source)
    model = training.train(engine, taught, held_back, plan)
    if given.out:
        shelf.save(model, given.out)
    elif project:
        entry = Shelf(tool, project.path).keep(method, model)
        Shelf(tool, project.path).use(entry)
    return {key: value for key, value in model.config.items() if key != shelf.RECORD}


def _obtain(engine: Engine, tool: Tool[Any], method: Method) -> None:
    """Training never turns to another kind of model by itself."""
    try:
        for model in method.needs:
            engine.obtain([model])
    except FusenError as error:
        if not (others := [f"--model {each.name}" for each in tool.methods if not each.needs]):
            raise
        raise FusenError(
            "{cause} No download is needed with {others}.",
            cause=error.message,
            others=" or ".join(others),
        ) from error


def compare(given: Namespace, console: Console) -> None:
    tool = _one_tool(given)
    if not tool.methods:
        raise FusenError("The {tool} tool has no models to compare.", tool=tool.name)
    if len(given.model) != 2:
        raise FusenError("Name two models, as in --model A --model B.")
    with opened(given.input, given.format) as (documents, project):
        engine = _engine(given, console, project)
        entries = list(map(Shelf(tool, engine.project).named, given.model))
        found = gather(syllabus_of(tool), _in_language(documents, given), MOST_CHARACTERS)
    outcome = contest.compare(engine, entries, found, with_seen=given.seen)
    for remark in outcome.remarks:
        console.say(str(remark))
    print(json.dumps(outcome.report(), ensure_ascii=False))


def _engine(given: Namespace, console: Console, project: "Project | None") -> Engine:
    engine = Engine(console.report, may_download=True)
    engine.project = given.project or (project.path if project else None)
    if given.project:
        from core.store.project import Project

        Project(given.project).close()  # A wrong path is refused even if no tool would open it.
    return engine


def _in_language(documents: Iterable[Document], given: Namespace) -> Iterator[Document]:
    return (replace(each, lang=given.lang) if given.lang else each for each in documents)


def _keep(
    engine: Engine, project: "Project", tasks: list[Task], results: list[Result], failed: set[str]
) -> list[Result]:
    """Store the suggestions, and return those that no person has settled yet."""
    from core.store.marks import without_settled

    layers: dict[str, list[str]] = {}
    for task in tasks:
        with suppress(FusenError):  # A tool that has no layer has failed, and said why.
            layers.setdefault(task.tool.layer_for(engine, task.options), []).append(task.tool.name)
    for layer, names in layers.items():
        found = [(r.document, [mark for name in names for mark in r.marks[name]]) for r in results]
        # What an earlier run found stays where this one failed.
        project.suggest(layer, [each for each in found if each[1] or failed.isdisjoint(names)])
    pending = []
    for result in results:
        decided = [mark for mark in result.document.marks if mark.status is not Status.SUGGESTED]
        marks = {name: list(without_settled(decided + new)) for name, new in result.marks.items()}
        pending.append(replace(result, marks=marks))
    return pending


def _one_tool(given: Namespace) -> Tool[Any]:
    if "," in given.tools:
        raise FusenError("This command takes one tool at a time.")
    return tool_named(given.tools)


def _tasks(given: Namespace, *, measuring: bool = False) -> list[Task]:
    tools = list(dict.fromkeys(map(tool_named, given.tools.split(","))))
    values = {tool: dict(tool.evaluated_with) if measuring else {} for tool in tools}
    for key, texts in vars(given).items():
        for text in (texts or ()) if key.startswith("option_") else ():
            _assign(key.removeprefix("option_"), text, values)
    return [Task(tool, tool.options(**values[tool])) for tool in tools]


def _assign(name: str, text: str, values: dict[Tool[Any], dict[str, Any]]) -> None:
    prefix, _, rest = text.partition("=")
    addressed, value = ([TOOLS[prefix]], rest) if prefix in TOOLS and rest else (list(values), text)
    takers = {t: f for t in addressed if t in values for f in fields(t.options) if f.name == name}
    if not takers:
        raise FusenError("None of the tools named takes --{option}.", option=name)
    if name == "model" and len(takers) > 1:
        raise FusenError("Say which tool the model is for, as in --model translate=NAME.")
    for tool, option in takers.items():
        choices = option.metadata["choices"]
        if choices and value.lower() not in choices:
            raise FusenError(
                "--{option} must be one of {choices}.", option=name, choices=", ".join(choices)
            )
        values[tool][name] = value.lower() if choices else value
