"""A project's layers and labels, as its people define them."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from core.documents import COMMAS, NOTES, TOPICS, TRANSLATION, Kind

UNLABELLED = (COMMAS, TRANSLATION, NOTES)  # layers whose labels are not for people to define
KEYS = "1234567890"
HUES = (215, 22, 150, 275, 335, 188, 46, 100, 305, 0, 245, 75)  # neighbours far apart


def _new_uid() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Attribute:
    """Something more to say about a mark: one of `choices`, or free text if there are none."""

    name: str
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Label:
    name: str
    hue: int = 215  # degrees; each theme makes its own colour of it
    key: str = ""
    description: str = ""
    attributes: tuple[Attribute, ...] = ()
    words: tuple[str, ...] = ()  # suggested wherever they stand
    patterns: tuple[str, ...] = ()  # regular expressions, likewise
    # A share knows a label by these, whatever it has been renamed to or merged into since.
    uid: str = field(default_factory=_new_uid)
    absorbed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layer:
    name: str
    kind: Kind = Kind.SPAN
    labels: tuple[Label, ...] = ()
    is_exclusive: bool = True  # of a document layer: a text takes one label, not several
    uid: str = field(default_factory=_new_uid)
    absorbed: tuple[str, ...] = ()

    def label(self, name: str | None) -> Label | None:
        return next((label for label in self.labels if label.name == name), None)

    def with_labels(self, names: Iterable[str], elsewhere: Collection[str] = ()) -> "Layer":
        """Add the labels that it lacks, each with a colour and a key that are still free.

        Keys that are in use `elsewhere` are given last.
        """
        labels = {label.name: label for label in self.labels}
        hues, keys = ({getattr(each, part) for each in self.labels} for part in ("hue", "key"))
        free_hues = (hue for hue in HUES if hue not in hues)
        free_keys = (key for key in sorted(KEYS, key=elsewhere.__contains__) if key not in keys)
        for name in names:
            if name not in labels:
                hue = next(free_hues, len(labels) * 137 % 360)
                labels[name] = Label(name, hue, next(free_keys, ""))
        return replace(self, labels=tuple(labels.values()))

    def with_label(self, label: Label) -> "Layer":
        """In the place of its earlier version and of any that it absorbs. Its key is its own."""
        others = (
            replace(each, key="") if each.key == label.key else each
            for each in self.labels
            if each.uid not in label.absorbed
        )
        return replace(self, labels=tuple({each.uid: each for each in (*others, label)}.values()))

    def merging(self, gone: Label, into: Label) -> "Layer":
        return self.with_label(
            replace(
                into,
                absorbed=(*into.absorbed, gone.uid, *gone.absorbed),
                words=tuple(dict.fromkeys(into.words + gone.words)),
                patterns=tuple(dict.fromkeys(into.patterns + gone.patterns)),
                attributes=tuple({a.name: a for a in gone.attributes + into.attributes}.values()),
            )
        )


@dataclass(frozen=True)
class Scheme:
    layers: tuple[Layer, ...] = ()
    guidelines: str = ""  # Markdown

    def layer(self, name: str | None) -> Layer | None:
        return next((layer for layer in self.layers if layer.name == name), None)

    def with_layer(self, layer: Layer) -> "Scheme":
        """In the place of the layer that it is a version of, or else at the end."""
        layers = {each.uid: each for each in (*self.layers, layer)}
        return replace(self, layers=tuple(layers.values()))

    def with_labels(self, layer: Layer, names: Iterable[str]) -> "Scheme":
        """Layers avoid each other's keys, but for relations, whose keys are used at other times."""
        rivals = (y for y in self.layers if Kind.RELATION not in (y.kind, layer.kind))
        return self.with_layer(layer.with_labels(names, {x.key for y in rivals for x in y.labels}))

    def covering(self, used: Iterable[tuple[str, Kind, str | None]]) -> "Scheme":
        """With every layer and label that some marks use."""
        labels: dict[str, list[str]] = {}
        kinds: dict[str, Kind] = {}
        for name, kind, label in used:
            if name not in UNLABELLED:
                labels.setdefault(name, []).extend([label] if label else [])
                if kinds.get(name, Kind.POINT) is Kind.POINT:  # a layer of spans may hold points
                    kinds[name] = kind
        scheme = self
        for name, names in labels.items():
            layer = self.layer(name) or Layer(name, kinds[name], is_exclusive=name != TOPICS)
            scheme = scheme.with_labels(layer, names)
        return scheme

    def keeping(self, other: "Scheme", used: Collection[tuple[str, str | None]]) -> "Scheme":
        """With a place for each layer and label that marks use under another scheme.

        What it does not know by its uid it takes for its namesake, or else adds.
        """
        scheme, names = self, renaming(other, self)
        for theirs in other.layers:
            wanted = [each for each in theirs.labels if (theirs.name, each.name) in used]
            if not any(layer == theirs.name for layer, _ in used):
                continue
            layer = scheme.layer(names.layers[theirs.name] or theirs.name)
            layer = layer or replace(theirs, labels=())
            if theirs.uid not in (layer.uid, *layer.absorbed):
                layer = replace(layer, absorbed=(*layer.absorbed, theirs.uid))
            for label in (each for each in wanted if not names.labels[theirs.name, each.name]):
                namesake = layer.label(label.name)
                is_free = all(each.key != label.key for each in layer.labels)
                layer = (
                    layer.merging(label, namesake)
                    if namesake
                    else layer.with_label(label if is_free else replace(label, key=""))
                )
            scheme = scheme.with_layer(layer)
        return scheme


@dataclass(frozen=True)
class Renaming:
    """What one scheme's layers and labels are called in another. None: it has no such thing."""

    layers: dict[str, str | None]
    labels: dict[tuple[str, str | None], str | None]


def renaming(old: Scheme, new: Scheme) -> Renaming:
    found = Renaming({}, {})
    by_uid = {uid: layer for layer in new.layers for uid in (layer.uid, *layer.absorbed)}
    for layer in old.layers:
        heir = by_uid.get(layer.uid)
        found.layers[layer.name] = heir.name if heir else None
        labels = heir.labels if heir else ()
        names = {uid: each.name for each in labels for uid in (each.uid, *each.absorbed)}
        for label in layer.labels:
            found.labels[layer.name, label.name] = names.get(label.uid)
    return found
