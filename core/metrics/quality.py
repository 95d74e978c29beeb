"""How well a quality estimate agrees with post-editors."""

import warnings
from collections.abc import Sequence

from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import f1_score, matthews_corrcoef


def score_words(gold: Sequence[bool], predicted: Sequence[bool]) -> dict[str, float]:
    with warnings.catch_warnings(action="ignore"):  # one class only: the score is 0
        return {
            "word_mcc": round(float(matthews_corrcoef(gold, predicted)), 4),
            "word_f1_bad": round(float(f1_score(gold, predicted)), 4),
        }


def score_sentences(gold: Sequence[float], predicted: Sequence[float]) -> dict[str, float]:
    """Empty when either side is constant, since a correlation then has no value."""
    if len(set(gold)) < 2 or len(set(predicted)) < 2:
        return {}
    return {
        "sentence_pearson": round(float(pearsonr(gold, predicted).statistic), 4),
        "sentence_spearman": round(float(spearmanr(gold, predicted).statistic), 4),
    }
