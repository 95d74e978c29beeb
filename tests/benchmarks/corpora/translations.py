"""Translations with their wrong words marked: real post-edits, and errors that we plant."""

from core.documents import TRANSLATION, Document, Mark, Status
from core.text.words import words
from tests.benchmarks.corpora.reading import detokenize, locate, read_archive, read_lines

MLQE_PAIRS = ["en-de", "ro-en"]


def judged(source, pair, translation, spans, bad, hter):
    details = {
        "lang": pair[3:],
        "words": [
            {"start": start, "end": end, "bad": wrong}
            for (start, end), wrong in zip(spans, bad, strict=True)
        ],
    }
    mark = Mark(
        TRANSLATION,
        0,
        len(source),
        value=translation,
        score=1 - hter,
        status=Status.ACCEPTED,
        details=details,
    )
    return Document(source, pair[:2], marks=(mark,))


def _mlqe_columns(data, pair, split, *suffixes):
    files = read_archive(data / f"mlqe-pe/post-editing/{pair}-{split}.tar.gz")
    by_suffix = {name.rpartition(".")[2]: content for name, content in files.items()}
    columns = (by_suffix[suffix].decode().rstrip("\n").split("\n") for suffix in suffixes)
    return [[cell.split() for cell in row] for row in zip(*columns, strict=True)]


def mlqe(data, pair, split):
    return [
        judged(
            detokenize(source)[0],
            pair,
            *detokenize(output),
            [tag == "BAD" for tag in tags[1::2]],
            float(hter[0]),
        )
        for source, output, tags, hter in _mlqe_columns(
            data, pair, split, "src", "mt", "tags", "hter"
        )
    ]


def mlqe_post_edits(data, pair):
    """(source, corrected translation) from the training part."""
    rows = _mlqe_columns(data, pair, "train", "src", "pe")
    return [(detokenize(source)[0], detokenize(edited)[0]) for source, edited in rows]


def wmt22_english_japanese(data):
    """For measuring only. The sentence score is a direct assessment, not an HTER."""
    names = ("src", "mt", "mt_tok", "en-ja.tags", "en-ja.da_score")
    columns = [read_lines(data / f"wmt22-qe-en-ja/test.2022.{name}") for name in names]
    documents = []
    for source, output, tokens, tags, score in zip(*columns, strict=True):
        tokens, bad = tokens.split()[:-1], [tag == "BAD" for tag in tags.split()[:-1]]
        if (spans := locate(tokens, output)) is None:
            output, spans = detokenize(tokens)
        documents.append(judged(source, "en-ja", output, spans, bad, 1 - float(score)))
    return documents


def with_planted_errors(pairs, pair, rng):
    """Correct translations, some left alone and the rest spoiled as translators' output is."""
    documents = []
    for source, target in pairs:
        stranger = rng.choice(pairs)[1]
        chance = rng.random()
        if chance < 0.1:
            wrong = stranger if chance < 0.07 else source
            spans = words(wrong)
            bad = [any(map(str.isalnum, wrong[start:end])) for start, end in spans]
            documents.append(judged(source, pair, wrong, spans, bad, 1.0))
        else:
            edits = 0 if chance < 0.4 else rng.choice([1, 1, 2, 3])
            documents.append(judged(source, pair, *_spoil(target, stranger, edits, rng)))
    return documents


def _pieces(text):
    """Each word with the space before it."""
    ends = [end for _, end in words(text)]
    return [text[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _spoil(target, stranger, edits, rng):
    pieces = [(piece, False) for piece in _pieces(target)]
    length, changed = len(pieces), 0
    foreign = sorted((p for p in _pieces(stranger)[1:] if p.strip().isalnum()), key=len)
    for _ in range(edits if length > 3 and foreign else 0):
        at = rng.randrange(1, len(pieces))
        piece, size, kind = pieces[at][0], rng.choice([1, 1, 2, 3]), rng.random()
        if piece.strip().isdecimal():
            pieces[at] = (piece.replace(piece.strip(), str(int(piece) + rng.randint(1, 90))), True)
            changed += 1
        elif kind < 0.7 and piece.strip().isalnum():
            alike = min(
                rng.sample(foreign, min(3, len(foreign))), key=lambda p: abs(len(p) - len(piece))
            )
            if alike != piece:
                pieces[at] = (alike, True)
                changed += 1
        elif kind < 0.8:
            repeated = [(text, True) for text, _ in pieces[at : at + size]] * rng.randint(1, 3)
            pieces[at + size : at + size] = repeated
            changed += len(repeated)
        elif len(pieces) > 2 * size + 3:
            changed += len(pieces[at : at + 2 * size])
            del pieces[at : at + 2 * size]
    text, spans = "", []
    for piece, _ in pieces:
        text += piece
        spans.append((len(text) - len(piece.lstrip()), len(text)))
    return text, spans, [bad for _, bad in pieces], min(1.0, changed / max(length, 1))
