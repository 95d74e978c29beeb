"""CoNLL, CoNLL-U, KNP and spaCy."""

import io
import zlib

import conllu
import pytest

from core.documents import Document, Review
from core.errors import FusenError
from core.formats import write_file, write_stream
from core.formats.marks import category_mark, span_mark
from core.scheme import Layer, Scheme

NAMES = [("PER", "Ann Lee"), ("PER", "Bo"), ("LOC", "Rome")]


def written(name, *documents):
    output = io.BytesIO()
    write_stream(output, documents, name)
    return output.getvalue().decode()


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER B-PER O I-LOC",
        "B-PER I-PER B-PER O B-LOC",
        "B-PER L-PER U-PER O U-LOC",
        "B-PER E-PER S-PER O S-LOC",
    ],
)
@pytest.mark.parametrize(
    "line",
    ["{w} {t}\n", "{w}\t{t}\r\n", "{w} NN I-NP {t}\n", "{n}\t{w}\t{t}\t-\tann\n", "{w}|NN|{t} "],
)
def test_conll_tag_schemes_and_layouts(read, shown, tags, line):
    rows = enumerate(zip(["Ann", "Lee", "Bo", "saw", "Rome"], tags.split(), strict=True), 1)
    (document,) = read("".join(line.format(n=n, w=word, t=tag) for n, (word, tag) in rows))
    assert (document.text, shown(document)) == ("Ann Lee Bo saw Rome", NAMES)


def test_conll_with_a_second_column_for_nested_spans(read, shown):
    (document,) = read("#\tsource\n1\tRome\tB-ORG\tB-LOC\n2\tZoo\tI-ORG\tO\n3\t#\tO\tO\n")
    assert (document.text, shown(document)) == (
        "Rome Zoo #",
        [("ORG", "Rome Zoo"), ("LOC", "Rome")],
    )


def test_japanese_tokens_are_joined_without_spaces(read, shown):
    rows = ["東京\t名詞\tトウキョウ\tB-LOC", "\u3000\t記号\tO", "3\tO", "%\tO", "の\tO"]
    (document,) = read("\n".join([*rows, "Big\t名詞\tB-ORG", "Cat\t名詞\tI-ORG", "だ\tO"]))
    assert document.text == "東京\u30003%のBig Catだ"
    assert shown(document) == [("LOC", "東京"), ("ORG", "Big Cat")]


def test_conll_documents_comments_and_odd_tokens(read):
    first = "-DOCSTART- -X- O O\n\n# text = Hi, #1\nHi O\n, O\n# O\n1 O\n\nA B-X\n  I-X\nb I-X\n\n"
    found = read(first + "-DOCSTART- -X- O O\n\nNone O\n")
    assert [each.text for each in found] == ["Hi, #1\nA b", "None"]
    assert [each.reviews for each in found] == [None, (Review("entities"),)]
    assert len(read("a B-X\n\nb O\n\nc O\n")) == 3


def test_a_bad_conll_line_is_named_and_its_sentence_can_be_skipped(read):
    content = "a B-X\nb O\n\nc O\nd\n\ne O\nf O\n"
    with pytest.raises(FusenError, match=r"in, line 5: .*tag"):
        read(content)
    assert [each.text for each in read(content, skip=lambda _: None)] == ["a b", "e f"]


def test_conll_export_has_real_tokens_cut_at_span_edges():
    marks = (span_mark((0, 2), "PER"), span_mark((9, 11), "X"))
    rows = written("conll", Document("田中さんが来た。 unhappy", marks=marks)).splitlines()[1:]
    assert [(row.split()[0], row.split()[-1]) for row in rows if row] == [
        ("田中", "B-PER"),
        *((word, "O") for word in ("さん", "が", "来", "た", "。")),
        ("un", "B-X"),
        ("happy", "O"),
    ]


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("conll", "B-P I-P B-P O B-P"),
        ("conll-iob1", "I-P I-P B-P O I-P"),
        ("conll-bilou", "B-P L-P U-P O U-P"),
    ],
)
def test_conll_export_schemes(name, tags):
    marks = tuple(span_mark(span, "P") for span in [(0, 3), (4, 5), (8, 9)])
    rows = written(name, Document("a b c d e", marks=marks)).splitlines()[1:]
    assert [row.split()[-1] for row in rows if row] == tags.split()


def words(*rows):
    return "".join("\t".join([n, form, *"_______", last]) + "\n" for n, form, last in rows) + "\n"


