import csv
import datetime
import io

import openpyxl
import pytest

from core.documents import Document
from core.errors import FusenError
from core.formats import Options, preview, read_file, write_file, write_table

ROWS = [
    ["id", "感想", "星"],
    ["1", '雨だ, でも "楽しい"。\r\n また行く', "4"],
    ["2", "a; b\tc d", "5"],
]
EXPECTED = [Document(text, meta={"id": number, "星": stars}) for number, text, stars in ROWS[1:]]


def table(rows, **dialect):
    output = io.StringIO()
    csv.writer(output, **dialect).writerows(rows)
    return output.getvalue()


def workbook(*sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Survey"], [], *ROWS],
        [["Survey", "", ""], ["", "", ""], ROWS[0], ROWS[1], [], ["", "", ""], ROWS[2]],
        [[*row, "", ""] for row in ROWS],
        [*ROWS[:2], ROWS[0], ROWS[2], ["3", "", "1"]],
    ],
)
def test_untidy_tables_read_as_a_clean_one(read, rows, delimiter):
    assert read(table(rows, delimiter=delimiter), "a.csv") == EXPECTED


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-8-sig"])
def test_excels_encodings_and_separator_line(read, encoding):
    assert read(f"sep=;\r\n{table(ROWS, delimiter=';')}".encode(encoding), "a.csv") == EXPECTED


@pytest.mark.parametrize(
    ("content", "name", "texts"),
    [
        ("about, 本文 \na very long remark,雨\n", "a.csv", ["雨"]),
        ("text\nWell, yes\nNo, no, no\n", "a.csv", ["Well, yes", "No, no, no"]),
        ('text\n"Well, yes"\nNo\n', "a.csv", ["Well, yes", "No"]),
        ("1,It rained.\n2,It snowed.\n", "a.csv", ["It rained.", "It snowed."]),
        (",text\n0,a\n1,b\n", "a.csv", ["a", "b"]),
        ('id, text\n1, "a, b"\n', "a.csv", ["a, b"]),
        ('id\ttext\n1\t"Hi," I said\n2\t"Open\n', "a.tsv", ['"Hi," I said', '"Open']),
        ("text\tgroup\nAnn\tO\nBo\tB\nCy\tO\nDi\tO\n", "a.tsv", ["Ann", "Bo", "Cy", "Di"]),
        ("", "a.csv", []),
    ],
)
def test_the_text_column_is_found(read, content, name, texts):
    assert [each.text for each in read(content, name)] == texts


def test_columns_can_be_chosen(read, tmp_path):
    (tmp_path / "a.csv").write_text("title,text,Mood,lang\nHi,Long words,glad|tired,EN\n")
    options = Options(text_column="title", label_column="mood")
    (document,) = read_file(tmp_path / "a.csv", options)
    assert (document.text, document.lang, document.meta) == ("Hi", "en", {"text": "Long words"})
    assert [mark.label for mark in document.annotations("Mood")] == ["glad", "tired"]
    found = preview(tmp_path / "a.csv", Options(text_column="body"))
    assert found.columns == ("title", "text", "Mood", "lang")
    assert 'a.csv: there is no column "body". The columns are: title,' in str(*found.problems)


@pytest.mark.parametrize(("row", "cause"), [("2,Well, yes", "3 cells"), ('2,"Open', "not closed")])
def test_a_bad_row_is_named_with_its_line(read, row, cause):
    with pytest.raises(FusenError, match=rf"a\.csv, line 4: .*{cause}"):
        read(f'id,text\n1,"two\nlines"\n{row}\n3,fine\n', "a.csv")


def test_a_workbooks_sheets_and_cells(read):
    first = [
        ["Report"],
        [],
        ["text", "day", "n"],
        ["a_x000D_b", datetime.date(2024, 1, 2), 0.1 + 0.2],
    ]
    found = read(
        workbook(
            [["notes"], ["Not one of the texts, however long."]], first, [["n", "text"], [2.0, 7]]
        )
    )
    assert found == [
        Document("a\rb", meta={"day": "2024-01-02", "n": "0.3"}),
        Document("7", meta={"n": "2"}),
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_formula_stays_text(tmp_path, suffix):
    texts = ["=1+1", "'=1+1", "@a", "-2", "'quoted'", "#N/A"]
    path = tmp_path / f"a{suffix}"
    write_file(path, [Document(text, meta={"=name": text}) for text in texts])
    assert list(read_file(path)) == [Document(text, meta={"=name": text}) for text in texts]
    write_table(path, ["=head", "n"], [["=1+1", -2]])
    if suffix == ".csv":
        assert path.read_bytes() == b"\xef\xbb\xbf'=head,n\r\n'=1+1,-2\r\n"
    else:
        cells = openpyxl.load_workbook(path).active[2]
        assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (-2, "n")]


def test_edits_made_in_a_spreadsheet_are_read(tmp_path):
    write_file(path := tmp_path / "a.csv", [Document("a", meta={"stars": 4, "n": 1})])
    path.write_bytes(path.read_bytes().replace(b"a,,4,", b"a,,5,"))
    assert list(read_file(path)) == [Document("a", meta={"stars": "5", "n": 1})]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text\n1,\n2,\n", '"text" of a.csv is empty'),
        ("id,day\n1,2024-01-05\n", "no column holds"),
    ],
)
def test_a_table_without_texts_says_so(read, content, cause):
    with pytest.raises(FusenError, match=cause):
        read(content, "a.csv")


def test_long_quoted_cells_are_not_taken_for_unquoted_ones(read):
    text = 'She said "no". ' * 500
    found = read(table([["n", "text"], *[["1", text]] * 20], delimiter="\t"), "a.tsv")
    assert {each.text for each in found} == {text}
