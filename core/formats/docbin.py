"""spaCy's DocBin: msgpack, compressed, with nothing pickled in it."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import BinaryIO

import numpy as np
from msgspec import msgpack
from spacy.tokens import Doc, DocBin
from spacy.tokens import Span as TokenSpan
from spacy.vocab import Vocab

from core.documents import CATEGORIES, ENTITIES, Document, Kind, Mark, Review, Status
from core.formats.archives import unpacking
from core.formats.losses import Holds, Loss, Losses
from core.formats.marks import category_mark, document_of, fitted, of_kind, span_mark
from core.formats.records import encoded, parsed
from core.formats.source import Source, check_unpacked
from core.formats.spool import surveyed
from core.formats.tokens.cutting import flattened, spaced_tokens
from core.scheme import Scheme

_HOLDS = Holds.CATEGORIES | Holds.LAYERS | Holds.META | Holds.LANGUAGE
_ATTRIBUTES = ("ENT_IOB", "ENT_TYPE")
_SPANCAT = "sc"  # the span group that spaCy trains on unless told otherwise
_OWN = "fusen"  # in user_data: metadata, language, and the layer that the entities are of
_BATCH = 1000
_CHUNK = 2**16


def read(source: Source) -> Iterator[Document]:
    with unpacking(source):
        unpacker, size = zlib.decompressobj(), 0
        for chunk in iter(partial(source.rewound().read, _CHUNK), b""):
            size += len(unpacker.decompress(chunk))
            check_unpacked(size, source.name)
        docs = DocBin().from_bytes(source.rewound().read()).get_docs(Vocab())
    while True:
        with unpacking(source):
            batch = [_document(doc) for doc in islice(docs, _BATCH)]
        if not batch:
            return
        yield from batch


def _document(doc: Doc) -> Document:
    own = parsed(doc.user_data.get(_OWN, "{}"))
    main, text = own.get("layer", ENTITIES), doc.text
    groups = [(main, doc.ents)]
    groups += [(main if key == _SPANCAT else key, group) for key, group in doc.spans.items()]
    marks = [
        span_mark(fitted(span.start_char, span.end_char, len(text)), span.label_, layer)
        for layer, spans in groups
        for span in spans
    ]
    for label, score in doc.cats.items():
        if score == 1:
            marks.append(category_mark(str(label)))
        elif score >= 0.5:  # only a model is unsure
            marks.append(category_mark(str(label), status=Status.SUGGESTED, score=float(score)))
    reviews = [Review(mark.layer) for mark in marks if mark.layer not in (main, CATEGORIES)]
    is_complete = bool(doc) and doc.has_annotation("ENT_IOB", require_complete=True)
    if is_complete or (_SPANCAT in doc.spans and not own):
        reviews.append(Review(main))
    if doc.cats and all(score in (0, 1) for score in doc.cats.values()):
        reviews.append(Review(CATEGORIES))
    return document_of(text, marks, own.get("meta"), reviews, own.get("lang"))


def write(output: BinaryIO, documents: Iterable[Document], scheme: Scheme, losses: Losses) -> None:
    writer = _Writer(scheme, losses)
    with surveyed(documents, writer.survey) as again:
        batches = iter(lambda: list(islice(again, _BATCH)), [])
        _write_joined(output, (writer.packed(batch) for batch in batches))


class _Writer:
    def __init__(self, scheme: Scheme, losses: Losses) -> None:
        self._scheme, self._losses = scheme, losses
        self._span_layers: dict[str, None] = {}
        self._categories: dict[str, dict[str, None]] = {}  # each layer's labels

    def survey(self, document: Document) -> None:
        for mark in Losses().held(document, _HOLDS):
            if mark.kind is Kind.SPAN:
                self._span_layers[mark.layer] = None
            elif mark.layer in self._categories:
                self._categories[mark.layer][mark.label or ""] = None
            else:
                layer = self._scheme.layer(mark.layer)
                names = [label.name for label in layer.labels] if layer else []
                self._categories[mark.layer] = dict.fromkeys([*names, mark.label or ""])

    def packed(self, documents: list[Document]) -> DocBin:
        vocab = Vocab()  # a new one each time, since it keeps every word that it sees
        docs = (self._doc(document, vocab) for document in documents)
        return DocBin(_ATTRIBUTES, store_user_data=True, docs=docs)

    def _doc(self, document: Document, vocab: Vocab) -> Doc:
        text, losses = document.text, self._losses
        marks = losses.trimmed(text, losses.held(document, _HOLDS))
        spans, labels = of_kind(marks, Kind.SPAN), of_kind(marks, Kind.DOCUMENT)
        tokens = spaced_tokens(text, [mark.span for mark in spans])
        doc = Doc(vocab, [text[s:e] for s, e, _ in tokens], [is_spaced for *_, is_spaced in tokens])
        firsts = {start: number for number, (start, _, _) in enumerate(tokens)}
        lasts = {end: number + 1 for number, (_, end, _) in enumerate(tokens)}

        def placed(own: Iterable[Mark]) -> list[TokenSpan]:
            return [TokenSpan(doc, firsts[m.span[0]], lasts[m.span[1]], m.label or "") for m in own]

        main = (
            ENTITIES if ENTITIES in self._span_layers else next(iter(self._span_layers), ENTITIES)
        )
        own = [mark for mark in spans if mark.layer == main]
        entities = flattened(own)
        losses.add(Loss.SPANCAT_ONLY, len(own) - len(entities))
        # An unfinished text must not teach that all its unmarked words are outside a name.
        is_finished = bool(document.finishers(main))
        doc.set_ents(placed(entities), default="outside" if is_finished else "missing")
        doc.spans[_SPANCAT] = placed(own)
        others = dict.fromkeys(mark.layer for mark in spans if mark.layer != main)
        for layer in others:
            doc.spans[layer] = placed(mark for mark in spans if mark.layer == layer)
        asked = {m.layer for m in labels} | set(filter(document.finishers, self._categories))
        doc.cats = {name: 0.0 for layer in sorted(asked) for name in self._categories[layer]}
        doc.cats |= {mark.label or "": 1.0 for mark in labels}
        about = {"layer": main, "lang": document.lang, "meta": document.meta}
        doc.user_data[_OWN] = encoded(about).decode()
        losses.add(Loss.LAYERS, sum(mark.layer != CATEGORIES for mark in labels))
        reviews = map(Review, [*asked, *others, *[main] * is_finished])
        losses.written(document, marks, _HOLDS, reviews)
        return doc


def _write_joined(output: BinaryIO, batches: Iterable[DocBin]) -> None:
    """As `DocBin.to_bytes` of them all would, without holding them all."""
    arrays = ("tokens", "spaces", "lengths")
    lists = ("strings", "cats", "flags", "span_groups", "user_data")
    with ExitStack() as stack:
        spools = {name: stack.enter_context(TemporaryFile()) for name in arrays + lists}
        sizes = dict.fromkeys(spools, 0)  # in bytes of an array, in items of a list
        for batch in batches:
            lengths = [np.array([len(tokens) for tokens in batch.tokens], dtype="int32")]
            for name, parts in zip(arrays, (batch.tokens, batch.spaces, lengths), strict=True):
                sizes[name] += spools[name].write(b"".join(part.tobytes() for part in parts))
            for name in lists:
                items = sorted(batch.strings) if name == "strings" else getattr(batch, name)
                spools[name].writelines(map(msgpack.encode, items))
                sizes[name] += len(items)
        packer, empty = zlib.compressobj(), DocBin(_ATTRIBUTES)
        start = ("version", empty.version, "attrs", [int(each) for each in empty.attrs])
        opening = bytes([0x80 + 2 + len(spools)])  # msgpack's sign for a map of so many
        output.write(packer.compress(opening + b"".join(map(msgpack.encode, start))))
        for name, spool in spools.items():
            sign = b"\xc6" if name in arrays else b"\xdd"  # bytes or a list, and then how many
            output.write(packer.compress(msgpack.encode(name) + sign + sizes[name].to_bytes(4)))
            spool.seek(0)
            output.writelines(map(packer.compress, iter(partial(spool.read, _CHUNK), b"")))
        output.write(packer.flush())
