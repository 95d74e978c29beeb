"""Label Studio's JSON: tasks, each with its annotators' results and its models'."""

from core.documents import CATEGORIES, ENTITIES, RELATIONS, Kind, Mark, Review, Stage

# What the stock labelling interfaces call their controls.
_STOCK_NAMES = {
    Kind.SPAN: dict.fromkeys(("", "label", "labels", "ner"), ENTITIES),
    Kind.DOCUMENT: dict.fromkeys(("", "choice", "choices"), CATEGORIES),
    Kind.RELATION: {"": RELATIONS},
}


def layer_of(control: str, kind: Kind) -> str:
    return _STOCK_NAMES[kind].get(control, control)


def reviews_of(marks: list[Mark], author: str, *, is_skipped: bool) -> list[Review]:
    """What it says of a text that this person submitted these marks, or skipped it."""
    stage = Stage.SKIPPED if is_skipped else Stage.FINISHED
    layers = {mark.layer for mark in marks if mark.label} or {ENTITIES}
    return [Review(layer, author, stage) for layer in layers]
