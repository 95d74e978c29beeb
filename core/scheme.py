"""A project's layers and labels, as its people define them."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from core.documents import Kind

KEYS = "1234567890"
_HUES = (215, 22, 150, 275, 335, 188, 46, 100, 305, 0, 245, 75)  # neighbours far apart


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

    def label(self, name: str | None) -> Label | None:
        return next((label for label in self.labels if label.name == name), None)

    def with_labels(self, names: Iterable[str]) -> "Layer":
        """Add the labels that it lacks, each with a colour and a key that are still free."""
        labels = {label.name: label for label in self.labels}
        hues, keys = ({getattr(each, part) for each in self.labels} for part in ("hue", "key"))
        free_hues = (hue for hue in _HUES if hue not in hues)
        free_keys = (key for key in KEYS if key not in keys)
        for name in names:
            if name not in labels:
                hue = next(free_hues, len(labels) * 137 % 360)
                labels[name] = Label(name, hue, next(free_keys, ""))
        return replace(self, labels=tuple(labels.values()))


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
