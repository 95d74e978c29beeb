"""brat and WebAnno TSV."""

import pytest

from core.documents import Document
from core.errors import FusenError
from core.formats import Options, read_file, write_file
from core.formats.marks import span_mark


@pytest.fixture
def pair(tmp_path):
    def pair(text, *lines, name="a.txt", **options):
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "a.ann").write_bytes("\n".join(lines).encode())
        (document,) = read_file(tmp_path / name, Options(**options))
        return document

    return pair


@pytest.mark.parametrize("name", ["a.txt", "a.ann", "."])
def test_every_kind_of_brat_line(pair, shown, name):
    document = pair(
        "Ann paid Bo and\nCy Lee",
        "A1\tNegated E1",
        "M1\tSure R1 low",
        "E1\tPay:T2 Giver:T1 Taker2:T3",
        "R1\tKnows Arg1:T1 Arg2:E1\t",
        "*\tAlias T1 T3",
        "T1\tPER 0 3\tAnn",
        "T2\tPay 4 8\tpaid",
        "T3\tPER 9 11;19 22\tBo Lee",
        "T4\tRest 12 15;16 18\tand Cy",
        "N1\tReference T1 Wiki:7\tAnn Smith",
        "#1\tAnnotatorNotes T1\tWho?",
        name=name,
    )
    assert list(zip(shown(document), (m.details for m in document.marks), strict=True)) == [
        (("PER", "Ann"), {"attributes": {"Reference": "Wiki:7"}, "note": "Who?"}),
        (("Pay", "paid"), {"attributes": {"Negated": True}}),
        (("PER", "Bo", "Lee"), {}),
        (("Rest", "and\nCy"), {}),
        (("Giver", "paid", "Ann"), {}),
        (("Taker", "paid", "Bo and\nCy Lee"), {}),
        (("Knows", "Ann", "paid"), {"attributes": {"Sure": "low"}}),
        (("Alias", "Ann", "Bo and\nCy Lee"), {}),
    ]
    assert document.meta == {"file": "a.txt"}


@pytest.mark.parametrize(
    ("text", "start"),
    [("😀\r\nBob", 3), ("😀\r\nBob", 4), ("😀\r\nBob", 2), ("\ufeffa Bob", 3), ("\ufeffa Bob", 2)],
)
def test_brat_offsets_are_counted_as_the_quotations_show(pair, shown, text, start):
    assert shown(pair(text, f"T1\tPER {start} {start + 3}\tBob")) == [("PER", "Bob")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T2\tX 0 3\tBob", 'not "Bob"'),
        ("R1\tr A:T1 B:T9", "refers to T9"),
        ("T2 oops", "not a line"),
    ],
)
def test_a_bad_brat_line_is_named(pair, line, cause):
    with pytest.raises(FusenError, match=rf"a\.ann, line 2: .*{cause}"):
        pair("Ann", "T1\tX 0 3\tAnn", line)
    assert len(pair("Ann", "T1\tX 0 3\tAnn", line, skip=lambda _: None).marks) == 1


def test_a_brat_export_keeps_safe_names_and_stays_in_its_folder(tmp_path):
    names = ["news/a.txt", "news/a.md", "../b.txt", "/c.txt"]
    marks = (span_mark((0, 3), "X"),)
    write_file(
        tmp_path / "out", [Document("a\nb", None, {"file": n}, marks) for n in names], "brat"
    )
    found = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.ann"))
    assert found == [*(f"out/000000{n}.ann" for n in (2, 3, 4)), "out/news/a.ann"]
    assert (tmp_path / found[0]).read_text() == "T1\tX 0 1;2 3\ta b\n"
    assert "[entities]\nX\n" in (tmp_path / "out/annotation.conf").read_text()


def test_a_brat_export_replaces_only_an_earlier_one(tmp_path):
    out = tmp_path / "out"
    write_file(out, [Document("a"), Document("b")], "brat")
    write_file(out, [Document("c")], "brat")
    (out / "mine.txt").write_text("mine")
    for target in (out, out / "mine.txt"):
        with pytest.raises(FusenError, match="something else"):
            write_file(target, [Document("d")], "brat")
    assert [each.text for each in read_file(out)] == ["c", "mine"]


def tsv(layers, *lines):
    rows = (line if line[:1] in "#" else line.replace(" ", "\t") + "\t" for line in lines)
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", *layers, "", "", *rows, ""])


SPAN = "#T_SP=webanno.custom.Span|value"


def test_webanno_text_offsets_and_stacks(read, shown):
    (document,) = read(
        tsv(
            [SPAN, "#T_RL=webanno.custom.Relation|value|BT_webanno.custom.Span"],
            "#Text=😀 ab\\r",
            "#Text=c",
            "1-1 1-3 😀 *[1]|a\\|\\[2\\]\\_[2] _ _",
            "1-2 4-6 ab a\\|\\[2\\]\\_[2] _ _",
            "1-2.1 5-6 b part _ _",
            "1-2.2 6-6  gap _ _",
            "1-3 8-9 c X[3] _ _",
            "",
            "#Text=d _",
            "2-1 11-12 d X[3] r|* 1-1[2_3]|1-2.1[0_3]",
            "2-2 13-14 _ _ _ _",
        )
    )
    assert document.text == " 😀 ab\r\nc  d _"
    assert shown(document) == [
        (None, "😀"),
        ("a|[2]_", "😀 ab"),
        ("part", "b"),
        ("gap", ""),
        ("X", "c  d"),
        ("r", "😀 ab", "c  d"),
        (None, "b", "c  d"),
    ]
    assert [mark.layer for mark in document.marks[2:6]] == [
        "entities",
        "points",
        "entities",
        "relations",
    ]


def test_webanno_features_lemmas_slots_and_chains(read, shown):
    layers = [
        "#T_SP=x.NamedEntity|identifier|value",
        "#T_SP=x.Lemma|value",
        "#T_SP=x.Event|ROLE_x.Event:args_x.Link|x.NamedEntity|value",
        "#T_CH=x.Coref|referenceType|referenceRelation",
    ]
    rows = ["1-1 0-2 Bo Q1 PER _ _ _ _ name[1] same->1-1", "1-2 3-6 hid _ _ hide who 1-1 Act _ _"]
    (document,) = read(tsv(layers, "#Text=Bo hid it", *rows, "1-3 7-9 it _ _ _ _ _ _ pr[1] *->1-2"))
    assert shown(document) == [
        *[("PER", "Bo"), ("name", "Bo"), ("hide", "hid"), ("Act", "hid")],
        *[("who", "hid", "Bo"), ("pr", "it"), ("same", "Bo", "it")],
    ]
    assert document.marks[0].details == {"attributes": {"identifier": "Q1"}}
    assert document.marks[2].label is None
    assert len({(mark.layer, mark.kind) for mark in document.marks}) == 6


@pytest.mark.parametrize(("row", "cause"), [("1-2 2-3 b", "columns"), ("1-2 2-9 b _", 'not "b"')])
def test_a_bad_webanno_row_is_named(read, row, cause):
    with pytest.raises(FusenError, match=f"in, line 7: .*{cause}"):
        read(tsv([SPAN], "#Text=a b", "1-1 0-1 a _", row))


def test_a_webanno_export_counts_utf_16_units_through_the_file(tmp_path):
    write_file(
        tmp_path / "a",
        [Document("😀"), Document("😀 Bo", marks=(span_mark((2, 4), "P"),))],
        "webanno",
    )
    assert "\n2-2\t6-8\tBo\tP[1]\t\n" in (tmp_path / "a").read_text(encoding="utf-8")
