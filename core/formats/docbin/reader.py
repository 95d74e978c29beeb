"""Takes a DocBin's text, entities, span groups and categories."""

import zlib
from collections.abc import Iterator
from functools import partial
from itertools import accumulate

import numpy as np
from msgspec import Raw, Struct, msgpack
from spacy.attrs import IDS
from spacy.strings import StringStore

from core.documents import CATEGORIES, ENTITIES, Document, Mark, Review, Status
from core.formats.archives import unpacking
from core.formats.docbin import ATTRIBUTES, CHUNK, MISSING, OWN, SPAN, SPANCAT
from core.formats.marks import category_mark, document_of, fitted, span_mark
from core.formats.records import Record, parsed, shaped
from core.formats.source import Source, check_unpacked
from core.formats.tokens.tags import spans_of

_PREFIXES = "OIOB"  # by the value of ENT_IOB


class _Bin(Struct):
    attrs: list[int]
    tokens: memoryview
    spaces: memoryview
    lengths: memoryview
    strings: list[str]
    cats: list[Raw]
    span_groups: list[bytes] | None = None
    user_data: list[bytes | None] | None = None


class _Group(Struct):
    name: str
    spans: list[bytes]


class _Own(Struct):
    layer: str | None = None
    lang: str | None = None
    meta: Record | None = None


def read(source: Source) -> Iterator[Document]:
    with unpacking(source):
        docs = _Docs(msgpack.decode(_unpacked(source), type=_Bin))
    for number in range(len(docs.starts) - 1):
        with unpacking(source):
            document = docs.document(number)
        yield document


def _unpacked(source: Source) -> bytearray:
    unpacker, content = zlib.decompressobj(), bytearray()
    for chunk in iter(partial(source.rewound().read, CHUNK), b""):
        content += unpacker.decompress(chunk)
        check_unpacked(len(content), source.name)
    return content


class _Docs:
    def __init__(self, packed: _Bin) -> None:
        self._packed = packed
        self._strings = StringStore(packed.strings)
        self._tokens = np.frombuffer(packed.tokens, "uint64").reshape(-1, len(packed.attrs))
        self.starts = [0, *accumulate(np.frombuffer(packed.lengths, "int32").tolist())]

    def document(self, number: int) -> Document:
        rows = slice(self.starts[number], self.starts[number + 1])
        orths, iobs, types = (self._column(name, rows) for name in ATTRIBUTES)
        words = [self._strings[orth] for orth in orths]
        spaced = [w + " " * bool(s) for w, s in zip(words, self._packed.spaces[rows], strict=True)]
        text, starts = "".join(spaced), accumulate(map(len, spaced), initial=0)
        tokens = [(start, start + len(word)) for word, start in zip(words, starts, strict=False)]
        tags = (
            f"{_PREFIXES[iob]}-{self._strings[label]}" if label and _PREFIXES[iob] != "O" else "O"
            for iob, label in zip(iobs, types, strict=True)
        )
        own, groups = self._own(number), dict(self._groups(number))
        main = own.layer or ENTITIES
        marks = [span_mark(span, label, main) for span, label in spans_of(tokens, tags)]
        for key, group in groups.items():
            for _, _, label, _, _, start, end in map(SPAN.unpack, group.spans):
                span, layer = fitted(start, end, len(text)), main if key == SPANCAT else key
                marks.append(span_mark(span, self._strings[label], layer))
        reviews = [Review(mark.layer) for mark in marks if mark.layer != main]
        if (iobs and MISSING not in iobs) or (SPANCAT in groups and not own.layer):
            reviews.append(Review(main))
        scores = msgpack.decode(self._packed.cats[number], type=dict[str, float | bool])
        if scores and all(score in (0, 1) for score in scores.values()):
            reviews.append(Review(CATEGORIES))
        return document_of(text, [*marks, *_categories(scores)], own.meta, reviews, own.lang)

    def _column(self, name: str, rows: slice) -> list[int]:
        attrs, tokens = self._packed.attrs, self._tokens[rows]
        if IDS[name] not in attrs:
            return [0] * len(tokens)
        return list(tokens[:, attrs.index(IDS[name])].tolist())

    def _own(self, number: int) -> _Own:
        given = self._packed.user_data[number] if self._packed.user_data else None
        if not given or OWN.encode() not in given:
            return _Own()
        return shaped(parsed(msgpack.decode(given).get(OWN, "{}")), _Own)

    def _groups(self, number: int) -> Iterator[tuple[str, _Group]]:
        given = self._packed.span_groups[number] if self._packed.span_groups else b""
        groups = msgpack.decode(given) if given else []
        for packed in groups:
            group = msgpack.decode(packed, type=_Group)
            # Older versions wrote a list, in which a group's name is its key.
            keys = groups[packed] if isinstance(groups, dict) else [group.name]
            yield from ((str(key), group) for key in keys)


def _categories(scores: dict[str, float]) -> Iterator[Mark]:
    for label, score in scores.items():
        if score == 1:
            yield category_mark(label)
        elif 0.5 <= score < 1:  # only a model is unsure
            yield category_mark(label, status=Status.SUGGESTED, score=score)
