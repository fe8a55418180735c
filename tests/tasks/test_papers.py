"""The papers' recipes the whole way, Stanza included. The tests share one work folder."""

import json
import re

import pytest

from conjsplit import ConjsplitError, Splitter
from conjsplit.treebanks.tiny import tiny_trees
from tests.helpers import conjsplit, luigi, rows, texts

pytest.importorskip("luigi", reason="needs the train extra")
pytest.importorskip("stanza", reason="needs the train extra")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("papers")


@pytest.fixture(scope="module", params=["teranishi19", "teranishi17", "conjr"])
def model(request, folder):
    recipe = ("--recipe", request.param, "--preset", "tiny")
    result = luigi(folder, "FullPipeline", *recipe, "--output", request.param)
    assert result.returncode == 0, result.stderr
    (exported,) = folder.glob(f"work/export/{request.param}-tiny-*")
    return exported


def test_the_full_pipeline(model, folder):
    output = folder / model.name.split("-")[0]
    assert "Traders carry wool." in [row["text"] for row in rows(output, "splits")]
    description = json.loads((model / "model.json").read_text())
    assert description["scores"]["dev"]["tiny"]["exact"]["f1"] > 90
    assert "pos" in description["inputs"] and "tagger.pt" in description["checksums"]
    assert len(list(folder.glob("work/traintagger/*/tagger.pt"))) == 3  # two parts, and the whole


def test_a_sentence_without_keys_or_at_the_limits(model):
    lines = [
        "Goats need salt.",
        "Goats need " + "fresh salt , " * 100 + "and rope .",
        "x" * 900 + " and y",
    ]
    plain, long, _ = Splitter(model, tags="all", max_splits=200).split(lines, lines=True)
    assert [token.tag for token in plain.tokens] == ["NNS", "VBP", "NN", "."]
    assert long.coordinations and texts(long)


def test_any_model_takes_its_tags_from_stanza(model, splitter):
    text = "Mia quickly sold salt and rope."  # the tiny treebank has no adverb and no past tense
    (own,), (other,) = splitter.split(text), Splitter(tagger=model).split(text)
    assert [token.tag for token in own.tokens][1:3] == ["RB", "VBD"]
    assert not {"RB", "VBD"} & {token.tag for token in other.tokens}
    assert [c.conjuncts for c in own.coordinations] == [c.conjuncts for c in other.coordinations]


def test_a_tagger_that_cannot_load_is_explained(tmp_path, corpus):
    with pytest.raises(ConjsplitError, match="There is no tagger 'nowhere'"):
        Splitter(tagger="nowhere")
    (tmp_path / "tagger.pt").write_text("damaged")
    result = conjsplit(
        "run",
        corpus,
        "--output",
        tmp_path / "out",
        "--tagger",
        tmp_path,
        "--workers",
        1,
        "--device",
        "cpu",
        check=False,
    )
    assert result.returncode == 1 and re.fullmatch(
        "conjsplit: Stanza cannot load .*\n", result.stderr
    )


def test_cross_validation_scores_each_fold_on_its_own_part(folder):
    flags = ("--preset", "tiny", "--folds", 2, "--epochs", 3)
    result = luigi(folder, "CrossValidate", *flags)
    assert result.returncode == 0, result.stderr
    assert float(re.search(r"exact .* f1 (\S+) ± ", result.stdout)[1]) > 60
    cards = [
        json.loads(p.read_text())["tiny"]
        for p in folder.glob("work/evaluate/accurate-tiny-*/scores.json")
    ]
    assert [card["sentences"] for card in cards] == [490, 490]
    assert cards[0]["coordinations"] != cards[1]["coordinations"]


def test_one_command_trains_on_the_penn_treebank_and_prints_the_table(
    tmp_path, monkeypatch, capsys
):
    from tasks import Compare, tagging

    (tmp_path / "ptb").mkdir()
    for name, split in {"wsj_0201": "train", "wsj_2201": "dev", "wsj_2301": "test"}.items():
        (tmp_path / f"ptb/{name}.mrg").write_text(tiny_trees(split))
    (tmp_path / "glove.txt").write_text("bees 1 2 3\nwax 0 1 0\n")
    monkeypatch.setattr(tagging, "STEPS", tagging.TINY_STEPS)
    task = Compare(
        data_dir=str(tmp_path),
        work_dir=str(tmp_path / "work"),
        recipe="teranishi19",
        preset="small",
        treebanks=["ptb"],
        models=["fast"],
        epochs=3,
        jackknife=0,
        word_vectors=str(tmp_path / "glove.txt"),
    )
    assert pytest.importorskip("luigi").build([task], local_scheduler=True)
    printed = capsys.readouterr().out
    assert "== teranishi19-small on ptb test" in printed and "Complete match" in printed
    assert float(re.search(r"\| teranishi19-small \| (\S+) /", printed)[1]) > 90
    assert float(re.search(r"\| fast \| (\S+) /", printed)[1]) > 50
    (description,) = tmp_path.glob("work/export/*/model.json")
    assert json.loads(description.read_text())["architecture"]["encoder_options"]["word"] == 3


@pytest.mark.parametrize(
    ("parameters", "rows"),
    [
        ({}, [("accurate", "")]),
        ({"models": ["accurate", "fast"]}, [("", "accurate"), ("", "fast")]),
        ({"recipe": "accurate", "models": ["fast"]}, [("accurate", ""), ("accurate", "fast")]),
    ],
)
def test_comparing_finished_models_trains_only_what_was_asked_for(parameters, rows):
    from tasks import Compare

    assert [(task.recipe, task.model) for task in Compare(**parameters).requires()] == rows
