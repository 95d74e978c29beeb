"""The search index. It only narrows down which texts to read, so it may say yes too often.

Nothing is ever taken out of it. A text that was edited is no longer `indexed` and is always
read, and undo brings the flag back with the text that it was true of.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import groupby

from sqlalchemy import Connection

from core.text.folding import fold

_PAGE = 200
_MOST_TRIGRAMS = 16
_ASCII = bytes(range(128))


@dataclass(frozen=True)
class Lookup:
    index: str
    expression: str


def add(connection: Connection, texts: Iterable[tuple[int, str]]) -> None:
    letters, trigrams = [], []
    for document_id, text in texts:
        plain, others = _by_script(fold(text))
        if others:
            letters.append((document_id, " ".join(others)))
        if len(plain) >= 3:
            trigrams.append((document_id, plain))
    _insert(connection, "letters", letters)
    _insert(connection, "trigrams", trigrams)


def add_lemmas(connection: Connection, terms: dict[int, set[str]]) -> None:
    """Leaves out a text that was edited meanwhile, or that another search has added."""
    mark = "INSERT OR IGNORE INTO lemmatised SELECT id FROM documents WHERE id = ? AND indexed"
    fresh = [each for each in terms if connection.exec_driver_sql(mark, (each,)).rowcount]
    _insert(connection, "lemmas", [(each, " ".join(map(_token, terms[each]))) for each in fresh])


def for_text(wanted: str) -> Lookup | None:
    """None for one or two ASCII letters, which most texts hold anyway."""
    plain, others = _by_script(fold(wanted))
    if others:
        return Lookup("letters", _quoted(" ".join(others)))
    trigrams = list(dict.fromkeys(plain[at : at + 3] for at in range(len(plain) - 2)))
    spread = trigrams[:: len(trigrams) // _MOST_TRIGRAMS + 1]
    return Lookup("trigrams", " ".join(map(_quoted, spread))) if trigrams else None


def for_any_term(terms: Iterable[str]) -> Lookup:
    return Lookup("lemmas", " OR ".join(_quoted(_token(term)) for term in terms))


def candidates(connection: Connection, lookup: Lookup) -> Iterator[int]:
    """The ids of the texts to read, in order. Some may be of texts that are gone."""
    found = f"SELECT rowid FROM {lookup.index} WHERE {lookup.index} MATCH ? AND rowid > ?"
    sources = [
        _paged(connection, found, lookup.expression),
        _paged(connection, "SELECT id FROM documents WHERE indexed = 0 AND id > ?"),
    ]
    if lookup.index == "lemmas":
        unread = "SELECT id FROM documents WHERE id NOT IN lemmatised AND id > ?"
        sources.append(_paged(connection, unread))
    return (document_id for document_id, _ in groupby(merge(*sources)))


def _paged(connection: Connection, query: str, *values: str) -> Iterator[int]:
    last = 0
    query += f" ORDER BY 1 LIMIT {_PAGE}"
    while ids := connection.exec_driver_sql(query, (*values, last)).scalars().all():
        yield from ids
        if len(ids) < _PAGE:
            return
        last = ids[-1]


def _by_script(text: str) -> tuple[str, str]:
    """Its ASCII characters, and the others. SQLite's tokenizers would stop at a NUL."""
    plain = text.encode("ascii", "ignore").decode().replace("\0", "")
    return plain, "" if text.isascii() else text.encode().translate(None, _ASCII).decode()


def _token(term: str) -> str:
    return term.encode().hex()  # so that the tokenizer takes any term whole


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _insert(connection: Connection, index: str, rows: Sequence[tuple[int, str]]) -> None:
    if rows:
        connection.exec_driver_sql(f"INSERT INTO {index} (rowid, text) VALUES (?, ?)", list(rows))
