"""CoNLL-U, of which Fusen takes the text and the entities in the last column."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO

from core.documents import ENTITIES, Document, Review
from core.errors import message
from core.formats.losses import Holds, Losses
from core.formats.records import encoded
from core.formats.source import RowError, Source
from core.formats.tokens.joining import Sentence, Token, comment_of, joined, notes_of, spacing_notes
from core.formats.tokens.layout import TAG
from core.formats.tokens.tags import tagged
from core.scheme import Scheme

_ID = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")
_ENTITY_KEYS = ("NE", "NER", "ner", "name")
_ENTITY = re.compile(rf"[\t|](?:{'|'.join(_ENTITY_KEYS)})=(O\b|[BILUES]-)")
_COLUMNS = 10


def read(source: Source) -> Iterator[Document]:
    # Where a file has entities and never writes O, a sentence without a tag has none.
    prefixes = set(_ENTITY.findall(source.head))
    omits_o = bool(prefixes) and "O" not in prefixes
    return joined(source.parsed(source.blocks(), partial(_sentence, omits_o)))


def _sentence(omits_o: bool, lines: list[str]) -> Sentence:
    comments: dict[str, str] = {}
    groups: list[tuple[Token, list[Token]]] = []  # a token as written, and the words it holds
    last_inside, has_tags = 0, omits_o
    for number, line in enumerate(lines):
        if line.startswith("#"):
            comments.update([comment_of(line)])
            continue
        cells = line.rstrip().split("\t")
        found = _ID.fullmatch(cells[0])
        if not found or len(cells) != _COLUMNS or not cells[1]:
            raise RowError(number, message("a word needs ten columns with tabs between them."))
        notes = notes_of(cells[-1])
        tag = next((notes[key] for key in _ENTITY_KEYS if TAG.fullmatch(notes.get(key, ""))), None)
        has_tags |= tag is not None
        token = Token(cells[1], [tag or "O"], notes)
        if found[3]:  # an empty node, which is not in the text
            continue
        if groups and int(found[1]) <= last_inside:
            groups[-1][1].append(token)
        else:
            groups.append((token, []))
            last_inside = int(found[2] or 0)
    tokens = [token for group in groups for token in _written(*group)]
    return Sentence(tokens, [" "] * len(tokens), comments, has_tags)


def _written(token: Token, words: list[Token]) -> list[Token]:
    """A token such as Bob's is cut into its words, whose tags may differ. "Zum" cannot be cut."""
    if "".join(word.form for word in words) == token.form:
        for word in words:
            word.notes = token.notes if word is words[-1] else {"SpaceAfter": "No"}
        return words
    token.tags = next((each.tags for each in (token, *words) if each.tags != ["O"]), ["O"])
    return [token]


def write(output: BinaryIO, documents: Iterable[Document], _: Scheme, losses: Losses) -> None:
    for number, document in enumerate(documents, 1):
        sentences, marks = tagged(document, "bilou", losses)
        if not sentences:
            continue
        is_annotated = bool(marks or document.finishers(ENTITIES))
        losses.written(
            document, marks, Holds.META | Holds.LANGUAGE, [Review(ENTITIES)] * is_annotated
        )
        text = document.text
        tokens = [token for sentence in sentences for token, _ in sentence]
        notes = iter(spacing_notes(text, tokens, [" "] * len(tokens)))
        lines = ["# newdoc"]
        if document.lang:
            lines.append(f"# lang = {document.lang}")
        if document.meta:
            lines.append(f"# meta = {encoded(document.meta).decode()}")
        for place, sentence in enumerate(sentences, 1):
            whole = " ".join(text[sentence[0][0][0] : sentence[-1][0][1]].split())
            lines += f"# sent_id = {number}-{place}", f"# text = {whole}"
            for index, ((start, end), tag) in enumerate(sentence, 1):
                last = "|".join([f"NE={tag}"] * is_annotated + next(notes)) or "_"
                lines.append("\t".join([str(index), text[start:end], *"_______", last]))
            lines.append("")
        output.write("".join(f"{line}\n" for line in lines).encode())
