"""Which format a file is in, judged by its content first and its name second."""

import re
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice
from typing import Any

from core.errors import FusenError
from core.formats.records import Record, good_records
from core.formats.source import Source

_RECORDS_LOOKED_AT = 200
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\]\s*$')
_BY_SUFFIX = {
    **{f".{name}": name for name in ("csv", "tsv", "docx", "xlsx", "pdf", "spacy", "knp")},
    **dict.fromkeys((".conll", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".conllu": "conllu",
    ".ann": "brat",
}
# Read as plain text, these would give their markup as the document.
_NOT_READABLE = (".doc", ".xls", ".rtf", ".ppt")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){5}\t(?:\d+|_)(?:\t[^\t]*){3}\t*")
_WEBANNO_START = re.compile(r'\s*(?:.*\n)?"?#FORMAT=WebAnno TSV')
_KNP_START = re.compile(r"\s*(?:#.*\s+)*\* (?:\d+ )?-?\d+[DPIA]\b")
_RUBY = re.compile(r"[^\s《]《[ぁ-ヿ]+》")
_AOZORA_SIGNS = re.compile(
    r"［＃[^］\n]+］|【テキスト中に現れる記号について】|^底本：", re.MULTILINE
)


def recognise(source: Source) -> str:
    if packed := _packed_format(source):
        return packed
    named = _BY_SUFFIX.get(source.suffix)
    if named in ("docx", "xlsx", "pdf", "spacy"):
        raise source.damaged()
    if named in ("markdown", "brat"):
        return named
    if source.suffix == ".txt" and source.path and source.path.with_suffix(".ann").is_file():
        return "brat"
    head = source.head
    if source.suffix in _JSON_SUFFIXES or _JSON_START.match(head):
        return _json_format(source)
    if _WEBANNO_START.match(head):
        return "webanno"
    if _KNP_START.match(head):
        return "knp"
    if named != "csv" and (tagged := _token_format(head)):
        return tagged
    if named:
        return named
    return "aozora" if _AOZORA_SIGNS.search(head) or len(_RUBY.findall(head)) > 2 else "text"


def _packed_format(source: Source) -> str | None:
    start = source.rewound().read(1024)
    if start.startswith(b"%PDF-") or (source.suffix == ".pdf" and b"%PDF-" in start):
        return "pdf"
    with suppress(zlib.error):
        if re.match(rb"[\x80-\x8f]\xa7version", zlib.decompressobj().decompress(start, 16)):
            return "spacy"
    if start.startswith(b"PK\x03\x04"):
        from core.formats.archives import members

        names = members(source)
        for name, folder in (("docx", "word/"), ("xlsx", "xl/")):
            if any(each.startswith(folder) for each in names):
                return name
        if source.suffix == ".zip":
            raise FusenError("{file} is an archive. Unpack it first.", file=source.name)
    if start.startswith((b"PK\x03\x04", b"{\\rtf")) or source.suffix in _NOT_READABLE:
        raise FusenError(
            "Fusen cannot read {file}. Save it as .docx, .xlsx or plain text.", file=source.name
        )
    return None


def _token_format(head: str) -> str | None:
    from core.formats.tokens.layout import is_tagged, sample

    rows = sample(head)
    if rows and 2 * sum(bool(_CONLLU_ROW.fullmatch(row)) for row in rows) > len(rows):
        return "conllu"
    return "conll" if is_tagged(rows) else None


def _json_format(source: Source) -> str:
    # Several are looked at, since the first texts of an export may have no marks.
    with suppress(FusenError), closing(good_records(source)) as records:
        for record in islice(records, _RECORDS_LOOKED_AT):
            if record and (name := _shape_of(record)):
                return name
    return "fusen"


def _shape_of(record: Record) -> str | None:
    annotations, label = record.get("annotations"), record.get("label")
    if _has(annotations, "layer") or (annotations == [] and "lang" in record):
        return "fusen"
    is_task = isinstance(record.get("data"), dict) and "text" not in record
    if is_task or {"annotation_id", "annotator"} <= record.keys():
        return "label-studio"
    if any(_has(value, "start", "end", "labels") for value in record.values()):
        return "label-studio"
    is_answered = record.get("answer") in ("accept", "reject", "ignore")
    spans = record.get("spans")
    has_spans = _has(spans, "start", "end", "label") or (spans == [] and "tokens" in record)
    if is_answered or has_spans or "_input_hash" in record:
        return "prodigy"
    is_doccano = (
        "annotation_approver" in record
        or (isinstance(record.get("Comments"), list) and ("entities" in record or label == []))
        or any(_has(record.get(key), "start_offset") for key in ("entities", "annotations"))
        or _has(annotations, "label", "user")
        or any(_are_triples(record.get(key)) for key in ("label", "labels", "entities"))
        or _all(label, str)
    )
    return "doccano" if is_doccano else None


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(i, kind) for i in items)


def _has(items: Any, *keys: str) -> bool:
    return _all(items, dict) and all(key in items[0] for key in keys)


def _are_triples(items: Any) -> bool:
    def types(item: Iterable[object]) -> list[bool]:
        return [isinstance(part, str) for part in item]

    return _all(items, list) and types(items[0]) == [False, False, True]
