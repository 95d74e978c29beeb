"""Rebuilds the text from its sentences, and places the rows in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from urllib.parse import unquote

from core.documents import Document
from core.errors import FusenError, message
from core.formats.counting import UTF_16, is_quoted, recounted, utf_16_length
from core.formats.marks import document_of, misquoted
from core.formats.source import RowError, Source
from core.formats.webanno.layers import Annotations, Layer, Row, layer_from, unescaped

_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,12})-(\d{1,12})\t([^\t]*)\t?(.*)", re.S)
_OWN_ID = re.compile(r"#Sentence\.id=fusen-(\d+)-\d+(?:;(\S*);(\S*))?")
_WIDEST_GAP = 10_000


@dataclass
class _Sentence:
    line: int
    layers: list[Layer]
    document: tuple[int, str]  # which header it is under, and which of Fusen's texts it is of
    before: str | None = None
    after: str = ""
    texts: list[str] = field(default_factory=list)
    rows: list[tuple[int, str]] = field(default_factory=list)


def read(source: Source) -> Iterator[Document]:
    runs = (list(run) for _, run in groupby(_sentences(source), lambda each: each.document))
    return source.parsed(((run[0].line, run) for run in runs), _document)


def _sentences(source: Source) -> Iterator[_Sentence]:
    if not re.match(r"\s*#FORMAT=WebAnno TSV 3", source.head):
        raise FusenError("{file} does not begin as WebAnno TSV 3 does.", file=source.name)
    layers: list[Layer] = []
    header, sentence = 0, None
    for number, line in source.lines():
        if sentence and sentence.rows and line.startswith("#"):
            yield sentence
            sentence = None
        if line.startswith("#FORMAT="):
            layers, header = [], number
        elif line.startswith(("#T_SP=", "#T_CH=", "#T_RL=")):
            layers.append(layer_from(line, layers))
        elif line.strip():
            sentence = sentence or _Sentence(number, layers, (header, ""))
            if line.startswith("#Text="):
                sentence.texts.append(unescaped(line.removeprefix("#Text=")))
            elif own := _OWN_ID.match(line):
                sentence.document = header, own[1]
                sentence.before, sentence.after = unquote(own[2] or ""), unquote(own[3] or "")
            elif not line.startswith("#"):
                sentence.rows.append((number, line))
    if sentence and sentence.rows:
        yield sentence


def _document(sentences: list[_Sentence]) -> Document:
    layers, first_line = sentences[0].layers, sentences[0].line
    width = sum(layer.width for layer in layers)
    parts: list[str] = []
    rows: list[Row] = []
    length = units = 0  # of the text so far, and where the file counts it to end
    for sentence in sentences:
        text, origin = "\n".join(sentence.texts), None
        for number, line in sentence.rows:
            found = _ROW.fullmatch(line)
            cells = found[5].split("\t")[:width] if found else []
            if not found or len(cells) < width or not all(cells):
                cause = message("this row does not have the columns that the header names.")
                raise RowError(number - first_line, cause)
            start, end = int(found[2]), int(found[3])
            if origin is None:
                # Other tools' files say only how much white space there was.
                origin, spaces = start, " " * min(start - units, _WIDEST_GAP)
                parts.append(spaces if sentence.before is None else sentence.before)
                length += len(parts[-1])
            span = recounted(text, (start - origin, end - origin), UTF_16)
            spellings = (found[4], unescaped(found[4]))
            if not span or not any(is_quoted(text, [span], each) for each in spellings):
                raise RowError(number - first_line, misquoted(start, end, found[4]).message)
            rows.append(Row(found[1], (length + span[0], length + span[1]), cells))
        parts += text, sentence.after
        length += len(text) + len(sentence.after)
        units = (origin or 0) + utf_16_length(text)
    return document_of("".join(parts), Annotations(layers, rows).marks())
