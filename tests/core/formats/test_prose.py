"""Text, Aozora, Word and PDF."""

import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from core.errors import FusenError
from core.formats.prose import word

AOZORA = """\
雨の日
山田太郎

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
（例）雨傘《あまがさ》
-------------------------------------------------------

［＃５字下げ］一［＃「一」は中見出し］
　その雨傘《あまがさ》は大層｜古《ふる》い。※［＃「てへん＋劣」、第3水準1-84-77］《むし》る。
ああ［＃「ああ」に傍点］、※［＃「口＋世」、U+546D、9-1］と※［＃「謎の字」、9-2］。\
※［＃始め二重山括弧、1-1-52］本※［＃終わり二重山括弧、1-1-53］はカフェ《茶店》に。


底本：「見本」架空書房
入力：なし
""".replace("\n", "\r\n")


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    ("split", "texts"),
    [("paragraph", ["# a\r\n b\u2028c", "d"]), ("line", ["# a", " b\u2028c", "d"])],
)
def test_splitting(read, name, split, texts):
    found = read("\n# a\r\n b\u2028c\r\n \r\n\r\nd\n", name, split=split)
    assert [each.text for each in found] == texts


def test_aozora_markup_goes_and_ruby_becomes_readings(read, shown):
    (whole,) = read(AOZORA.encode("cp932"), "a.txt")
    lines = ["一", "　その雨傘は大層古い。挘る。", "ああ、呭と※。《本》はカフェに。"]
    readings = [("あまがさ", "雨傘"), ("ふる", "古"), ("むし", "挘"), ("茶店", "カフェ")]
    assert (whole.text, shown(whole)) == ("\r\n".join(lines), readings)
    assert whole.meta == {"title": "雨の日", "author": "山田太郎"}
    assert {(mark.layer, mark.label) for mark in whole.marks} == {("readings", None)}
    pieces = read(AOZORA, "a.txt", split="paragraph")
    assert [each.text for each in pieces] == lines
    assert list(map(shown, pieces)) == [[], readings[:3], readings[3:]]


def test_a_title_in_double_brackets_is_not_ruby(read):
    assert read("絵画《モナリザ》を見た。", "a.txt")[0].text == "絵画《モナリザ》を見た。"


def word_file():
    document, output = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("One\ttwo ")
    paragraph.paragraph_format.tab_stops.add_tab_stop(100)
    for inside in (
        "<w:ins {}><w:r><w:t>new</w:t></w:r></w:ins>",
        "<w:del {}><w:r><w:delText>old</w:delText><w:br/></w:r></w:del>",
        "<w:r {}><w:ruby><w:rt><w:r><w:t>あめ</w:t></w:r></w:rt>"
        "<w:rubyBase><w:r><w:t>雨</w:t></w:r></w:rubyBase></w:ruby></w:r>",
    ):
        paragraph._p.append(parse_xml(inside.format(nsdecls("w"))))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "wide"
    table.cell(1, 0).text, table.cell(1, 1).text = "a", "b"
    document.add_paragraph("End")
    document.save(output)
    return output.getvalue()


def test_a_word_file_is_read_in_order(read, shown):
    (document,) = read(word_file())
    assert (document.text, shown(document)) == ("One\ttwo new雨\nwide\na\tb\nEnd", [("あめ", "雨")])
    assert len(read(word_file(), split="paragraph")) == 4


def test_a_word_file_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(word, "_LARGEST", 2 * 10**6)
    content = io.BytesIO(word_file())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/padding", bytes(2 * 10**6))
    with pytest.raises(FusenError, match="unpacks to over 2 MB"):
        read(content.getvalue())


def pdf(*pages):
    """Each page is a list of lines, given as their height and their text."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        drawn = " ".join(f"BT /F 10 Tf 20 {height} Td ({text}) Tj ET" for height, text in lines)
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Resources{font}"
        objects.append(f"<<{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_a_pdfs_pages_and_paragraphs(read):
    content = pdf([(180, "One line"), (168, "and more."), (140, "Next.")], [], [(180, "Last.")])
    reports = []
    (document,) = read(content, report=reports.append)
    assert document.text == "One line\nand more.\n\nNext.\n\nLast."
    assert "Pages of in that hold no text: 1" in [str(each.message) for each in reports]
    assert len(read(content, split="paragraph")) == 3


def test_a_scan_says_that_it_is_one(read):
    with pytest.raises(FusenError, match="may be a scan"):
        read(pdf([], []))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"%PDF-1.4 oops", "a"),
        (b"PK\x03\x04oops", "a.docx"),
        (b"text", "a.xlsx"),
        (b"\x1f\x8b\x08", "a"),
    ],
)
def test_damaged_files(read, content, name):
    with pytest.raises(FusenError, match="damaged"):
        read(content, name)
