"""Subject labels for one text, with no training: dataless classification (Chang et al. 2008).

The text and each subject's description are compared as sentence vectors, and cue words add to
the score. A subject's probability includes that of all below it, so broad labels come first.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from core.documents import TOPICS, Mark
from core.models import phrases
from core.models.subjects import Subject, find_cues, inventory
from core.runtime.encoder import Encoder, Floats
from core.runtime.memo import Memo
from core.text.sentences import Sentence
from resources import RESOURCES

# Written by `make subjects`, and shipped because it takes an old processor a minute.
SUBJECT_VECTORS = RESOURCES / "topics" / "vectors.npy"
_MOST_SENTENCES = 300  # a longer text is sampled evenly
_MOST_CANDIDATES = 40
_CUE_WEIGHT = 0.12
_TEMPERATURE = 0.04
_NO_SUBJECT = 0.48  # the score that "none of these" always gets
_LEAST_PROBABILITY = 0.12
_LEAST_SHARE = 1 / 3  # of the best subject's probability
_LEAST_WITHOUT_CUES = 0.3
_LEAST_SUPPORT = 0.3
_SUBJECTS, _PHRASES, _SUPPORT = 5, 5, 6


class TopicLabeller:
    def __init__(self, embedder: Encoder) -> None:
        self._subjects = inventory()
        self._vectors = _unit(np.load(SUBJECT_VECTORS).astype(np.float32))
        self._embed: Memo[str, Floats] = Memo(lambda texts: list(embedder.embed(texts)))
        self._read = Memo(_read)

    def label(self, texts: Sequence[Sequence[Sentence]]) -> list[list[Mark]]:
        """For each text, its subjects and then its key phrases, best first."""
        worded = [[s for s in text if any(map(str.isalpha, s.text))] for text in texts]
        samples = [text[:: len(text) // _MOST_SENTENCES + 1] for text in worded]
        counted = [self._candidates(sample) for sample in samples]
        # One call, so that short texts fill the encoder's batches together.
        wanted = [s.text for sample in samples for s in sample] + [p for c in counted for p in c]
        vectors = dict(zip(wanted, self._embed(wanted), strict=True))
        return [
            list(self._marks(sample, counts, vectors)) if sample else []
            for sample, counts in zip(samples, counted, strict=True)
        ]

    def _candidates(self, sentences: Sequence[Sentence]) -> dict[str, int]:
        counts = Counter(phrase for found, _ in self._read(_keys(sentences)) for phrase in found)
        best = sorted(counts, key=lambda phrase: -counts[phrase] * min(len(phrase), 8))
        return {phrase: counts[phrase] for phrase in best[:_MOST_CANDIDATES]}

    def _marks(
        self, sentences: Sequence[Sentence], counts: dict[str, int], vectors: dict[str, Floats]
    ) -> Iterator[Mark]:
        meaning = _unit(np.sum([vectors[s.text] * len(s.text) ** 0.5 for s in sentences], axis=0))
        cues: dict[int, Counter[str]] = defaultdict(Counter)
        for _, found in self._read(_keys(sentences)):
            for number, cue_words in found.items():
                cues[number].update(cue_words)
        own = self._probabilities(meaning, cues, len(sentences))
        total = np.zeros_like(own)
        for number in np.flatnonzero(own > 1e-5).tolist():
            total[list(self._subjects[number].lineage)] += own[number]

        names = list(counts)
        near = np.array([vectors[name] for name in names], np.float32).reshape(-1, len(meaning))
        least = max(_LEAST_PROBABILITY, _LEAST_SHARE * total.max())
        likely = np.flatnonzero(total >= least).tolist()
        ranked = sorted(likely, key=lambda number: -round(float(total[number]), 3))[:_SUBJECTS]
        if not cues and total.max() < _LEAST_WITHOUT_CUES:  # "Hello there" is about nothing
            ranked = []
        for number in ranked:
            subject = self._subjects[number]
            under = [at for at in np.argsort(-own)[:30] if number in self._subjects[at].lineage]
            closeness = near @ _unit(
                own[under] @ self._vectors[under] + 1e-3 * self._vectors[number]
            )
            support = [word for at in under for word, _ in cues.get(at, Counter()).most_common()]
            support += [
                names[at] for at in np.argsort(-closeness) if closeness[at] >= _LEAST_SUPPORT
            ]
            details = {
                "kind": "subject",
                "names": subject.names,
                "path": [self._subjects[above].names for above in subject.lineage[:-1]],
                "support": list({word.lower(): word for word in support}.values())[:_SUPPORT],
            }
            score = round(float(total[number]), 3)
            yield Mark(TOPICS, label=subject.names["en"], score=score, details=details)

        relevance = near @ meaning + 0.08 * np.log(np.array(list(counts.values()), np.float32))
        # Scaled to stay under the subjects, so that "best first" is also "highest score first".
        ceiling = float(total[ranked[-1]]) if ranked else 1.0
        taken = {name.lower() for at in ranked for name in self._subjects[at].names.values()}
        for at in sorted(
            phrases.choose(names, near, relevance, _PHRASES), key=lambda at: -relevance[at]
        ):
            if relevance[at] > 0.2 and names[at].lower() not in taken:
                score = round(ceiling * min(float(relevance[at]), 0.95), 3)
                details = {"kind": "phrase", "support": [names[at]]}
                yield Mark(TOPICS, label=names[at], score=score, details=details)

    def _probabilities(self, meaning: Floats, cues: dict[int, Counter[str]], length: int) -> Floats:
        scores = self._vectors @ meaning
        for subject, found in cues.items():
            # Each new cue counts for more than a repeat, and a long text needs more of them.
            evidence = sum(count**0.5 for count in found.values()) / max(1, length / 8) ** 0.5
            scores[subject] += _CUE_WEIGHT * np.log1p(2 * evidence)
        weights: Floats = np.exp((scores - _NO_SUBJECT) / _TEMPERATURE)
        weights /= weights.sum() + 1
        return weights


def _keys(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Without their places, so that a sentence that has only moved is not read again."""
    return [Sentence(0, sentence.text, sentence.lang) for sentence in sentences]


def _read(sentences: list[Sentence]) -> list[tuple[list[str], dict[int, Counter[str]]]]:
    return [(phrases.candidates(sentence), find_cues(sentence.text)) for sentence in sentences]


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def describe(embedder: Encoder, subjects: Sequence[Subject]) -> NDArray[np.int8]:
    """[subjects, width]: the direction between each subject's English and Japanese descriptions."""
    texts = [
        f"{name}: {', '.join(subject.cues[lang])}"
        for subject in subjects
        for lang, name in subject.names.items()
    ]
    vectors = embedder.embed(texts).reshape(len(subjects), 2, -1).sum(axis=1)
    scaled: Floats = 127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)
    return scaled.round().astype(np.int8)
