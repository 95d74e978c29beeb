"""One web page that shows the texts with their marks, and needs nothing else."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from jinja2 import Environment

from core.documents import Document, Kind, Mark
from core.formats.losses import Holds, Loss, Losses
from core.formats.marks import of_kind
from core.formats.page.template import PAGE
from core.formats.spool import surveyed
from core.scheme import Layer, Scheme

_HOLDS = ~(Holds.SUGGESTED | Holds.REJECTED | Holds.AUTHORS | Holds.HISTORY)
_SHOWN_DETAILS = {"attributes", "note", "unsure"}
_LONGEST_READING = 40  # characters; a longer value, such as a translation, goes under the text


class _Step(NamedTuple):
    """A piece of text, or a mark's opening or closing tag."""

    kind: str
    text: str = ""
    mark: Mark | None = None


def write(output: BinaryIO, documents: Iterable[Document], scheme: Scheme, losses: Losses) -> None:
    counts: Counter[tuple[str, str]] = Counter()

    def survey(document: Document) -> None:
        counts.update((mark.layer, mark.label) for mark in document.agreed() if mark.label)

    with surveyed(documents, survey) as again:
        layers = {
            name: (scheme.layer(name) or Layer(name)).with_labels(b for a, b in counts if a == name)
            for name in dict.fromkeys(layer for layer, _ in counts)
        }
        hues = {(n, label.name): label.hue for n, layer in layers.items() for label in layer.labels}
        template = Environment(autoescape=True, trim_blocks=True).from_string(PAGE)
        parts = template.generate(
            layers=layers.values(),
            counts=counts,
            hue=lambda mark: hues.get((mark.layer, mark.label), 215),
            remarks=_remarks,
            texts=(_shown(document, losses) for document in again),
        )
        output.writelines(part.encode() for part in parts)


def _shown(document: Document, losses: Losses) -> dict[str, object]:
    marks = losses.held(document, _HOLDS)
    losses.written(document, marks, _HOLDS)
    losses.add(Loss.DETAILS, sum(not _SHOWN_DETAILS.issuperset(mark.details) for mark in marks))
    placed = of_kind(marks, Kind.SPAN, Kind.POINT)
    inline = [mark for mark in placed if len(mark.value or "") <= _LONGEST_READING]
    listed = [
        mark
        for mark in marks
        if mark.ends
        or _remarks(mark)
        or len(mark.value or "") > _LONGEST_READING * (mark.start is not None)
    ]
    return {
        "document": document,
        "labels": [mark for mark in of_kind(marks, Kind.DOCUMENT) if mark.label],
        "steps": _steps(document.text, inline),
        "listed": listed,
    }


def _remarks(mark: Mark) -> str:
    attributes = (k if v is True else f"{k}: {v}" for k, v in mark.attributes.items())
    others = ("?" if mark.details.get("unsure") else "", mark.details.get("note"))
    return " · ".join(str(each) for each in (*attributes, *others) if each)


def _steps(text: str, marks: list[Mark]) -> Iterator[_Step]:
    """Elements must nest, so a span that crosses another's end is paused there and goes on."""
    pieces = [(start, end, mark) for mark in marks for start, end in mark.pieces]
    waiting = sorted(pieces, key=lambda piece: (-piece[0], piece[1]))
    inside: list[tuple[int, int, Mark]] = []
    position = 0
    for edge in sorted({len(text), *(edge for *edges, _ in pieces for edge in edges)}):
        yield _Step("text", text[position:edge])
        position, opening = edge, []
        while any(end == edge for _, end, _ in inside):
            _, end, mark = piece = inside.pop()
            yield _Step("close" if edge == end == mark.end else "pause", mark=mark)
            opening += [piece] * (end > edge)
        while waiting and waiting[-1][0] == edge:
            opening.append(waiting.pop())
        for piece in sorted(
            opening, key=lambda each: (each[1] > edge, -each[1], not each[2].label)
        ):
            yield _Step("open", mark=piece[2])
            if piece[1] > edge:
                inside.append(piece)
            else:
                yield _Step("close", mark=piece[2])
