"""PDF: the text of its pages, with an empty line wherever the page leaves one."""

from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from statistics import median_low
from typing import Any

import pypdfium2

from core.documents import Document
from core.errors import FusenError, Progress, message
from core.formats.counting import utf_16_length
from core.formats.source import Source

_PARAGRAPH_GAP = 1.4  # times the usual distance between lines
_HYPHENS = str.maketrans("", "", "\ufffe\x02")  # PDFium's signs for a word broken over lines


def read(source: Source) -> Iterator[Document]:
    has_text, blank = False, 0
    pages = []
    for text in _pages(source):
        has_text |= bool(text)
        blank += not text
        if text and source.options.split != "file":
            yield Document(text)  # at once, so that a preview need not wait for the last page
        elif text:
            pages.append(text)
    if not has_text:
        raise FusenError(
            "{file} holds no text, so it may be a scan. Run text recognition (OCR) on it first.",
            file=source.name,
        )
    if blank:
        remark = message(
            "Pages of {file} that hold no text: {count:,}", file=source.name, count=blank
        )
        source.options.report(Progress(remark))
    if pages:
        yield Document("\n\n".join(pages))


def _pages(source: Source) -> Iterator[str]:
    try:
        with closing(pypdfium2.PdfDocument(source.rewound().read())) as pdf:
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as characters:
                    yield _text(characters)
    except pypdfium2.PdfiumError as error:
        raise source.damaged() from error


def _text(characters: Any) -> str:
    lines = characters.get_text_range().split("\r\n")
    if len(lines) > 2:
        starts = accumulate((utf_16_length(line) + 2 for line in lines[:-1]), initial=0)
        last = characters.count_chars() - 1
        heights = [characters.get_charbox(min(start, last), loose=True)[1] for start in starts]
        drops = [above - below for above, below in pairwise(heights)]
        usual = median_low([drop for drop in drops if drop > 1] or [float("inf")])
        for number, drop in enumerate(drops):
            lines[number] += "\n" * (drop > _PARAGRAPH_GAP * usual)
    return str("\n".join(lines).translate(_HYPHENS).strip())
