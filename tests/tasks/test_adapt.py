import json
import re

import pytest

from conjsplit import Splitter
from conjsplit.model_folder import open_model
from conjsplit.treebanks.bracketed import read_bracketed
from conjsplit.treebanks.tiny import tiny_trees
from tests.helpers import luigi

pytest.importorskip("luigi", reason="needs the train extra")

TREES = tiny_trees("train").split("\n")
TEXTS = [" ".join(sentence.words) for sentence in read_bracketed("\n".join(TREES[:200]))]
# A convention that no bundled model follows: "fresh" stays outside the first conjunct.
ODD_TREE = (
    "(S (NP (NNS {})) (VP (VBP sell) (JJ fresh) (NP (NN {}) (CC and) (NP (JJ old) (NN {})))))"
)


def adapt(folder, *arguments):
    result = luigi(folder, "Adapt", *arguments)
    return result.returncode, set(re.findall(r"running +(\w+)\(", result.stderr)), result.stderr


def conjuncts(model, text):
    (sentence,) = Splitter(model).split(text)
    return [conjunct.text for conjunct in sentence.coordinations[0].conjuncts]


def test_a_model_learns_the_convention_of_the_users_trees(tmp_path):
    goods = "honey wax bread cheese barley timber wool salt".split()
    trees = [ODD_TREE.format(w, a, b) for w in ("Bakers", "Traders") for a in goods for b in goods]
    (tmp_path / "own.mrg").write_text("\n".join(trees))
    code, ran, log = adapt(tmp_path, "--trees", "own.mrg", "--name", "own", "--epochs", 20)
    assert (code, ran) == (0, {"TrainFurther", "ExportAdapted", "Adapt"}), log
    text = "Farmers sell fresh cider and old paper"
    assert conjuncts("fast", text) == ["fresh cider", "old paper"]
    assert conjuncts(tmp_path / "work/models/own", text) == ["cider", "old paper"]


def test_a_model_is_distilled_on_the_users_corpus(tmp_path):
    records = [json.dumps({"body": text}) for text in TEXTS]
    (tmp_path / "own.jsonl").write_text("\n".join([*records, "{broken"]))
    arguments = ("--corpus", "own.jsonl", "--text-field", "body", "--epochs", 1)
    code, ran, log = adapt(tmp_path, *arguments, "--max-sentences", 150)
    assert (code, ran) == (0, {"Distil", "TrainFurther", "ExportAdapted", "Adapt"}), log
    assert "left out as unreadable: 1" in log
    (labelled,) = tmp_path.glob("work/distil/*/train.jsonl")
    assert labelled.read_text().count("\n") == 150
    model = open_model(tmp_path / "work/models/adapted")
    assert model.calibration == open_model("fast").calibration
    assert conjuncts(model.path, "Goats need salt and rope.") == ["salt", "rope"]
    assert adapt(tmp_path, *arguments, "--max-sentences", 150)[:2] == (0, set())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give --corpus, --trees or both"),
        ("--trees missing.mrg", "no input file"),
        ("--trees few.mrg", "Give at least 20"),
        ("--corpus plain.txt", "no sentence with a word such as"),
        ("--trees few.mrg --name ../up", "cannot be a folder's"),
    ],
)
def test_a_fault_is_explained(tmp_path, arguments, message):
    (tmp_path / "few.mrg").write_text("\n".join(TREES[:5]))
    (tmp_path / "plain.txt").write_text("It rained. We stayed in.")
    code, _, log = adapt(tmp_path, *arguments.split())
    assert code == 1 and message in log and "Traceback" not in log
