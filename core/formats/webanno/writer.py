"""Writes all the texts as one document, with a layer for each of Fusen's."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import BinaryIO
from urllib.parse import quote

from core.documents import Document, Kind, Mark, Span
from core.formats.counting import in_utf_16
from core.formats.losses import Holds, Loss, Losses
from core.formats.marks import of_kind
from core.formats.spool import surveyed
from core.formats.tokens.cutting import sentences_of
from core.formats.webanno import STOCK_TYPES
from core.scheme import Scheme

_HOLDS = Holds.RELATIONS | Holds.UNLABELLED | Holds.LAYERS | Holds.DETAILS
_RESERVED = re.compile(r"->|[\\\[\]|_;*\t\n\r]")
_RESERVED_IN_TEXT = re.compile(r"[\\\t\r]")
_CONTROLS = {"\t": "t", "\n": "n", "\r": "r"}


def write(output: BinaryIO, documents: Iterable[Document], _: Scheme, losses: Losses) -> None:
    writer = _Writer(losses)
    with surveyed(documents, writer.survey) as again:
        output.write(writer.header().encode())
        for number, document in enumerate(again, 1):
            output.write("".join(writer.lines(document, number)).encode())


def _escaped(text: str, reserved: re.Pattern[str] = _RESERVED) -> str:
    return reserved.sub(lambda found: "\\" + _CONTROLS.get(found[0], found[0]), text)


def _marks(document: Document, losses: Losses) -> list[Mark]:
    return losses.trimmed(document.text, losses.held(document, _HOLDS))


class _Writer:
    def __init__(self, losses: Losses) -> None:
        self._losses = losses
        self._spans: dict[str, dict[str, None]] = {}  # each layer's attributes
        self._relations: dict[str, dict[str, None]] = {}
        self._bases: dict[str, str] = {}  # a layer of relations joins spans of one layer
        self._sentences, self._ids = count(1), count(1)
        self._offset = 0

    def survey(self, document: Document) -> None:
        marks = _marks(document, Losses())
        layers: dict[Span, list[str]] = defaultdict(list)
        for mark in of_kind(marks, Kind.SPAN):
            layers[mark.span].append(mark.layer)
            self._spans.setdefault(mark.layer, {}).update(dict.fromkeys(mark.attributes))
        for mark in of_kind(marks, Kind.RELATION):
            if shared := [name for name in layers[mark.ends[0]] if name in layers[mark.ends[1]]]:
                self._bases.setdefault(mark.layer, shared[0])
                self._relations.setdefault(mark.layer, {}).update(dict.fromkeys(mark.attributes))

    def header(self) -> str:
        def declared(layer: str, attributes: Iterable[str]) -> str:
            # A feature called as the label's is would be taken for it.
            names = (self._losses.name(each, r"\W|(?<=^value)$") for each in attributes)
            return "|".join([self._type(layer), "value", *names])

        lines = ["#FORMAT=WebAnno TSV 3.3"]
        lines += (f"#T_SP={declared(*each)}" for each in self._spans.items())
        for layer, attributes in self._relations.items():
            lines.append(f"#T_RL={declared(layer, attributes)}|BT_{self._type(self._bases[layer])}")
        return "\n".join(lines) + "\n\n"

    def _type(self, layer: str) -> str:
        return STOCK_TYPES.get(layer) or "webanno.custom." + self._losses.name(layer, r"\W")

    def lines(self, document: Document, number: int) -> Iterator[str]:
        text, marks = document.text, _marks(document, self._losses)
        sentences = sentences_of(text, [mark.span for mark in of_kind(marks, Kind.SPAN)])
        if not sentences:
            self._losses.add(Loss.EMPTY)
            return
        numbers = [next(self._sentences) for _ in sentences]
        addresses = {
            token: f"{sentence}-{place}"
            for sentence, tokens in zip(numbers, sentences, strict=True)
            for place, token in enumerate(tokens, 1)
        }
        stacks = self._stacks(document, marks, addresses)
        units, position = in_utf_16(text), 0
        for place, tokens in enumerate(sentences, 1):
            start, end = tokens[0][0], tokens[-1][1]
            before, after = text[position:start], text[end:] if place == len(sentences) else ""
            spaces = f";{quote(before)};{quote(after)}" if before or after else ""
            yield f"\n#Sentence.id=fusen-{number}-{place}{spaces}\n"
            for line in text[start:end].split("\n"):
                yield f"#Text={_escaped(line, _RESERVED_IN_TEXT)}\n"
            for token in tokens:
                offsets = "-".join(str(self._offset + units[edge]) for edge in token)
                word = _escaped(text[slice(*token)], _RESERVED_IN_TEXT)
                yield "\t".join(
                    [addresses[token], offsets, word, *self._cells(stacks[token]), "\n"]
                )
            position = end
        self._offset += units[-1] + 1

    def _stacks(
        self, document: Document, marks: list[Mark], addresses: dict[Span, str]
    ) -> dict[Span, list[tuple[Mark, list[str]]]]:
        """For each token, the marks written on its row, each with an entry for each feature."""
        stacks: dict[Span, list[tuple[Mark, list[str]]]] = defaultdict(list)
        tokens, written = list(addresses), of_kind(marks, Kind.SPAN)
        anchors: dict[tuple[str | None, Span], tuple[Span, int]] = {}
        for mark in written:
            own = next(self._ids)
            first, last = (bisect_left(tokens, (edge, 0)) for edge in mark.span)
            anchors.setdefault((mark.layer, mark.span), (tokens[first], own))
            entries = [f"{each}[{own}]" for each in _values(mark, self._spans[mark.layer])]
            for token in tokens[first:last]:
                stacks[token].append((mark, entries))
        for mark in of_kind(marks, Kind.RELATION):
            source, target = (anchors.get((self._bases.get(mark.layer), end)) for end in mark.ends)
            if source and target:
                reference = f"{addresses[source[0]]}[{source[1]}_{target[1]}]"
                entries = [*_values(mark, self._relations[mark.layer]), reference]
                stacks[target[0]].append((mark, entries))
                written.append(mark)
        self._losses.add(Loss.LOOSE, len(marks) - len(written))
        self._losses.add(Loss.DETAILS, sum(len(m.details) > bool(m.attributes) for m in written))
        self._losses.written(document, written, _HOLDS)
        return stacks

    def _cells(self, stack: list[tuple[Mark, list[str]]]) -> Iterator[str]:
        for layers, kind, extra in (
            (self._spans, Kind.SPAN, 1),
            (self._relations, Kind.RELATION, 2),
        ):
            for layer, attributes in layers.items():
                own = [
                    entries for mark, entries in stack if (mark.layer, mark.kind) == (layer, kind)
                ]
                for column in range(len(attributes) + extra):
                    yield "|".join(entries[column] for entries in own) or "_"


def _values(mark: Mark, attributes: Iterable[str]) -> list[str]:
    values = [mark.label, *map(mark.attributes.get, attributes)]
    texts = (str(each).lower() if isinstance(each, bool) else each for each in values)
    return ["*" if each in (None, "") else _escaped(str(each)) for each in texts]
