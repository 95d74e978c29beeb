"""What holds for every format: folders, previews, progress, and safe writing."""

import gzip
import io
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from lxml import html

from core.documents import Document, Mark
from core.errors import FusenError
from core.formats import WRITERS, Options, preview, read_file, write_file, write_stream
from core.formats.marks import note_mark, relation_mark, span_mark
from core.scheme import Label, Layer, Scheme


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_folder_is_read_in_order_without_its_bystanders(tmp_path):
    unwanted = [".hidden.txt", ".git/x.txt", "~$b.docx", "Thumbs.db", "annotation.conf", "p.fusen"]
    files = {"z.txt.gz": gzip.compress(b"last"), "b/x.csv": b"text\nrow\n", "a.md": b"first"}
    fill(tmp_path, files | dict.fromkeys(unwanted, b"\0\1\2"))
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert [(each.text, each.meta["file"]) for each in read_file(tmp_path)] == [
        ("first", "a.md"),
        ("row", "b/x.csv"),
        ("last", "z.txt.gz"),
    ]


def test_a_bad_file_in_a_folder_stops_the_import_unless_it_may_be_skipped(tmp_path):
    fill(tmp_path, {"a.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "b.txt": b"fine"})
    with pytest.raises(FusenError, match=r"a\.png is not text"):
        list(read_file(tmp_path))
    problems = []
    assert len(list(read_file(tmp_path, Options(skip=problems.append)))) == len(problems) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "iso2022_jp"])
def test_text_that_is_ascii_until_late(read, encoding):
    late = "田中さんは東京の大学で研究しています。"
    content = f"{'a' * 999}\n" * 5000 + late
    assert read(content.encode(encoding), split="line")[-1].text == late


def test_text_that_changes_its_encoding_is_a_message(read):
    with pytest.raises(FusenError, match="does not stay so"):
        read(("東京" * 300 + "\n").encode() * 3000 + "東京".encode("cp932"), split="line")


def test_progress_rises_to_the_total_and_can_cancel(tmp_path):
    fill(tmp_path, {"a.jsonl": b'{"text": "some words"}\n' * 3000, "b.txt": b"end"})
    reports = []
    list(read_file(tmp_path, Options(report=reports.append)))
    done = [each.done for each in reports]
    assert done == sorted(done)
    assert len(set(done)) > 5
    assert done[-1] == reports[0].total == 23 * 3000 + 3

    def cancel(_progress):
        raise FusenError("Cancelled.")

    with pytest.raises(FusenError, match="Cancelled"):
        list(read_file(tmp_path, Options(report=cancel, skip=lambda _: None)))


def test_a_preview_reads_only_the_beginning(tmp_path):
    rows = b"id,words\n1,a b,c\n" + b"2,some words\n" * 500 + b"3,a,late fault\n"
    found = preview(fill(tmp_path, {"a.csv": rows}) / "a.csv")
    assert (found.format, found.columns, found.text_column) == ("csv", ("id", "words"), "words")
    assert (len(found.documents), len(found.problems), found.can_split) == (20, 1, False)
    assert preview(fill(tmp_path, {"a.txt": b"a"}) / "a.txt").can_split
    assert len(preview(fill(tmp_path, {"a.jsonl": b"{}\n" * 99}) / "a.jsonl").problems) == 20
    assert "cannot be read" in str(*preview(tmp_path / "missing").problems)


@pytest.mark.parametrize("name", WRITERS)
def test_a_failed_export_leaves_the_earlier_one(tmp_path, name):
    def failing():
        yield Document("new")
        raise OSError(28, "No space left on device")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    write_file(tmp_path / "out", [Document("old")], name)
    before = contents()
    with pytest.raises(FusenError, match="No space left"):
        write_file(tmp_path / "out", failing(), name)
    assert contents() == before


@pytest.mark.parametrize("name", ["fusen", "brat"])
def test_a_project_is_never_overwritten(tmp_path, name):
    with closing(sqlite3.connect(tmp_path / "work")) as database:
        database.execute("create table t (x)")
    with pytest.raises(FusenError, match="is a project"):
        write_file(tmp_path / "work", [], name)


@pytest.mark.parametrize(
    ("name", "start"), [("a.CONLL", b"-DOC"), ("a.html", b"<!doc"), ("a.tsv", b'{"text"')]
)
def test_the_format_follows_a_suffix_that_only_one_has(tmp_path, name, start):
    write_file(tmp_path / name, [Document("a")])
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_folder_cannot_go_to_a_stream():
    with pytest.raises(FusenError, match="Name a folder"):
        write_stream(io.BytesIO(), [], "brat")


def test_listing_the_formats_imports_no_library():
    code = "import sys, core.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "openpyxl", "msgspec", "spacy", "jinja2", "regex"} & set(loaded)


def test_the_page_shows_marks_and_runs_nothing():
    evil = '"><img src=x>'
    text = f"東京大学 and {evil}\n"
    marks = (
        span_mark((0, 4), "ORG", details={"note": evil}),
        span_mark((0, 2), "LOC"),
        span_mark((2, 8), evil),
        span_mark((0, 2), None, "readings", value="とうきょう"),
        relation_mark((0, 2), (0, 4), "in"),
        note_mark("Check."),
        Mark("entities", 5, 8, "GUESS"),
    )
    scheme = Scheme((Layer("entities", labels=(Label("ORG", hue=123),)),))
    output = io.BytesIO()
    losses = write_stream(output, [Document(text, "ja", {evil: evil}, marks)], "html", scheme)
    page = html.fromstring(output.getvalue().decode())
    assert list(map(str, losses)) == ["Suggestions left out: 1"]
    assert not page.xpath("//img | //script | //link")
    assert "".join(page.xpath("//p//text()[not(parent::rt)]")) == text
    assert page.xpath("//p//i/@data-label") == ["LOC", "ORG", evil]
    assert page.xpath("//p/mark[@style='--hue:123']/mark//rt/text()") == ["とうきょう"]
    listed = [" ".join(each.text_content().split()) for each in page.xpath("//li")]
    assert listed == [f"東京大学 ORG {evil}", "東京 — in → 東京大学", "Check."]
