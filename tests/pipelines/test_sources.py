import bz2
import csv
import gzip
import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from conjsplit import ConjsplitError
from pipelines import storage
from pipelines.shards import find_inputs, format_of, plan_shards
from pipelines.sources import delimited, lines, read_part, text
from pipelines.sources.records import Document, Part, ReadSettings, Rejected
from pipelines.sources.streams import zstd

CAFE = "The café sells “tea” and jam."


@pytest.fixture
def read(tmp_path):
    def read_file(name, content, part_bytes=10**9, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        file, settings = storage.stat(str(path)), ReadSettings(**options)
        kind = format_of(name, settings)
        starts = range(0, max(file.size, 1), part_bytes)
        parts = [Part(*file, kind, start, min(start + part_bytes, file.size)) for start in starts]
        return [record for part in parts for record in read_part(part, settings)]

    return read_file


def contents(records):
    return [r.text if isinstance(r, Document) else r.reason for r in records]


def as_csv(rows, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue()


def as_parquet(columns, **options):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer, **options)
    return buffer.getvalue()


FORMS = {
    "a.txt": CAFE + "\n",
    "a.jsonl": "\n" + json.dumps({"Text": CAFE}, ensure_ascii=False) + "\n\n",
    "a.csv": f"Shop notes, spring\n\nid;TEXT\n;\n1;{CAFE}\n",
    "a.tsv": f"id\ttext\n1\t{CAFE}\n",
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(read, name, encoding, newline):
    records = read(name, FORMS[name].replace("\n", newline).encode(encoding), part_bytes=7)
    assert [record.text.strip() for record in records] == [CAFE]
    assert records[0].is_windows_1252 == (encoding == "cp1252")


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, zstd.compress])
def test_compression_is_found_by_content_and_a_cut_is_reported(read, compress):
    rng = random.Random(0)
    sentences = [f"Item {rng.getrandbits(400):x}.\n" for _ in range(12_000)]
    data = compress("".join(sentences).encode())
    assert contents(read("a.txt", data, len(data) // 3, lines=True)) == sentences
    *kept, last = contents(read("a.txt.gz", data[:-1000], lines=True))
    assert last == "damaged_file" and kept == sentences[: len(kept)] and len(kept) > 6000


def test_an_unclear_encoding_is_rejected_until_named(read):
    data = "Чай and jam.\n".replace("Чай", "Варенье").encode("koi8-r") + b"Fine.\n"
    bad, good = read("a.txt", data, lines=True)
    assert "--encoding" in bad.detail and good.text == "Fine.\n"
    assert contents(read("a.txt", data, lines=True, encoding="koi8-r"))[0] == "Варенье and jam.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_records_do_not_depend_on_where_a_file_is_cut(read, monkeypatch, encoding):
    monkeypatch.setattr(text, "WHOLE_FILE_BYTES", 40)
    monkeypatch.setattr(delimited, "_FIRST_LOOK_BACK", 8)
    rng = random.Random(1)
    parts = ["tea", "é🐝", " ", ",", '"', '""', "\n", "\r\n", "\n\n", '",']
    for _ in range(12):
        values = ["x" + "".join(rng.choices(parts, k=rng.randrange(7))) for _ in range(15)]
        files = [
            ("a.csv", as_csv([("n", "text"), *enumerate(values)]), {}),
            ("a.txt", "Title\n\n" + "\n".join(values), {}),
            ("a.txt", "\r".join(values), {"lines": True}),
        ]
        for name, content, options in files:
            whole = read(name, content.encode(encoding), **options)
            assert read(name, content.encode(encoding), rng.randrange(1, 40), **options) == whole
            if name == "a.csv":
                assert contents(whole) == values
            else:
                assert "".join(contents(whole)).split() != [] and "".join(
                    "".join(contents(whole)).split()
                ) == "".join(content.split())


def test_parquet_is_shared_out_by_rows(read):
    data = as_parquet(
        {"text": [f"Row {n}." for n in range(500)], "n": range(500)}, row_group_size=170
    )
    records = read("a.parquet", data, 333, keep=("n",))
    assert [(r.text, r.position, r.kept) for r in records] == [
        (f"Row {n}.", n, (str(n),)) for n in range(500)
    ]
    assert contents(read("a.parquet", data[:-9], 333)) == ["damaged_file"]


def test_fields_are_joined_kept_and_named(read):
    row = {"id": 7, "title": "Bees", "abstract": None, "body": "They hum.", "meta": {"tags": ["a"]}}
    options = {
        "text_fields": ("title", "abstract", "body"),
        "id_field": "id",
        "keep": ("meta.tags",),
    }
    (record,) = read("a.jsonl", json.dumps(row), **options)
    assert (record.doc_id, record.text, record.kept) == ("7", "Bees\n\nThey hum.", ('["a"]',))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"id": 1, "body": "x"}'),
        ("a.csv", "Title\nid,body\n1,x\n"),
        ("a.parquet", as_parquet({"id": [1], "body": ["x"]})),
    ],
    ids=["jsonl", "csv", "parquet"],
)
def test_a_missing_field_lists_those_found(read, name, content):
    with pytest.raises(ConjsplitError, match=r"no field 'text'.*'id', 'body'.*--text-field"):
        read(name, content)


