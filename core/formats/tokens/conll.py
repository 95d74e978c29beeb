"""CoNLL: a token a line with its tag, and an empty line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO

from core.documents import ENTITIES, Document, Review
from core.errors import message
from core.formats.losses import Holds, Losses
from core.formats.source import RowError, Source
from core.formats.tokens.joining import (
    Sentence,
    Token,
    comment_of,
    joined,
    notes_of,
    spacing_notes,
    usual_gaps,
)
from core.formats.tokens.layout import DOCUMENT_START, Layout, is_piped, layout_of, rows_of, sample
from core.formats.tokens.tags import tagged
from core.scheme import Scheme

_SPACING = re.compile(r"Spaces?(?:After|Before)=")


def read(source: Source) -> Iterator[Document]:
    layout = layout_of(sample(source.head)) or Layout()
    return joined(source.parsed(_blocks(source), partial(_sentence, layout)))


def _blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    rows = sample(source.head)
    if rows and 2 * sum(map(is_piped, rows)) > len(rows):
        return ((number, [line]) for number, line in source.lines() if line.strip())
    return source.blocks()


def _sentence(layout: Layout, lines: list[str]) -> Sentence:
    tokens, comments = [], {}
    for number, line in enumerate(lines):
        if line.startswith(DOCUMENT_START):
            comments["newdoc"] = ""
            continue
        rows = rows_of(line)
        # A line that starts with # is a token if it has a tag where a token does.
        is_remark = line.startswith("#") and (layout.token > 0 or re.match(r"# \S+( id)? = ", line))
        if is_remark or not all(map(layout.fits, rows)):
            if not line.startswith("#"):
                raise RowError(
                    number, message("this is not a token with a tag such as B-PER or O.")
                )
            comments.update([comment_of(line)])
            continue
        for row in rows:
            notes = notes_of(row[-2]) if len(row) > 2 and _SPACING.match(row[-2]) else {}
            tokens.append(Token(row[layout.token] or " ", [row[i] for i in layout.tags], notes))
    return Sentence(tokens, usual_gaps([token.form for token in tokens]), comments)


def write(
    output: BinaryIO, documents: Iterable[Document], _: Scheme, losses: Losses, tags: str = "iob2"
) -> None:
    for document in documents:
        sentences, marks = tagged(document, tags, losses)
        if not sentences:
            continue
        losses.written(document, marks, Holds.NOTHING, [Review(ENTITIES)])
        text = document.text
        forms = [[text[start:end] for (start, end), _ in sentence] for sentence in sentences]
        tokens = [token for sentence in sentences for token, _ in sentence]
        usual = [gap for sentence in forms for gap in usual_gaps(sentence)]
        notes = iter(spacing_notes(text, tokens, usual))
        lines = [f"{DOCUMENT_START} -X- O O\n\n"]
        for words, sentence in zip(forms, sentences, strict=True):
            for word, (_span, tag) in zip(words, sentence, strict=True):
                lines.append(f"{word}\t{'|'.join(next(notes)) or '_'}\t{tag}\n")
            lines.append("\n")
        output.write("".join(lines).encode())


write_iob1 = partial(write, tags="iob1")
write_bilou = partial(write, tags="bilou")
