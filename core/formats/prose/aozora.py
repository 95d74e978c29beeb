"""Aozora Bunko's text: the work without its markup, and its ruby as readings."""

import re
from collections.abc import Iterator
from contextlib import suppress

import regex

from core.documents import READINGS, Document
from core.formats.marks import span_mark
from core.formats.source import Source

_LEGEND = re.compile(r"^-{10,}\s*\n(?=[^\n]*(?:【|《|［＃))(?s:.*?)^-{10,}[^\n]*\n", re.MULTILINE)
_TITLE = re.compile(r"\s*((?:[^\r\n。]{1,80}\r?\n){1,6})\r?\n")
_COLOPHON = re.compile(r"^(?:底本[：:]|［＃本文終わり］)", re.MULTILINE)
_NOTE = regex.compile(r"(※)?(?P<note>［＃(?:[^［］\r\n]|(?&note)|［[^［］\r\n]*］)*+］)")
_MEN_KU_TEN = re.compile(r"(?:水準|、)([12])-(\d{1,2})-(\d{1,2})(?=[、］])")
_CODE_POINT = re.compile(r"U\+(?![Dd][89A-Fa-f]\w\w\b)([0-9A-Fa-f]{4,5})\b")
_RUBY = re.compile(r"(?:｜([^｜《》\r\n]+))?《([^《》\r\n]+)》")
# Without ｜, ruby belongs to the run of one script before it.
_BASE = regex.compile(
    r"(?r)(?:[\p{Han}々〆ヶ〇※]+|[\p{Hiragana}〳-〵]+|[\p{Katakana}ー]+|[\p{Latin}\p{Greek}\p{Cyrillic}'’]+"
    r"|\p{Nd}+|\S)\Z"
)
# Characters that a note names, but that would be taken for markup, wait as noncharacters.
_HIDE = str.maketrans("《》｜", "\ufdd0\ufdd1\ufdd2")
_SHOW = {hidden: shown for shown, hidden in _HIDE.items()}


def read(source: Source) -> Iterator[Document]:
    whole = re.sub(r"\r(?!\n)", "\n", source.text())  # as the Macintosh once ended lines
    body, legends = _LEGEND.subn("", whole, count=1)
    colophon = _COLOPHON.search(body)
    body = body[: colophon.start()] if colophon else body
    meta = {}
    if (legends or colophon) and (title := _TITLE.match(body)) and body[title.end() :].strip():
        names = _RUBY.sub(r"\1", _without_notes(title[1])).translate(_SHOW).splitlines()
        meta = {"title": names[0]} | ({"author": " ".join(names[1:])} if names[1:] else {})
        body = body[title.end() :]
    body = _without_notes(body).strip("\r\n")
    parts, marks, length, position = [], [], 0, 0
    for ruby in _RUBY.finditer(body):
        before = body[position : ruby.start()] + (ruby[1] or "")
        base = ruby[1] or (found[0] if (found := _BASE.search(before[-100:])) else "")
        parts.append(before if base else before + ruby[0])
        length += len(parts[-1])
        if base:
            marks.append(span_mark((length - len(base), length), None, READINGS, value=ruby[2]))
        position = ruby.end()
    text = "".join([*parts, body[position:]]).translate(_SHOW)
    yield Document(text, "ja", meta, tuple(marks))


def _without_notes(text: str) -> str:
    text = _NOTE.sub(lambda note: _character(note["note"]) if note[1] else "", text)
    return text.replace("／″＼", "〴〵").replace("／＼", "〳〵")


def _character(note: str) -> str:
    """The one that ※ stands for, where the note gives its code."""
    if code := _CODE_POINT.search(note):
        return chr(int(code[1], 16)).translate(_HIDE)
    if place := _MEN_KU_TEN.search(note):
        plane, row, cell = map(int, place.groups())
        with suppress(ValueError):
            encoded = b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])
            return encoded.decode("euc_jis_2004").translate(_HIDE)
    return "※"
