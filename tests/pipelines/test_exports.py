import json
import shutil

import pytest

from conjsplit import source_spans
from pipelines import exports
from tests.helpers import conjsplit, rows


def test_lines_lead_back_to_the_document(finished, corpus, tmp_path):
    conjsplit("export", finished, "--to", "lines", "--output", tmp_path / "lines.txt")
    lines = (tmp_path / "lines.txt").read_text().splitlines()
    places = [json.loads(line) for line in (tmp_path / "lines.txt.map.jsonl").open()]
    assert lines == [row["text"] for row in rows(finished, "splits") if row["asserted"]]
    for line, place in zip(lines, places, strict=True):
        document = corpus.read_bytes()[int(place["doc_id"].rpartition(":")[2]) :].decode()
        for piece in place["pieces"]:
            span = (piece["start"], piece["end"])
            ((start, end),) = source_spans(place["pieces"], *span, sentence_start=place["start"])
            assert document[start:end] == line[slice(*span)]
    everything = conjsplit("export", finished, "--to", "lines", "--unasserted").stdout
    assert len(everything.splitlines()) == len(rows(finished, "splits")) > len(lines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "It didn't re-run. Bees make honey and wax.",
            "It did n't re-run .\n\n\nBees make honey and wax .\nBees make honey .\nBees make wax .\n\n\n",
        ),
        ("We want tea or jam.", "We want tea or jam .\n\n\n"),
    ],
)
def test_conj_blocks(splitter, text, expected):
    assert "".join(exports.conj(splitter.split(text), unasserted=False)) == expected


def test_bulk_has_every_split_under_its_own_id(finished):
    output = conjsplit("export", finished, "--to", "bulk", "--index", "facts").stdout
    objects = [json.loads(line) for line in output.splitlines()]
    splits = rows(finished, "splits")
    assert len({action["index"]["_id"] for action in objects[::2]}) == len(splits)
    assert [(o["text"], o["asserted"]) for o in objects[1::2]] == [
        (r["text"], r["asserted"]) for r in splits
    ]
    assert objects[0]["index"]["_index"] == "facts" and output.endswith("\n")


@pytest.mark.parametrize(
    ("removed", "message"), [("_SUCCESS", "unfinished"), ("splits/part-000001.parquet", "missing")]
)
def test_an_incomplete_run_is_refused(finished, tmp_path, removed, message):
    (shutil.copytree(finished, tmp_path / "run") / removed).unlink()
    result = conjsplit("export", tmp_path / "run", "--to", "bulk", check=False)
    assert result.returncode == 1 and message in result.stderr and not result.stdout
