"""What a release wrote must open in every later one. Never rewrite `tests/data/format-1`."""

from conjsplit import Splitter
from tests.helpers import ROOT, conjsplit, rows, texts

STORED = ROOT / "tests/data/format-1"


def test_a_model_folder_of_version_1():
    (sentence,) = Splitter(STORED / "model").split("Goats need salt and rope.")
    assert texts(sentence) == ["Goats need salt.", "Goats need rope."]


def test_a_run_of_version_1(tmp_path):
    assert "Bees make wax.\n" in conjsplit("export", STORED / "run", "--to", "lines").stdout
    conjsplit("resplit", STORED / "run", "--output", tmp_path, "--max-splits", 1)
    conjsplit("report", tmp_path)
    assert [row["year"] for row in rows(tmp_path, "splits")] == ["2020", "2020"]
    assert rows(tmp_path, "rejected") == rows(STORED / "run", "rejected") != []
