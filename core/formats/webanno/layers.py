"""The header's layers, and the marks that their columns describe."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from core.documents import ENTITIES, RELATIONS, Mark, Span, covering
from core.formats.marks import relation_mark, span_mark, unknown_end

_USUAL_NAMES = {"NamedEntity": ENTITIES, "Span": ENTITIES, "Relation": RELATIONS}
_LABELS = ("value", "label", "PosValue", "DependencyType", "referenceType")
_FREE_TEXT = ("Lemma", "Stem")  # as labels, every word would become one
_ESCAPED = re.compile(r"\\(->|[\\\[\]|_;*tnrf])")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_STACKED = re.compile(r"(?:\\.|[^|])+")
_LISTED = re.compile(r"(?:\\.|[^;])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_REFERENCE = re.compile(r"([\d.-]+)(?:\[(\d+)(?:_(\d+))?\])?")
_LINK = re.compile(r"(.*)->(\d+)-(\d{1,9})")


class Row(NamedTuple):
    address: str
    span: Span
    cells: Sequence[str]


@dataclass
class Layer:
    kind: str  # SP for spans, CH for chains, RL for relations
    name: str
    features: list[str]
    column: int

    @property
    def width(self) -> int:
        return len(self.features) or 1


def layer_from(header: str, earlier: Sequence[Layer]) -> Layer:
    """From a line such as `#T_SP=webanno.custom.Span|value`."""
    type_name, *features = header[len("#T_SP=") :].strip().split("|")
    short = type_name.rpartition(".")[2]
    names = (_USUAL_NAMES.get(short, short), short, type_name)
    name = next((n for n in names if all(n != layer.name for layer in earlier)), type_name)
    column = sum(layer.width for layer in earlier)
    return Layer(header[3:5], name, [each for each in features if each], column)


def unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: _CONTROLS.get(found[1], found[1]), text)


@dataclass
class _Annotation:
    layer: Layer
    values: dict[str, str]  # by feature, still escaped
    span: Span
    slots: list[tuple[str, str]] = field(default_factory=list)


class Annotations:
    """Those of one document, gathered from all the rows that they cover."""

    def __init__(self, layers: Sequence[Layer], rows: Sequence[Row]) -> None:
        self._addresses = {row.address: row.span for row in rows}
        self._numbered: dict[str, _Annotation] = {}
        self._links: dict[tuple[str, str, int], _Annotation] = {}
        self._all: list[_Annotation] = []
        for row in rows:
            for layer in layers:
                cells = row.cells[layer.column : layer.column + layer.width]
                if any(cell != "_" for cell in cells):
                    self._gather(layer, [_STACKED.findall(cell) for cell in cells], row.span)

    def _gather(self, layer: Layer, stacks: list[list[str]], span: Span) -> None:
        for level in range(max(map(len, stacks))):
            entries = [stack[level] if level < len(stack) else "*" for stack in stacks]
            annotation = _Annotation(layer, {}, span)
            number = None
            features = iter(zip(layer.features or [""], entries, strict=True))
            for feature, entry in features:
                if feature.startswith("ROLE_"):  # the next column has what fills these roles
                    targets = _LISTED.findall(next(features, ("", ""))[1])
                    annotation.slots += zip(_LISTED.findall(entry), targets, strict=False)
                elif layer.kind == "SP" and (found := _NUMBERED.fullmatch(entry)):
                    annotation.values[feature], number = found[1], found[2] or number
                else:
                    annotation.values[feature] = entry
            known = self._known(annotation, number)
            known.span = covering((known.span, span))
            if known is annotation:
                self._all.append(annotation)

    def _known(self, annotation: _Annotation, number: str | None) -> _Annotation:
        """The same annotation from an earlier row, or else this one."""
        if annotation.layer.kind == "CH":
            values = annotation.values
            if link := _LINK.fullmatch(values.get("referenceRelation", "")):
                values["referenceType"] = re.sub(r"\[\d+\]$", "", values.get("referenceType", "*"))
                values["referenceRelation"] = link[1]
                key = annotation.layer.name, link[2], int(link[3])
                return self._links.setdefault(key, annotation)
        return self._numbered.setdefault(number, annotation) if number else annotation

    def marks(self) -> Iterator[Mark]:
        for annotation in self._all:
            layer = annotation.layer
            label, fields = _described(annotation)
            if layer.kind == "RL":
                source, target = self._ends(annotation.values[layer.features[-1]], annotation.span)
                yield relation_mark(source, target, label, layer.name, **fields)
                continue
            yield span_mark(annotation.span, label, layer.name, **fields)
            for role, filler in annotation.slots:
                if _REFERENCE.fullmatch(filler):
                    target = self._ends(filler, annotation.span)[0]
                    role = _value(re.sub(r"(?<!\\)\[\d+\]$", "", role))
                    yield relation_mark(annotation.span, target, role, f"{layer.name} roles")
        for (name, chain, place), link in self._links.items():
            if following := self._links.get((name, chain, place + 1)):
                relation = _value(link.values["referenceRelation"])
                yield relation_mark(link.span, following.span, relation, f"{name} links")

    def _ends(self, reference: str, here: Span) -> tuple[Span, Span]:
        """`1-1[1_3]` leads from annotation 1 to annotation 3; 0 is the row's only one."""
        found = _REFERENCE.fullmatch(reference)
        if not found or found[1] not in self._addresses:
            raise unknown_end(reference)

        def span(number: str | None, otherwise: Span) -> Span:
            if number in (None, "0"):
                return otherwise
            if number not in self._numbered:
                raise unknown_end(reference)
            return self._numbered[number].span

        return span(found[2], self._addresses[found[1]]), span(found[3], here)


def _value(entry: str) -> str:
    return "" if entry in ("*", "_") else unescaped(entry)


def _described(annotation: _Annotation) -> tuple[str, dict[str, Any]]:
    """Its label, and its other features as attributes."""
    values = {
        feature: _value(entry)
        for feature, entry in annotation.values.items()
        if not feature.startswith("BT_") and feature != "referenceRelation"
    }
    label = values.pop(next((name for name in (*_LABELS, *values) if name in values), ""), "")
    attributes = {feature: value for feature, value in values.items() if value}
    fields: dict[str, Any] = {"details": {"attributes": attributes} if attributes else {}}
    if annotation.layer.name in _FREE_TEXT:
        return "", fields | {"value": label}
    return label, fields