def test_bad_records_are_rejected_one_by_one(read):
    records = [
        '{"text": "One."}',
        "{oops",
        "[" * 100_000,
        "[1]",
        '{"text": 5}',
        '{"other": 1}',
        '{"text": "\\ud800!"}',
    ]
    found = read("a.jsonl", "\n".join(records))
    assert contents(found) == ["One.", *["malformed"] * 3, "not_text", "missing_field", "\ufffd!"]
    assert found[1].position == len(records[0]) + 1
    rows = 'id,text\n1,a,b\n2,"c"d\n3,5" disk\n4,"open\n'
    assert contents(read("a.csv", rows)) == ["malformed", "malformed", '5" disk', "malformed"]


def test_quotation_marks_in_a_plain_tsv_are_text(read):
    assert contents(read("a.tsv", 'id\ttext\n1\t"Go," she said.\n2\t"Why\n3\tEnd\n')) == [
        '"Go," she said.',
        '"Why',
        "End",
    ]
    assert contents(read("a.tsv", as_csv([("id", "text"), (1, 'a\n"b"')], delimiter="\t"))) == [
        'a\n"b"'
    ]


def test_a_huge_line_and_a_binary_file_are_one_reject_each(read, monkeypatch):
    monkeypatch.setattr(lines, "MAX_RECORD_BYTES", 100)
    assert contents(read("a.txt", f"One.\n{'x' * 999}\nTwo.", 64, lines=True)) == [
        "One.\n",
        "too_large",
        "Two.",
    ]
    assert contents(read("a.txt", random.Random(0).randbytes(5000), 999, lines=True)) == ["binary"]


PUBMED = """<?xml version="1.0"?><!DOCTYPE PubmedArticleSet SYSTEM "missing.dtd" {}><PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>12</PMID><Article><ArticleTitle>On <i>Apis</i>.</ArticleTitle>
<Abstract><AbstractText Label="A">Wax &amp; honey.</AbstractText><AbstractText>More.{}</AbstractText></Abstract>
</Article><CommentsCorrections><PMID>99</PMID></CommentsCorrections></MedlineCitation></PubmedArticle>
</PubmedArticleSet>"""


def test_pubmed(read, tmp_path):
    (record,) = read("a.xml.gz", gzip.compress(PUBMED.format("", "").encode()))
    assert (record.doc_id, record.text) == ("12", "On Apis.\n\nWax & honey.\n\nMore.")
    assert contents(read("a.xml", PUBMED.format("", "")[:-9])) == [record.text, "malformed"]
    (tmp_path / "private").write_text("secret")
    for entity in (f'SYSTEM "{(tmp_path / "private").as_uri()}"', '"grows"'):
        (refused,) = read("a.xml", PUBMED.format(f"[<!ENTITY e {entity}>]", "&e;"))
        assert isinstance(refused, Rejected) and "entity" in refused.detail


def test_conllu_keeps_its_tokens_and_tags(read):
    rows = ["1-2 don't _ _", "1 do VBP _", "2 n't RB _", "3 re-run VB SpaceAfter=No", "4 . . _"]
    body = "".join("{}\t{}\t_\t_\t{}\t_\t_\t_\t_\t{}\n".format(*row.split()) for row in rows)
    spelled, given, bad = read("a.conllu", f"{body}\n# text = don't  re-run.\n{body}\n1\tx\n", 9)
    assert (spelled.text, given.text, bad.reason) == (
        "don't re-run.",
        "don't  re-run.",
        "malformed",
    )
    assert [given.text[start:end] for start, end in given.spans] == ["do", "n't", "re-run", "."]
    assert given.tags == ["VBP", "RB", "VB", "."]


def test_planning_packs_tiny_files_and_cuts_huge_ones_without_opening_any(caplog):
    tiny = [storage.FileInfo(f"/none/{n}.txt", 100, 0) for n in range(10_000)]
    huge = [storage.FileInfo(f"/none/a.{kind}", 10**8, 0) for kind in ("jsonl", "jsonl.gz")]
    shards = plan_shards(tiny + huge, [], ReadSettings(), 10**6)
    assert len(shards) == 1 + 100 + 1 and sum(shard.size for shard in shards) == 201 * 10**6
    assert "a.jsonl.gz is 100 MB" in caplog.text
    (gap,) = plan_shards(tiny + huge, shards[:5] + shards[6:], ReadSettings(), 10**7)
    assert gap.parts == shards[5].parts


def test_inputs_are_found_once_and_never_in_the_output(tmp_path):
    for name in ("a[1].txt", "sub/b.txt", ".hidden/c.txt", "_d.txt", "out/manifest.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    patterns = [str(tmp_path), f"{tmp_path}/*/b.txt", f"{tmp_path}/a[1].txt"]
    found = find_inputs(patterns, str(tmp_path / "out"))
    assert [file.path for file in found] == [f"{tmp_path}/a[1].txt", f"{tmp_path}/sub/b.txt"]
