"""Writes a folder that brat can open: a pair of files for each text, and annotation.conf."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count, pairwise
from pathlib import Path, PurePosixPath

from core.documents import Document, Kind, Mark, Span
from core.errors import FusenError
from core.formats.brat import LINE_BREAK, UNSURE
from core.formats.losses import Holds, Loss, Losses
from core.formats.marks import of_kind
from core.scheme import Scheme

_HOLDS = Holds.RELATIONS | Holds.FRAGMENTS | Holds.DETAILS
_CONFIGURATION = "annotation.conf"
_MANIFEST = ".fusen-export"  # lists what an export wrote, which is all that the next may replace
_LONGEST_NAME = 200  # bytes


def write(folder: Path, documents: Iterable[Document], scheme: Scheme, losses: Losses) -> None:
    writer = _Writer(scheme, losses)
    with _replacing(folder.resolve()) as draft:
        with (draft / _MANIFEST).open("w", encoding="utf-8") as manifest:
            for number, document in enumerate(documents, 1):
                name = next(each for each in _names(document, number) if _is_free(draft, each))
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / f"{name}.txt").write_bytes(document.text.encode())
                (draft / f"{name}.ann").write_bytes(writer.standoff(document, name).encode())
                manifest.write(f"{name}\n")
        (draft / _CONFIGURATION).write_bytes(writer.configuration().encode())


def _names(document: Document, number: int) -> Iterator[str]:
    """The name that it was imported under, if that is a safe one, and then numbers."""
    given = str(document.meta.get("file") or "")
    is_plain = given.isprintable() and not set(given) & set('\\:*?"<>|')
    is_inside = all(part and part[0] not in ".~" for part in given.split("/"))
    if is_plain and is_inside and len(given.encode()) <= _LONGEST_NAME:
        yield str(PurePosixPath(given).with_suffix(""))
    yield f"{number:07}"
    yield from (f"{number:07}_{again}" for again in count(2))


def _is_free(folder: Path, name: str) -> bool:
    is_blocked = any((folder / parent).is_file() for parent in PurePosixPath(name).parents)
    return not is_blocked and not any((folder / f"{name}.{e}").exists() for e in ("txt", "ann"))


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    draft, old = (
        folder.with_name(f".{folder.name}.{os.getpid()}.{end}") for end in ("part", "old")
    )
    _check_replaceable(folder)
    draft.mkdir()
    try:
        yield draft
        _check_replaceable(folder)  # again, since an export can take minutes
        if folder.exists():
            folder.rename(old)
        try:
            draft.rename(folder)
        except OSError:
            old.rename(folder)
            raise
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _check_replaceable(folder: Path) -> None:
    manifest = folder / _MANIFEST
    ours = set(manifest.read_text("utf-8", "replace").split("\n")) if manifest.is_file() else set()

    def is_ours(path: Path) -> bool:
        name = path.relative_to(folder).as_posix()
        is_pair = path.suffix in (".txt", ".ann") and name.removesuffix(path.suffix) in ours
        return bool(ours) and (is_pair or name in (_MANIFEST, _CONFIGURATION) or path.is_dir())

    if folder.is_file() or not all(map(is_ours, folder.rglob("*"))):
        raise FusenError(
            "{file} holds something else already. Export to a new or empty folder.", file=folder
        )


class _Writer:
    def __init__(self, scheme: Scheme, losses: Losses) -> None:
        self._losses = losses
        self._types: dict[Kind, dict[str, None]] = {Kind.SPAN: {}, Kind.RELATION: {}}
        self._attributes: dict[str, dict[str, None]] = {}
        for layer in scheme.layers:
            names = (Losses().name(label.name) for label in layer.labels)
            self._types.get(layer.kind, {}).update(dict.fromkeys(names))

    def standoff(self, document: Document, name: str) -> str:
        text, losses = document.text, self._losses
        marks = losses.linked(losses.trimmed(text, losses.held(document, _HOLDS)))
        is_named = document.meta == {"file": f"{name}.txt"}
        losses.written(document, marks, _HOLDS | Holds.META if is_named else _HOLDS)
        lines: list[str] = []
        ids: dict[Span, str] = {}
        remarks = count(1)
        for kind, letter in ((Kind.SPAN, "T"), (Kind.RELATION, "R")):
            for number, mark in enumerate(of_kind(marks, kind), 1):
                own, label = f"{letter}{number}", losses.name(mark.label or "")
                self._types[kind][label] = None
                if mark.ends:
                    lines.append(
                        f"{own}\t{label} Arg1:{ids[mark.ends[0]]} Arg2:{ids[mark.ends[1]]}"
                    )
                else:
                    ids.setdefault(mark.span, own)
                    lines.append(f"{own}\t{label} {self._place(text, mark)}")
                lines += (
                    f"{sign}{next(remarks)}\t{rest}" for sign, rest in self._details(mark, own)
                )
        return "".join(f"{line}\n" for line in lines)

    def _place(self, text: str, mark: Mark) -> str:
        gaps = ((before[1], after[0]) for before, after in pairwise(mark.pieces))
        self._losses.add(Loss.JOINED, any(LINE_BREAK.fullmatch(text, *gap) for gap in gaps))
        pieces: list[Span] = []
        for start, end in mark.pieces:
            breaks = [
                edge for found in LINE_BREAK.finditer(text, start, end) for edge in found.span()
            ]
            pieces += zip([start, *breaks[1::2]], [*breaks[::2], end], strict=True)
        offsets = ";".join(f"{start} {end}" for start, end in pieces)
        return f"{offsets}\t{' '.join(text[start:end] for start, end in pieces)}"

    def _details(self, mark: Mark, own: str) -> Iterator[tuple[str, str]]:
        rest = dict(mark.details)
        attributes = dict(rest.pop("attributes")) if mark.attributes else {}
        if rest.pop("unsure", False):
            attributes[UNSURE] = True
        for given, value in attributes.items():
            if value is not False and value not in (None, ""):
                name = self._losses.name(given)
                choice = "" if value is True else self._losses.name(str(value))
                self._attributes.setdefault(name, {})[choice] = None
                yield "A", f"{name} {own} {choice}".rstrip()
        if note := rest.pop("note", None):
            yield "#", f"AnnotatorNotes {own}\t" + "\v".join(str(note).splitlines())
        self._losses.add(Loss.DETAILS, bool(rest))

    def configuration(self) -> str:
        lines = ["[entities]", *self._types[Kind.SPAN], "", "[relations]"]
        lines += (f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in self._types[Kind.RELATION])
        lines += ["<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"]
        lines += ["", "[events]", "", "[attributes]"]
        for name, choices in self._attributes.items():
            values = "|".join(filter(None, choices))
            lines.append(f"{name}\tArg:<ANY>" + (f", Value:{values}" if values else ""))
        return "\n".join(lines) + "\n"
