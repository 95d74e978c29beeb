"""Spans as a tag on each token: IOB1, IOB2 and BILOU."""

from collections.abc import Iterable, Iterator, Sequence

from core.documents import Document, Mark, Span
from core.formats.losses import Holds, Loss, Losses
from core.formats.tokens.cutting import flattened, sentences_of


def tagged(
    document: Document, scheme: str, losses: Losses
) -> tuple[list[list[tuple[Span, str]]], list[Mark]]:
    """The sentences with a tag for each token, and the marks that those tags hold."""
    spans = losses.trimmed(document.text, losses.held(document, Holds.NOTHING))
    marks = flattened(spans)
    losses.add(Loss.OVERLAPS, len(spans) - len(marks))
    sentences = sentences_of(document.text, [mark.span for mark in marks])
    losses.add(Loss.EMPTY, not sentences)
    waiting = [(*mark.span, losses.name(mark.label or "", r"[\s|]")) for mark in reversed(marks)]
    result = []
    for sentence in sentences:
        tags: list[str] = []
        for start, end in sentence:
            if not waiting or start < waiting[-1][0]:
                tags.append("O")
                continue
            first, last, label = waiting[-1]
            follows_its_like = bool(tags) and tags[-1][2:] == label
            tags.append(f"{_prefix(scheme, start == first, end == last, follows_its_like)}-{label}")
            if end == last:
                waiting.pop()
        result.append(list(zip(sentence, tags, strict=True)))
    return result, marks


def _prefix(scheme: str, is_first: bool, is_last: bool, follows_its_like: bool) -> str:
    if scheme == "bilou" and is_last:
        return "U" if is_first else "L"
    return "B" if is_first and (scheme != "iob1" or follows_its_like) else "I"


def spans_of(tokens: Sequence[Span], tags: Iterable[str]) -> Iterator[tuple[Span, str]]:
    """Reads any of the schemes, since none gives a tag another meaning than the others do."""
    start, end, label = 0, 0, None
    for token, tag in zip(tokens, tags, strict=True):
        if label is not None and (tag[0] in "OBUS" or tag[2:] != label):
            yield (start, end), label
            label = None
        if tag != "O":
            start, end, label = token[0] if label is None else start, token[1], tag[2:]
            if tag[0] in "LEUS":
                yield (start, end), label
                label = None
    if label is not None:
        yield (start, end), label
