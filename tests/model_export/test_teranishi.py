"""The networks against the papers' formulas, written out for one pair at a time."""

import gzip
from itertools import product

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from conjsplit import ConjsplitError  # noqa: E402
from conjsplit.treebanks.gold import GoldSentence  # noqa: E402
from model_export.graphs import trace  # noqa: E402
from model_export.initial import initial_model  # noqa: E402
from model_export.recipes import ABLATIONS, get_recipe  # noqa: E402
from model_export.vectors import read_vectors  # noqa: E402

WORDS = "old bees make and sell wax".split()
TRAINING = [GoldSentence(WORDS, ["NN"] * len(WORDS))] * 2
KEY = 3
PAIRS = list(product(range(KEY), range(KEY + 1, len(WORDS))))


def scored(name, ablation=""):
    """The network, the words' states, and its outputs for the one key."""
    torch.manual_seed(0)
    model = initial_model(get_recipe(name, "tiny", ablation), TRAINING)
    network = model.network.eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter.normal_(std=0.3)
    inputs = model.inputs([model.features(WORDS, ["NN"] * len(WORDS))])
    outputs = [output[0] for output in network(**inputs)]
    inputs.pop("keys")
    return network, network.encoder(**inputs, lengths=torch.tensor([len(WORDS)]))[0], outputs


def mlp(layers, features, *more_weights):
    weights = torch.cat([layers.left.weight, layers.right.weight, *more_weights], 1)
    return torch.relu(weights @ torch.cat(features) + layers.bias) @ layers.output


def at_pairs(table):
    return torch.stack([table[pair] for pair in PAIRS])


@pytest.mark.parametrize("ablation", ["", "concatenation"])
def test_teranishi19(ablation):
    network, h, (on, inner, outer) = scored("teranishi19", ablation)
    after, before = (0, 0) if ablation else (h[KEY + 1], h[KEY - 1])
    inners = torch.cat([mlp(network.inner, [h[i], h[j]]) for i, j in PAIRS])
    outers = torch.cat([mlp(network.outer, [h[i] - after, h[j] - before]) for i, j in PAIRS])
    assert torch.allclose(on, network.key(h[KEY]), atol=1e-5)
    assert torch.allclose(at_pairs(inner), inners.log_softmax(0), atol=1e-4)
    assert torch.allclose(at_pairs(outer), outers.log_softmax(0), atol=1e-4)


def test_teranishi17():
    network, h, (on, spans) = scored("teranishi17")
    h = torch.cat([h, h[:1] * 0])  # zero beyond either end
    scores = []
    for i, j in PAIRS:
        left, right = h[i:KEY].mean(0), h[KEY + 1 : j + 1].mean(0)
        replaceability = [
            (h[i - 1] * (h[i] - h[KEY + 1])).abs(),
            (h[j + 1] * (h[j] - h[KEY - 1])).abs(),
        ]
        features = [*replaceability, (left - right).abs(), left * right]
        scores.append(mlp(network.spans, features, network.similarity.weight))
    wanted = torch.cat([*scores, network.key(h[KEY])]).softmax(0)
    assert torch.allclose(on.sigmoid() * at_pairs(spans).exp(), wanted[:-1], atol=1e-5)


@pytest.mark.parametrize("ablation", ABLATIONS["teranishi19"])
def test_an_ablation_exports_without_what_it_leaves_out(ablation):
    model = initial_model(get_recipe("teranishi19", "tiny", ablation), TRAINING)
    inputs = {value.name for value in trace(model).graph.input}
    assert inputs == {"pieces", "words", "keys", "pos", "characters"} - {
        ablation.removeprefix("no-")
    }
    assert model.reads_whole_words == (ablation != "contextual")


ROWS = {"Bees": [1, 2], "bees": [9, 9], "wax": [3, 4]}
TEXT = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items()).encode()
BINARY = b"".join(word.encode() + b" " + np.float32(row).tobytes() for word, row in ROWS.items())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", TEXT + b"\n \n"),
        ("w2v.vec", b"3 2\n" + TEXT),
        ("w2v.bin", b"3 2\n" + BINARY),
        ("glove.txt.gz", gzip.compress(TEXT, mtime=0)),
    ],
    ids=["glove", "word2vec", "binary", "gzip"],
)
def test_word_vectors_load_from_a_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    table = read_vectors(str(tmp_path / name), set())
    assert {word: row.tolist() for word, row in table.items()} == {"bees": [1, 2], "wax": [3, 4]}


@pytest.mark.parametrize("text", ["Bees make honey.\n", ""])
def test_a_file_that_holds_no_vectors_is_explained(tmp_path, text):
    (tmp_path / "notes.txt").write_text(text)
    with pytest.raises(ConjsplitError, match="Give GloVe's or word2vec's"):
        read_vectors(str(tmp_path / "notes.txt"), set())
