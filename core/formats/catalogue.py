"""The formats by name. Listing them imports none."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from core.errors import phrase


@dataclass(frozen=True)
class _Format:
    title: str
    function: str  # "module:name", inside this package

    def load(self) -> Callable[..., Any]:
        function: Callable[..., Any] = resolve_name(f"{__package__}.{self.function}")
        return function


@dataclass(frozen=True)
class Reader(_Format):
    """Its function takes a `Source` and yields documents."""

    can_split: bool = False
    has_line_paragraphs: bool = False  # no empty line stands between its paragraphs


@dataclass(frozen=True)
class Writer(_Format):
    """Its function takes an output, the documents, the scheme and the `Losses` to add to."""

    suffix: str  # empty for a folder


_FUSEN, _DOCCANO = phrase("Fusen JSONL"), phrase("doccano JSONL")
_PRODIGY, _LABEL_STUDIO = phrase("Prodigy JSONL"), phrase("Label Studio JSON")
_BRAT, _CONLLU, _WEBANNO = phrase("brat standoff"), phrase("CoNLL-U"), phrase("WebAnno TSV 3")
_SPACY, _CSV, _XLSX = phrase("spaCy DocBin"), phrase("CSV table"), phrase("Excel workbook")

READERS = {
    "fusen": Reader(_FUSEN, "jsonl:read"),
    "text": Reader(phrase("Plain text"), "prose.plain:read", True),
    "markdown": Reader(phrase("Markdown"), "prose.plain:read", True),
    "docx": Reader(phrase("Word document"), "prose.word:read", True, True),
    "pdf": Reader(phrase("PDF"), "prose.pdf:read", True),
    "aozora": Reader(phrase("Aozora Bunko text"), "prose.aozora:read", True, True),
    "csv": Reader(_CSV, "tables.separated:read"),
    "tsv": Reader(phrase("TSV table"), "tables.separated:read_tabs"),
    "xlsx": Reader(_XLSX, "tables.workbook:read"),
    "doccano": Reader(_DOCCANO, "doccano:read"),
    "prodigy": Reader(_PRODIGY, "prodigy:read"),
    "label-studio": Reader(_LABEL_STUDIO, "label_studio.reader:read"),
    "brat": Reader(_BRAT, "brat.reader:read"),
    "conll": Reader(phrase("CoNLL"), "tokens.conll:read"),
    "conllu": Reader(_CONLLU, "tokens.conllu:read"),
    "webanno": Reader(_WEBANNO, "webanno.reader:read"),
    "spacy": Reader(_SPACY, "docbin.reader:read"),
    "knp": Reader(phrase("KNP"), "knp:read"),
}
WRITERS = {
    "fusen": Writer(_FUSEN, "jsonl:write", ".jsonl"),
    "doccano": Writer(_DOCCANO, "doccano:write", ".jsonl"),
    "prodigy": Writer(_PRODIGY, "prodigy:write", ".jsonl"),
    "label-studio": Writer(_LABEL_STUDIO, "label_studio.writer:write", ".json"),
    "brat": Writer(_BRAT, "brat.writer:write", ""),
    "conll": Writer(phrase("CoNLL (IOB2)"), "tokens.conll:write", ".conll"),
    "conll-iob1": Writer(phrase("CoNLL (IOB1)"), "tokens.conll:write_iob1", ".conll"),
    "conll-bilou": Writer(phrase("CoNLL (BILOU)"), "tokens.conll:write_bilou", ".conll"),
    "conllu": Writer(_CONLLU, "tokens.conllu:write", ".conllu"),
    "webanno": Writer(_WEBANNO, "webanno.writer:write", ".tsv"),
    "spacy": Writer(_SPACY, "docbin.writer:write", ".spacy"),
    "csv": Writer(_CSV, "tables.separated:write", ".csv"),
    "xlsx": Writer(_XLSX, "tables.workbook:write", ".xlsx"),
    "html": Writer(phrase("Web page"), "page:write", ".html"),
}
