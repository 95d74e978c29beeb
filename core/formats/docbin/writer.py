"""Writes what spaCy trains on: `ents` for ner, `spans["sc"]` for spancat, `cats` for textcat."""

import zlib
from array import array
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from itertools import chain
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from msgspec import msgpack
from spacy.attrs import IDS
from spacy.strings import get_string_id

from core.documents import CATEGORIES, ENTITIES, Document, Kind, Mark, Review
from core.formats.docbin import (
    ATTRIBUTES,
    BEGIN,
    CHUNK,
    INSIDE,
    MISSING,
    OUTSIDE,
    OWN,
    SPAN,
    SPANCAT,
)
from core.formats.losses import Holds, Loss, Losses
from core.formats.marks import of_kind
from core.formats.records import encoded
from core.formats.spool import surveyed
from core.formats.tokens.cutting import flattened, spaced_tokens
from core.scheme import Scheme

_HOLDS = Holds.CATEGORIES | Holds.LAYERS | Holds.META | Holds.LANGUAGE
_ARRAYS = ("tokens", "spaces", "lengths")
_LISTS = ("cats", "flags", "span_groups", "user_data")
_MAP, _BYTES, _LIST = 0x80, b"\xc6", b"\xdd"  # msgpack's signs, each followed by a size


def write(output: BinaryIO, documents: Iterable[Document], scheme: Scheme, losses: Losses) -> None:
    writer = _Writer(scheme, losses)
    # The file has one entry for each part of all the documents, so each waits in a file.
    with surveyed(documents, writer.survey) as again, ExitStack() as stack:
        spools = {name: stack.enter_context(TemporaryFile()) for name in _ARRAYS + _LISTS}
        count = 0
        for parts in map(writer.parts, again):
            count += 1
            for name, spool in spools.items():
                spool.write(parts[name] if name in _ARRAYS else msgpack.encode(parts[name]))
        packer = zlib.compressobj()
        attrs = [int(IDS[name]) for name in ATTRIBUTES]
        whole = {"version": "0.1", "attrs": attrs, "strings": sorted(writer.strings)}
        entries = b"".join(map(msgpack.encode, chain(*whole.items())))
        output.write(packer.compress(bytes([_MAP + len(whole) + len(spools)]) + entries))
        for name, spool in spools.items():
            sign, size = (_BYTES, spool.tell()) if name in _ARRAYS else (_LIST, count)
            output.write(packer.compress(msgpack.encode(name) + sign + size.to_bytes(4)))
            spool.seek(0)
            output.writelines(map(packer.compress, iter(partial(spool.read, CHUNK), b"")))
        output.write(packer.flush())


class _Writer:
    def __init__(self, scheme: Scheme, losses: Losses) -> None:
        self._scheme, self._losses = scheme, losses
        self._main: str | None = None  # the layer that becomes `ents`
        self._categories: dict[str, dict[str, None]] = {}  # each layer's labels
        self.strings: set[str] = set()

    def survey(self, document: Document) -> None:
        for mark in Losses().held(document, _HOLDS):
            if mark.kind is Kind.DOCUMENT:
                if mark.layer not in self._categories:
                    layer = self._scheme.layer(mark.layer)
                    names = [label.name for label in layer.labels] if layer else []
                    self._categories[mark.layer] = dict.fromkeys(names)
                self._categories[mark.layer][mark.label or ""] = None
            elif self._main is None or mark.layer == ENTITIES:
                self._main = mark.layer

    def parts(self, document: Document) -> dict[str, Any]:
        text, losses, main = document.text, self._losses, self._main or ENTITIES
        marks = losses.trimmed(text, losses.held(document, _HOLDS))
        spans, labels = of_kind(marks, Kind.SPAN), of_kind(marks, Kind.DOCUMENT)
        tokens = spaced_tokens(text, [mark.span for mark in spans])
        firsts = {start: number for number, (start, _, _) in enumerate(tokens)}
        lasts = {end: number + 1 for number, (_, end, _) in enumerate(tokens)}

        # An unfinished text must not teach that all its unmarked words are outside a name.
        is_finished = bool(document.finishers(main))
        unmarked = OUTSIDE if is_finished else MISSING
        rows = [[self._id(text[start:end]), unmarked, 0] for start, end, _ in tokens]
        own = [mark for mark in spans if mark.layer == main]
        entities = flattened(own)
        for mark in entities:
            for place, row in enumerate(rows[firsts[mark.span[0]] : lasts[mark.span[1]]]):
                row[1:] = INSIDE if place else BEGIN, self._id(mark.label)

        groups: dict[str, list[bytes]] = {SPANCAT: []}
        for mark in spans:
            start, end = mark.span
            packed = SPAN.pack(0, 0, self._id(mark.label), firsts[start], lasts[end], start, end)
            groups.setdefault(SPANCAT if mark.layer == main else mark.layer, []).append(packed)

        asked = {mark.layer for mark in labels} | set(filter(document.finishers, self._categories))
        settled = [*asked, *(groups.keys() - {SPANCAT}), *[main] * is_finished]
        losses.written(document, marks, _HOLDS, map(Review, settled))
        losses.add(Loss.SPANCAT_ONLY, len(own) - len(entities))
        losses.add(Loss.LAYERS, sum(mark.layer != CATEGORIES for mark in labels))
        about = {"layer": main, "lang": document.lang, "meta": document.meta}
        return {
            "tokens": array("Q", chain(*rows)),
            "spaces": bytes(is_spaced for *_, is_spaced in tokens),
            "lengths": array("i", [len(tokens)]),
            "cats": self._cats(asked, labels),
            "flags": {"has_unknown_spaces": False},
            "span_groups": _packed(groups),
            "user_data": msgpack.encode({OWN: encoded(about).decode()}),
        }

    def _cats(self, layers: set[str], labels: list[Mark]) -> dict[str | None, float]:
        every = (name for layer in sorted(layers) for name in self._categories[layer])
        return {**dict.fromkeys(every, 0.0), **{mark.label: 1.0 for mark in labels}}

    def _id(self, string: str | None) -> int:
        self.strings.add(string or "")
        return int(get_string_id(string or ""))


def _packed(groups: dict[str, list[bytes]]) -> bytes:
    """As `SpanGroups.to_bytes` has it: a map from each packed group to its keys."""
    return msgpack.encode(
        {
            msgpack.encode({"name": key, "attrs": {}, "spans": spans}): [key]
            for key, spans in groups.items()
        }
    )
