"""CONJR's loss against brute force, its features, and its frozen encoder's stored vectors."""

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from conjsplit import ConjsplitError  # noqa: E402
from conjsplit.decoding.labelled import read_path  # noqa: E402
from conjsplit.features import TAG_INPUTS  # noqa: E402
from conjsplit.treebanks.bracketed import read_bracketed  # noqa: E402
from conjsplit.treebanks.normalize import normalize  # noqa: E402
from conjsplit.treebanks.tiny import tiny_trees  # noqa: E402
from model_export import frozen  # noqa: E402
from model_export.crf import crf_loss, gold_paths, log_normaliser  # noqa: E402
from model_export.examples import make_example  # noqa: E402
from model_export.export import export  # noqa: E402
from model_export.glove import tag_vectors  # noqa: E402
from model_export.graphs import trace  # noqa: E402
from model_export.initial import initial_model  # noqa: E402
from model_export.recipes import ABLATIONS, get_recipe  # noqa: E402
from model_export.trained import TorchModel  # noqa: E402
from model_export.training import train  # noqa: E402
from tests.helpers import label_paths  # noqa: E402

TRAINING, DEV = ([*map(normalize, read_bracketed(tiny_trees(s)))] for s in ("train", "dev"))


def untrained(ablation=""):
    torch.manual_seed(0)
    return initial_model(get_recipe("conjr", "tiny", ablation), DEV)


def path_scores(scores, steps, paths):
    return scores[range(paths.shape[1]), paths].sum(1) + steps[paths[:, :-1], paths[:, 1:]].sum(1)


def test_the_normaliser_equals_brute_force_whatever_the_padding():
    torch.manual_seed(0)
    keys, lengths = (1, 1, 3, 2, 4), (3, 5, 5, 6, 6)
    scores, steps = torch.randn(len(keys), 6, 6), torch.randn(6, 6)
    wanted = [
        path_scores(own, steps, label_paths(length, key)).logsumexp(0)
        for own, key, length in zip(scores, keys, lengths, strict=True)
    ]
    assert torch.allclose(log_normaliser(scores, steps, keys, lengths), torch.stack(wanted))


@pytest.mark.parametrize(
    ("tree", "allowed"),
    [
        ("(NP (JJ old) (NNS cats) (CC and) (NNS dogs))", [[1, 2, 3, 4], [0, 1, 3, 4]]),
        ("(ADVP (RB almost) (RB all) (IN but) (RB once))", [[0, 0, 0, 0]]),
    ],
)
def test_the_loss_sums_the_paths_that_the_tree_allows(tree, allowed):
    example = make_example(next(read_bracketed(tree)), untrained())
    scores, steps = torch.randn(1, 4, 6), torch.randn(6, 6)
    gold, every = (path_scores(scores[0], steps, p) for p in (np.array(allowed), label_paths(4, 2)))
    wanted = every.logsumexp(0) - gold.logsumexp(0)
    assert crf_loss([example], scores, steps).item() == pytest.approx(wanted.item(), abs=1e-4)


def test_gold_labels_read_back_as_the_gold_spans():
    for sentence in DEV:
        for coordination in sentence.coordinations:
            (path,) = gold_paths(coordination, len(sentence.words))
            found = read_path(sentence.folded, path.tolist())
            assert found.conjuncts == [c.narrowest for c in coordination.conjuncts]
            assert found.joints == coordination.joints


def test_tags_in_like_places_get_like_vectors():
    torch.manual_seed(0)
    phrases = [["DT", "JJ", "NN"], ["DT", "JJ", "NNS"], ["PRP", "RB", "VBD"], ["PRP", "RB", "VBZ"]]
    vectors = tag_vectors(phrases * 200, 16)
    noun, nouns, verb = (vectors[TAG_INPUTS[tag]] for tag in ("NN", "NNS", "VBD"))
    assert torch.cosine_similarity(noun, nouns, 0) > torch.cosine_similarity(noun, verb, 0) + 0.3


def test_stored_vectors_equal_fresh_ones_and_are_computed_once(tmp_path, monkeypatch):
    model = untrained()
    batch = [model.features(sentence.words, sentence.tags) for sentence in DEV[:9]]
    fresh = model.network.eval()(**model.inputs(batch))[0]
    frozen.KnownVectors(model.network.encoder, batch, tmp_path)
    monkeypatch.setattr(frozen, "_encode", None)
    model.known = frozen.KnownVectors(model.network.encoder, batch[::-1], tmp_path)
    stored = model.network(**model.inputs(batch))[0]
    assert torch.allclose(fresh[:, :4], stored[:, :4], atol=1e-3)
    model.network.encoder.bert.embeddings.LayerNorm.bias += 1
    with pytest.raises(TypeError):  # other weights need their own vectors
        frozen.KnownVectors(model.network.encoder, batch, tmp_path)


@pytest.mark.parametrize(("count", "ablation"), list(enumerate(ABLATIONS["conjr"])))
def test_each_ablation_adds_one_input(count, ablation):
    inputs = {value.name for value in trace(untrained(ablation)).graph.input}
    assert inputs == {"pieces", "words", "keys", *["pos", "suffixes", "characters"][:count]}


def test_a_fine_tuned_encoder_learns_and_exports(tmp_path):
    recipe = get_recipe("conjr", "tiny").with_encoder("", fine_tune=True).with_share(0.3)
    train(recipe, {"tiny": TRAINING}, {"tiny": DEV}, tmp_path / "train")
    model = TorchModel.load(tmp_path / "train/best.pt")
    assert model.network.encoder.bert.embeddings.LayerNorm.bias.abs().max() > 0
    (tmp_path / "model").mkdir()
    export(model, "tuned", {"tiny": DEV}, {}, tmp_path / "model")
    assert sum(map(len, model.parse(DEV))) > 100
    with pytest.raises(ConjsplitError, match="Only conjr takes"):
        get_recipe("fast").with_encoder("", fine_tune=True)
