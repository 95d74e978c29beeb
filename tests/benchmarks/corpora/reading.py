"""What the corpus readers share: files, splits, and tokens turned back into text."""

import gzip
import re
import tarfile
from dataclasses import replace

_NO_SPACE_BEFORE = re.compile(r"^([.,;:!?%)\]}]+|['’](s|re|ve|ll|d|m|t)|n['’]t)$", re.I)
_IDEOGRAPHIC = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def read_text(path):
    content = path.read_bytes()
    return (gzip.decompress(content) if path.suffix == ".gz" else content).decode()


def read_lines(path):
    return read_text(path).rstrip("\n").split("\n")


def read_blocks(path):
    """Runs of lines between blank ones."""
    blocks = re.split(r"\n\s*\n", read_text(path).replace("\r\n", "\n"))
    return [block.strip("\n").split("\n") for block in blocks if block.strip()]


def read_archive(path):
    with tarfile.open(path) as archive:
        return {m.name: archive.extractfile(m).read() for m in archive if m.isfile()}


def part(items, split):
    """For a corpus with no split of its own: the last tenth is the test set, the one before dev."""
    dev, test = len(items) * 8 // 10, len(items) * 9 // 10
    return {"train": items[:dev], "dev": items[dev:test], "test": items[test:]}[split]


def detokenize(tokens):
    """Naturally spaced text, and each token's span in it."""
    text, spans, quoted, attach = "", [], False, True
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        possessive = token == "'" and following == "s"
        closing = token == '"' and quoted
        ideographic = _IDEOGRAPHIC.match(token) or _IDEOGRAPHIC.match(text[-1:])
        if not (attach or possessive or closing or ideographic or _NO_SPACE_BEFORE.match(token)):
            text += " "
        spans.append((len(text), len(text) + len(token)))
        text += token
        quoted ^= token == '"'
        attach = possessive or token in "([{$#@" or (token == '"' and quoted)
    return text, spans


def full_width(document):
    """As some Japanese publishers set it: wide letters and digits, with ， and ．."""
    wide = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | str.maketrans(
        " 、。", "\u3000，．"
    )
    return replace(document, text=document.text.translate(wide))


def locate(tokens, text):
    """Each token's span in the text it came from, or None if one is not there."""
    spans, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0:
            return None
        position = start + len(token)
        spans.append((start, position))
    return spans
