"""Quality estimates against what post-editors and raters made of real translations."""

from core.tools.engine import Engine
from core.tools.running import evaluate
from tests.benchmarks.corpora import translations
from tests.benchmarks.measuring import task


def measure(data):
    engine = Engine()
    sets = {f"MLQE-PE {p} dev": translations.mlqe(data, p, "dev") for p in translations.MLQE_PAIRS}
    for name, gold in (sets | {"WMT22 en-ja": translations.wmt22_english_japanese(data)}).items():
        scores = evaluate(engine, task("quality"), gold)
        yield {
            "test set": name,
            "word MCC": f"{scores['word_mcc']:.3f}",
            "sentence Pearson": f"{scores['sentence_pearson']:.3f}",
            "sentence Spearman": f"{scores['sentence_spearman']:.3f}",
        }
