"""Which model marks a project's layer: the one learned there, or else an entity head."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from core.documents import ENTITIES, Kind, Mark, TrainedModel
from core.errors import FusenError, phrase
from core.runtime.catalogue import ENCODER
from core.runtime.memo import Memo
from core.scheme import Layer, Scheme
from core.tools.base import Findings, Method
from core.tools.choosing import choose
from core.tools.engine import Engine, is_learned

if TYPE_CHECKING:
    from core.models.learned import Learner
    from core.store.project import Project

# What suggestions give as their model.
LEARNED = "fusen-learned"
ENTITY_HEAD = Method(
    ENTITIES,
    "encoder",
    phrase("Most accurate"),
    phrase("A small network on top of the downloaded language model."),
    epochs=6,
    needs=(ENCODER,),
    shipped=ENTITIES,
)
CHARNER = Method(
    ENTITIES,
    "charner",
    phrase("Small and quick"),
    phrase("Reads letter by letter, in any language, and needs no download."),
    epochs=10,
    shipped="charner",
)
CONFIDENT = Method(
    ENTITIES,
    "cw",
    phrase("Quickest to train"),
    phrase("Learns from spelling and neighbouring words in seconds, and needs no download."),
    epochs=5,
    resumes=False,
)
ENTITY_METHODS = (ENTITY_HEAD, CHARNER, CONFIDENT)
SHIPPED = ENTITY_HEAD.shipped_name


@dataclass(frozen=True)
class Marker:
    name: str
    find: Callable[[Sequence[str]], list[list[Mark]]]  # in sentences, or in whole texts' openings


def learned_model(engine: Engine, project: "Project", layer: str) -> "Learner | None":
    """Read again whenever it has been retrained, by this process or another.

    One from another version of Fusen is learned again from the project's annotations.
    """
    if not is_learned(config := project.model_config(layer)):
        return None
    from core.tools import learning, teaching

    loaded: dict[str, tuple[object, Learner | None]] = engine.kept((LEARNED, project.path), dict)
    if layer not in loaded or loaded[layer][0] != config:
        if teaching.is_stale(config):
            trained = learning.relearn(project.path, layer, engine)
        else:
            trained = project.trained_model(layer)
        # A project that cannot be written to goes on holding the stale one.
        stored = trained.config if trained and project.model_config(layer) != config else config
        loaded[layer] = stored, teaching.load(trained) if trained else None
    return loaded[layer][1]


def learned_marker(engine: Engine, model: "Learner") -> Marker:
    from core.tools.teaching import readings_for

    return Marker(LEARNED, lambda texts: model.find(readings_for(engine, model, texts)))


def head_marker(
    engine: Engine, wanted: str | None = None, findings: Findings | None = None
) -> Marker:
    choice = choose(engine, ENTITY_METHODS, wanted, findings)

    def load(trained: TrainedModel) -> Memo[str, list[Mark]]:
        if choice.method is CONFIDENT:
            from core.models.confident import ConfidentTagger

            return Memo(ConfidentTagger.load(trained).find)
        if choice.method is CHARNER:
            from core.models.charner import CharNER, to_letters

            tagger = CharNER.load(trained)
            return Memo(lambda texts: tagger.find([to_letters(text) for text in texts]))
        from core.models.entities import EntityHead

        head = EntityHead.load(trained)
        return Memo(lambda texts: head.find(engine.units(texts)))

    return Marker(choice.name, engine.kept((Marker, choice.key), lambda: load(choice.read())))


def entity_marker(engine: Engine, findings: Findings | None = None) -> Marker:
    if engine.project:
        from core.store.project import Project

        with Project(engine.project) as project:
            if model := learned_model(engine, project, ENTITIES):
                return learned_marker(engine, model)
    return head_marker(engine, None, findings)


def project_marker(engine: Engine, kind: Kind, name: str | None) -> Marker:
    """For a tool: what the engine's project has learned on a layer."""
    from core.store.project import Project

    with Project(project_path(engine)) as project:
        layer = chosen_layer(project.scheme(), kind, name)
        model = learned_model(engine, project, layer.name)
    if model is None:
        raise FusenError(
            'Nothing has been learned on the layer "{layer}" yet. Train it first.', layer=layer.name
        )
    return learned_marker(engine, model)


def project_path(engine: Engine) -> Path:
    if engine.project is None:
        raise FusenError("This needs a model trained in a project. Name one with --project.")
    return engine.project


def chosen_layer(scheme: Scheme, kind: Kind, name: str | None) -> Layer:
    """With no name, the first of its kind."""
    for layer in scheme.layers:
        if layer.kind is kind and name in (None, layer.name):
            return layer
    if kind is Kind.SPAN:
        raise FusenError('The project has no layer of spans called "{layer}".', layer=name)
    if name:
        raise FusenError('The project has no layer of text labels called "{layer}".', layer=name)
    raise FusenError("The project has no layer of text labels.")
