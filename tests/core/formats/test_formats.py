import io
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from core import formats
from core.documents import Document, Mark, Status
from core.errors import FusenError
from core.formats import jsonl, read_file, read_stream
from tests.support.texts import spans, texts

JAPANESE = "田中さんは東京の大学で、自然言語処理を研究しています。"


def read(content, name="in.jsonl"):
    return list(read_stream(io.BytesIO(content), name))


@st.composite
def documents(draw):
    text = draw(texts())
    marks = st.builds(
        lambda span, **fields: Mark("entities", *span, **fields),
        spans(text) | st.just((None, None)),
        label=st.none() | texts(),
        value=st.none() | texts(),
        score=st.none() | st.floats(0, 1),
        status=st.sampled_from(Status),
        details=st.dictionaries(st.just("note"), texts()),
    )
    accepted_first = sorted(draw(st.lists(marks, max_size=4)), key=lambda mark: mark.status)
    meta = draw(st.dictionaries(st.sampled_from(["text", "著者"]), texts() | st.integers()))
    return Document(text, draw(st.sampled_from([None, "ja"])), meta, tuple(accepted_first))


@given(st.lists(documents(), max_size=3))
def test_export_then_import_gives_the_same_documents(originals):
    written = "".join(jsonl.line(jsonl.export_record(each)) for each in originals)
    assert len(written.splitlines()) == len(originals)
    assert read(written.encode()) == originals


def test_an_export_holds_real_characters_and_keeps_suggestions_apart():
    marks = (Mark("entities", 0, 2, "PER", status=Status.ACCEPTED), Mark("entities", 5, 7, "LOC"))
    line = jsonl.line(jsonl.export_record(Document(JAPANESE, marks=marks)))
    assert JAPANESE in line
    assert [mark["label"] for mark in json.loads(line)["annotations"]] == ["PER"]


def test_what_a_run_printed_is_not_imported_as_a_persons_work():
    printed = jsonl.result_record(Document(JAPANESE, marks=(Mark("entities", 0, 2, "PER"),)))
    (document,) = read(jsonl.line(printed).encode())
    assert [mark.status for mark in document.marks] == [Status.SUGGESTED]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("text", [JAPANESE, "東京へ行く。", "Hello\r\nworld"])
def test_encodings(encoding, text):
    assert read(text.encode(encoding), "a.txt") == [Document(text)]
    record = json.dumps({"text": text}, ensure_ascii=False)
    assert read(f"\r\n{record}\r\n\r\n".encode(encoding), "A.JSONL") == [Document(text)]


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
@example("Tië Sôgü-Beçtîdô")
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert read(text.encode(), "a.md") == [Document(text)]


def test_whole_numbers_may_be_written_with_a_point():
    (document,) = read(b'{"text": "ab", "annotations": [{"layer": "x", "start": 0.0, "end": 2.0}]}')
    assert document.text[slice(*document.marks[0].span)] == "ab"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "complete JSON"),
        ("[" * 100_000, "complete JSON"),
        ("3", "JSON object"),
        ('{"body": "a"}', 'no "text"'),
        ('{"text": 3}', "wrong type"),
        ('{"text": "\\ud83d"}', "surrogate"),
        ('{"text": "a", "annotations": [{"start": 0, "end": 1}]}', 'no "layer"'),
        ('{"text": "a", "annotations": [{"layer": "x", "start": 0, "end": 2}]}', "does not fit"),
        ('{"text": "a", "annotations": [{"layer": "x", "start": 0}]}', "needs both"),
        ('{"text": "a", "annotations": [{"layer": "x", "words": [{"end": 9}]}]}', "words"),
    ],
    ids=range(10),
)
def test_a_bad_record_is_named_with_its_line_and_cause(line, cause):
    with pytest.raises(FusenError, match=f"in.jsonl, line 2: .*{cause}"):
        read(f'{{"text": "fine"}}\n{line}\n'.encode())


def test_files_that_are_not_text(tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20)
    (tmp_path / "table.XLS").write_text("a,b")
    for name, cause in [
        ("photo.png", "not text"),
        ("table.XLS", "cannot read"),
        ("missing.txt", "cannot be read"),
    ]:
        with pytest.raises(FusenError, match=cause):
            list(read_file(tmp_path / name))


def test_limits(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(formats.LARGEST_FILE + 1)
    with pytest.raises(FusenError, match="over 1,000 MB"):
        read_file(tmp_path / "huge.txt")
    with pytest.raises(FusenError, match="over 5,000,000 characters"):
        read(b"a" * (formats.LONGEST_DOCUMENT + 1), "long.txt")
