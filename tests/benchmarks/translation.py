"""t5-small from English into German, beside transformers' `generate` with the same beam."""

from functools import partial

from sacrebleu import CHRF

from core.runtime import installed
from core.runtime.catalogue import T5_SMALL
from core.runtime.translator import BEAM, Translator
from core.tools.translate import whole_translation
from tests.benchmarks.corpora.reading import read_lines
from tests.benchmarks.measuring import fusen, in_sorted_batches, timed

_SENTENCES = 600


def generate():
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(T5_SMALL.name)
    model = AutoModelForSeq2SeqLM.from_pretrained(T5_SMALL.name)

    def translate(texts):
        prompts = [f"translate English to German: {text}" for text in texts]
        batch = tokenizer(prompts, padding=True, return_tensors="pt")
        longest = 3 * batch["input_ids"].shape[1]
        output = model.generate(**batch, num_beams=BEAM, max_new_tokens=longest)
        return tokenizer.batch_decode(output, skip_special_tokens=True)

    return partial(in_sorted_batches, translate)


def with_estimates():
    run = fusen("translate", "en", to="de", model=T5_SMALL.name)
    return lambda texts: [whole_translation(marks) for marks in run(texts)]


def alone():
    translator = Translator(T5_SMALL, installed.folder_of(T5_SMALL))
    return lambda texts: translator.translate(texts, "English", "German")


def measure(data):
    sources, references = (
        read_lines(data / f"wmt-newstest/eng-deu/newstest2014.{lang}.gz")[::5][:_SENTENCES]
        for lang in ("eng", "deu")
    )
    peer_seconds = None
    for name, load in (
        ("transformers `generate`", generate),
        ("Fusen, with quality estimates", with_estimates),
        ("Fusen's translator alone", alone),
    ):
        found, seconds = timed(load, ["Good morning."], sources)
        peer_seconds = peer_seconds or seconds
        yield {
            "system": name,
            "chrF": f"{CHRF().corpus_score([found[s] for s in sources], [references]).score:.1f}",
            "sentences/s": f"{len(found) / seconds:.1f}",
            "speed": f"{peer_seconds / seconds:.1f}×",
        }