@pytest.mark.parametrize("comment", ["", "# text = Bob's _ zum Zoo.\n"])
def test_conllu_text_is_written_once(read, shown, comment):
    (document,) = read(
        comment
        + words(
            *[("1-2", "Bob's", "_"), ("1", "Bob", "NE=U-PER"), ("2", "'s", "_"), ("3", "_", "_")],
            *[("3.1", "went", "_"), ("4-5", "zum", "_"), ("4", "zu", "_"), ("5", "dem", "_")],
            *[("6", "Zoo", "SpaceAfter=No|NE=U-FAC"), ("7", ".", "_")],
        )
    )
    assert (document.text, shown(document)) == (
        "Bob's _ zum Zoo.",
        [("PER", "Bob"), ("FAC", "Zoo")],
    )


def test_a_treebank_is_finished_for_entities_only_if_it_has_some(read):
    plain, tagged = words(("1", "Hi", "_")), words(("1", "Bo", "NE=U-PER"))
    assert read(plain)[0].reviewed() == ()
    assert read(plain + tagged)[0].reviewed() == (Review("entities"),)
    with pytest.raises(FusenError, match=r"line 6: .*ten columns"):
        read(plain + tagged + "# a\n1\tHi\n")


def test_the_conllu_library_reads_an_export():
    document = Document("Hi,\nthere Bob. Bye.", marks=(span_mark((10, 13), "PER"),))
    first, second = conllu.parse(written("conllu", document))
    assert (first.metadata["text"], second.metadata["text"]) == ("Hi, there Bob.", "Bye.")
    assert first[3]["misc"] == {"NE": "U-PER", "SpaceAfter": "No"}


def knp(header, *phrases):
    lines = [f"# S-ID:{header}", "* -1D"]
    for features, *morphemes in phrases:
        lines += [f"+ -1D {features}", *(f"{m} よみ {m} 名詞 6 * 0 * 0 * 0 NIL" for m in morphemes)]
    return "\n".join([*lines, "EOS\n"])


def test_knp_puts_brackets_back_and_joins_a_documents_sentences(read, shown):
    content = (
        knp(
            "d1-00-01 括弧削除",
            ["", "京都", "の"],
            ["", "京都"],
            ["<NE:ORGANIZATION:京都大学>", "大学"],
        )
        + knp("d1-00-02 括弧始:（ 括弧終:） 括弧位置:2", ["<NE:LOCATION:洛>", "洛"])
        + knp("d1-01", ["<NE:ARTIFACT:＋＃>", "+", "#", "*", "\xa0"])
        + knp("d2-00", ["", "雨"])
    )
    first, second = read(content)
    assert (first.text, first.meta) == ("京都（洛）の京都大学+#*\xa0", {"id": "d1"})
    assert shown(first) == [("LOCATION", "洛"), ("ORGANIZATION", "京都大学"), ("ARTIFACT", "+#")]
    assert second.reviews == (Review("entities"),)
    with pytest.raises(FusenError, match="middle of a sentence"):
        read(content.removesuffix("EOS\n"))


def test_spacy_trains_on_an_export(tmp_path):
    import spacy
    from spacy.training import Corpus

    nested = (span_mark((0, 8), "ORG"), span_mark((0, 4), "LOC"), category_mark("trip"))
    documents = [Document("Rome Zoo is big.", marks=nested)] * 2 + [Document("Not done yet")]
    scheme = Scheme((Layer("categories").with_labels(["trip", "work"]),))
    write_file(tmp_path / "a.spacy", documents, scheme=scheme)
    nlp = spacy.blank("en")
    examples = list(Corpus(tmp_path / "a.spacy")(nlp))
    gold = examples[0].reference
    assert [(each.text, each.label_) for each in gold.ents] == [("Rome Zoo", "ORG")]
    assert [each.text for each in gold.spans["sc"]] == ["Rome Zoo", "Rome"]
    assert gold.cats == {"trip": 1, "work": 0}
    assert [each.get_aligned_ner()[-1] for each in examples] == ["O", "O", None]
    for name in ("ner", "spancat", "textcat"):
        nlp.add_pipe(name)
    losses = nlp.update(examples, sgd=nlp.initialize(lambda: examples))
    assert sorted(name for name, loss in losses.items() if loss > 0) == [
        "ner",
        "spancat",
        "textcat",
    ]


def test_a_docbin_made_by_spacy(read, shown):
    import spacy
    from spacy.tokens import DocBin

    doc = spacy.blank("en")("😀 Bob  left")
    doc.ents = [doc.char_span(2, 5, "PER")]
    doc.spans["verbs"] = [doc.char_span(7, 11, "PAST")]
    doc.cats = {"yes": 1.0, "no": 0.0, "guess": 0.8}
    content = DocBin(docs=[doc]).to_bytes()
    (document,) = read(content)
    assert shown(document) == [("PER", "Bob"), ("PAST", "left"), ("yes",), ("guess",)]
    assert [m.label for m in document.annotations("categories")] == ["yes"]
    for damaged in (content[:-20], zlib.compress(b"\x81\xa7version\x01")):
        with pytest.raises(FusenError, match="damaged"):
            read(damaged)
