import json
import re

import pytest

from tests import helpers
from tests.helpers import conjsplit, rows

pytest.importorskip("luigi", reason="needs the train extra")


def luigi(folder, *arguments):
    """The exit code, the families of the tasks that ran, and the log."""
    result = helpers.luigi(folder, *arguments)
    ran = set(re.findall(r"running +(\w+)\(", result.stderr)) - {"FullPipeline"}
    return result.returncode, ran, result.stderr


def test_the_tiny_pipeline_runs_and_reruns_only_what_changed(tmp_path):
    tiny = ("FullPipeline", "--preset", "tiny")
    code, ran, log = luigi(tmp_path, *tiny)
    assert (code, ran) == (0, {"Extract", "Train", "Export", "Evaluate", "RunCorpus", "Report"}), (
        log
    )
    assert "Traders carry wool." in [row["text"] for row in rows(tmp_path / "out", "splits")]
    assert "Training loss" in (tmp_path / "out/report.html").read_text()
    assert luigi(tmp_path, *tiny)[:2] == (0, set())

    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("Bakers sell bread and cheese.")
    assert luigi(tmp_path, *tiny, "--input", "a.txt", "b.txt")[:2] == (0, {"RunCorpus", "Report"})
    assert len(rows(tmp_path / "out", "sentences")) == 2

    assert luigi(tmp_path, "TrainExport", "--preset", "tiny")[:2] == (0, {"TrainExport"})
    model = tmp_path / "work/models/accurate-tiny"
    assert conjsplit("split", "Goats need salt and rope.", "--model", model).stdout.count("\n") == 2


def test_the_student_recipe_distils(tmp_path):
    code, ran, log = luigi(tmp_path, "TrainExport", "--recipe", "fast", "--preset", "tiny")
    assert (code, ran) == (0, {"Extract", "Distil", "Train", "Export", "TrainExport"}), log
    description = json.loads((tmp_path / "work/models/fast-tiny/model.json").read_text())
    assert description["scores"]["dev"]["tiny"]["exact"]["f1"] > 90


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("TrainExport --recipe best", "Choose from: accurate"),
        ("TrainExport --data-dir nowhere", "does not exist"),
        ("Compare --recipe teranishi19 --treebanks ptb", "ptb needs a licence"),
        ("TrainExport --recipe teranishi19 --word-vectors missing.txt", "no file missing.txt"),
        ("TrainExport --ablation no-pos", "accurate has no ablation"),
        ("FullPipeline --preset tiny --input missing.txt", "no input file"),
        ("FullPipeline --preset tiny --model missing", "There is no model"),
    ],
)
def test_a_fault_is_explained_and_exits_non_zero(tmp_path, arguments, message):
    code, ran, log = luigi(tmp_path, *arguments.split())
    assert code == 1 and message in log and "Traceback" not in log and "Train" not in ran
