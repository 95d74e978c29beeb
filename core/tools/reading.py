"""Texts as learners read them, kept in memory and on disk so that each is encoded once."""

import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from functools import cache, partial
from pathlib import Path
from typing import Any

import safetensors.numpy
from safetensors import SafetensorError

from core.errors import Progress, message
from core.files import cache_folder, digest, replacing
from core.models.readings import VERSION, Reading, read_sentence, read_spelling, read_text
from core.runtime.catalogue import EMBEDDER, ENCODER, PAIR_DEPTH, Pretrained
from core.runtime.memo import Memo
from core.tools.base import Method
from core.tools.choosing import shipped
from core.tools.engine import Engine
from core.tools.markers import CHARNER, ENTITY_HEAD, head_marker

_IN_MEMORY = 400_000_000  # bytes
_ON_DISK = 1_000_000_000
# In UTF-8 a token takes about four bytes, in English and Japanese alike.
_GIST = 500  # bytes of a text that its vector is made from
_A_STEP = 2500  # bytes encoded between pauses


class Reader(StrEnum):
    WORDS = "words"  # 8 layers, which learn a new label better than 6
    NAMES = "names"  # 6 layers, and the shipped entity head on top of them
    GIST = "gist"  # one vector for the text
    SPELLING = "spelling"  # nothing that has to be downloaded
    LETTERS = "letters"  # the same, and what the shipped CharNER finds

    @property
    def needs(self) -> tuple[Pretrained, ...]:
        return {"words": (ENCODER,), "names": (ENCODER,), "gist": (EMBEDDER,)}.get(self.value, ())


class Shelf:
    """A folder of readings. Past `capacity` bytes, those unused for longest go.

    A reading can be made again, so a damaged file or a full disk costs only time.
    """

    def __init__(self, folder: Path, capacity: int = _ON_DISK) -> None:
        self._folder, self._capacity = folder, capacity
        self._room = 0  # what may be written before it has to look

    def get(self, name: str) -> Reading | None:
        with suppress(OSError, SafetensorError):
            reading = safetensors.numpy.load((self._folder / name).read_bytes())
            os.utime(self._folder / name)
            return reading
        return None

    def put(self, name: str, reading: Reading) -> None:
        content = safetensors.numpy.save(dict(reading))
        with suppress(OSError):
            if self._room < len(content):
                self._make_room()
            self._room -= len(content)
            with replacing(self._folder / name) as draft:
                draft.write_bytes(content)

    def _make_room(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._room = self._capacity // 10
        files, size = {path: path.stat() for path in self._folder.iterdir()}, self._room
        for path in sorted(files, key=lambda path: -files[path].st_mtime_ns):
            if (size := size + files[path].st_size) > self._capacity:
                path.unlink(missing_ok=True)


def read(engine: Engine, reader: Reader, texts: Sequence[str]) -> list[Reading]:
    def weigh(reading: Reading) -> int:
        return sum(array.nbytes for array in reading.values())

    memo = engine.kept(Reader, lambda: Memo(partial(_fetch, engine), _IN_MEMORY, weigh))
    return memo([(reader, text) for text in texts])


def read_in_steps(
    engine: Engine, reader: Reader, texts: Sequence[str]
) -> Generator[Progress, None, list[Reading]]:
    found: dict[str, Reading] = {}
    distinct = sorted(dict.fromkeys(texts), key=len)  # Texts of like length need little padding.
    chunk: list[str] = []
    size = 0
    for done, text in enumerate(distinct, 1):
        chunk.append(text)
        size += len(_utf8(_gist(text) if reader is Reader.GIST else text))
        if size >= _A_STEP or done == len(distinct):
            found.update(zip(chunk, read(engine, reader, chunk), strict=True))
            chunk, size = [], 0
            yield Progress(message("Reading the texts"), done, len(distinct))
    return [found[text] for text in texts]


@cache
def shipped_names(method: Method = ENTITY_HEAD) -> tuple[Mapping[str, Any], str]:
    """A shipped entity model's config, and a digest of its weights."""
    model = shipped(method).read()
    return model.config, digest(model.weights[-4096:])


def edition(reader: Reader) -> str:
    """All that a reader's readings depend on. A model is of no use with those of another."""
    method = {Reader.NAMES: ENTITY_HEAD, Reader.LETTERS: CHARNER}.get(reader)
    head = shipped_names(method)[1] if method else None
    return digest(reader.value, VERSION, ENCODER.revision, EMBEDDER.revision, head)


def _fetch(engine: Engine, keys: list[tuple[Reader, str]]) -> list[Reading]:
    folder, reader = cache_folder() / "readings", keys[0][0]
    if reader is Reader.SPELLING:  # as quick to make as to fetch
        return [read_spelling(text) for _, text in keys]
    shelf = engine.kept(folder, lambda: Shelf(folder))
    names = {text: digest(edition(reader), text) for _, text in keys}
    found = {text: reading for text, name in names.items() if (reading := shelf.get(name))}
    if missing := [text for text in names if text not in found]:
        for text, reading in zip(missing, _encode(engine, reader, missing), strict=True):
            found[text] = reading
            shelf.put(names[text], reading)
    return [found[text] for text in names]


def _encode(engine: Engine, reader: Reader, texts: list[str]) -> list[Reading]:
    if reader is Reader.GIST:
        vectors = engine.encoder(None, EMBEDDER).embed([_gist(text) for text in texts])
        return list(map(read_text, texts, vectors))
    if reader is Reader.LETTERS:
        pairs = zip(texts, head_marker(engine, CHARNER.shipped_name).find(texts), strict=True)
        return [read_spelling(text, found, shipped_names()[0]["labels"]) for text, found in pairs]
    encoded = engine.encoder(PAIR_DEPTH).encode(texts) if reader is Reader.WORDS else None
    from core.models.entities import EntityHead
    from core.models.units import to_units

    if encoded is not None:
        return [read_sentence(to_units(each)) for each in encoded]
    units = engine.units(texts)
    head = shipped(ENTITY_HEAD).load(engine, EntityHead.load)
    return list(map(read_sentence, units, head.read(units)))


def _gist(text: str) -> str:
    return _utf8(text.strip())[:_GIST].decode(errors="ignore")


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
