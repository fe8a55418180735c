import json
import math
from dataclasses import replace

import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

import onnx  # noqa: E402
from transformers import RobertaConfig, RobertaModel  # noqa: E402

from conjsplit import ConjsplitError  # noqa: E402
from conjsplit.features import Featurizer  # noqa: E402
from conjsplit.model_folder import BUNDLED, bundled_models, open_model  # noqa: E402
from conjsplit.parser import load_parser  # noqa: E402
from conjsplit.treebanks.bracketed import read_bracketed  # noqa: E402
from conjsplit.treebanks.gold import GoldSentence  # noqa: E402
from conjsplit.treebanks.normalize import normalize  # noqa: E402
from conjsplit.treebanks.tiny import tiny_trees  # noqa: E402
from model_export import export, graphs, parameters, training, weights  # noqa: E402
from model_export.cuda_kernels import missing_cuda_kernels  # noqa: E402
from model_export.examples import make_batch, make_example  # noqa: E402
from model_export.initial import initial_model  # noqa: E402
from model_export.objective import coordination_loss  # noqa: E402
from model_export.recipes import RECIPES, get_recipe  # noqa: E402
from model_export.roberta import as_bert  # noqa: E402
from model_export.trained import TorchModel  # noqa: E402

TRAIN, DEV = ({"tiny": [*map(normalize, read_bracketed(tiny_trees(s)))]} for s in ("train", "dev"))
RECIPE = get_recipe("accurate", "tiny")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    training.train(RECIPE, TRAIN, DEV, folder)
    assert json.loads((folder / "history.json").read_text())[-1]["dev"]["tiny"] > 90
    return TorchModel.load(folder / "best.pt")


def test_a_resumed_run_equals_an_unbroken_one(tmp_path, monkeypatch):
    recipe = replace(RECIPE, epochs=2, encoder_options={**RECIPE.encoder_options, "dropout": 0.1})
    data = {"tiny": TRAIN["tiny"][:100]}
    training.train(recipe, data, DEV, tmp_path / "unbroken")

    real_step, steps = training._Trainer.step, []

    def step(trainer, examples):
        steps.append(trainer.progress.step)
        if len(steps) == 8:
            raise KeyboardInterrupt
        real_step(trainer, examples)

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(training._Trainer, "step", step)
    with pytest.raises(KeyboardInterrupt):
        training.train(recipe, data, DEV, tmp_path / "resumed")
    training.train(recipe, data, DEV, tmp_path / "resumed")
    assert steps[7:9] == [7, 7]
    one, other = (
        torch.load(tmp_path / name / "best.pt")["weights"] for name in ("unbroken", "resumed")
    )
    assert all(torch.allclose(one[name], other[name], atol=1e-6) for name in one)


def test_the_loss_sums_the_probability_of_allowed_spans(trained):
    (sentence,) = read_bracketed("(NP (JJ old) (NNS cats) (CC and) (NNS dogs))")
    batch = make_batch([make_example(sentence, trained)], trained)
    inner, outer = torch.full((2, 1, 4, 4), -50.0)
    inner[0, 1, 3] = 0
    outer[0, :2, 3] = torch.tensor([0.3, 0.2]).log()
    loss = coordination_loss(batch, torch.tensor([50.0]), outer, inner)
    assert loss.item() == pytest.approx(-math.log(0.5))


@pytest.mark.parametrize("name", RECIPES)
def test_padding_does_not_reach_a_sentence(name):
    short, long = (
        ["bees", "make", "honey", "and", "wax", "."],
        ("goats need salt , " * 5 + "and rope .").split(),
    )
    training = [GoldSentence(words, ["NN"] * len(words)) for words in (short, long)]
    model = initial_model(get_recipe(name, "tiny"), training * 2)
    network = model.network.eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.2)

    def outer(*sentences):
        inputs = model.inputs([model.features(words, ["NN"] * len(words)) for words in sentences])
        return network(**inputs)[network.outputs.index("labels" if name == "conjr" else "outer")][
            0, :3, 4:6
        ]

    assert outer(short).std() > 1e-3
    assert torch.allclose(outer(short), outer(short, long), atol=1e-5)


def test_export_fails_if_quantising_costs_accuracy(trained, tmp_path, monkeypatch):
    real = weights._quantized
    monkeypatch.setattr(weights, "_quantized", lambda name, a, scale: real(name, a, scale * 500))
    with pytest.raises(ConjsplitError, match=r"at most 0\.5 may be lost"):
        export.export(trained, "tiny", DEV, {}, tmp_path)


def test_export_takes_float_products_if_int8_ones_cost_accuracy(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(graphs, "PRODUCT_LEVELS", 0.1)  # rounds every weight to zero
    export.export(trained, "tiny", DEV, {}, tmp_path)
    assert open_model(tmp_path).description["int8_products"] is False
    assert not any(node.domain for node in onnx.load(tmp_path / "cpu.onnx").graph.node)


def test_export_fails_if_the_float_graph_differs(trained, tmp_path, monkeypatch):
    untrained = TorchModel(trained.architecture, trained.vocabulary, False, trained.grammar)
    monkeypatch.setattr(export, "trace", lambda _: graphs.trace(untrained))
    with pytest.raises(ConjsplitError, match="differently"):
        export.export(trained, "tiny", DEV, {}, tmp_path)


@pytest.mark.parametrize("name", bundled_models())
def test_only_the_gpu_graph_suits_cuda(name):
    assert missing_cuda_kernels(onnx.load(BUNDLED / name / "gpu.onnx")) == []
    on_cpu = missing_cuda_kernels(onnx.load(BUNDLED / name / "cpu.onnx"))
    assert any(name.startswith("DynamicQuantizeLSTM") for name in on_cpu)


@pytest.fixture(scope="module")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export.export(trained, "tiny", DEV, {}, folder)
    return folder


def test_a_model_folder_gives_back_its_parameters(trained, exported):
    restored = dict(parameters.restore(exported).network.named_parameters())
    for name, wanted in trained.network.named_parameters():
        assert (restored[name] - wanted).abs().max() <= wanted.abs().max() / 100 + 1e-5, name


def test_int8_scores_do_not_depend_on_the_batch(exported):
    parser, _ = load_parser(exported, "cpu")
    assert parser.model.batch_axes == ["words", "pieces"]
    odd = ["zzz", *["!", "and"] * 3, "7"]  # far outside the measured ranges
    texts = [sentence.words for sentence in DEV["tiny"]] + [odd]
    features = [
        parser._featurizer.features(words, keys, None)
        for words in texts
        if (keys := parser.model.grammar.keys(words))
    ]
    batches = [[features[at] for at in batch] for batch in parser._batches(features)]
    assert max(map(len, batches)) > 5
    for batch in batches:
        together, end = parser._score(batch), 0
        for item in batch:
            alone, rows = parser._score([item]), slice(end, end := end + len(item.keys))
            for name in ("on", "inner", "outer"):
                assert (together[name][rows] == alone[name][: len(item.keys)]).all()


def test_roberta_in_berts_form_gives_the_same_states():
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "ĠThe", "Ġbee", "s", ",", "Ġ,", "Ċ", "Ã©"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=11, max_position_embeddings=514, type_vocab_size=1, **sizes)
    roberta = RobertaModel(config, add_pooling_layer=False).eval()
    bert, vocabulary = as_bert(roberta, pieces)
    ours = Featurizer(vocabulary, False).features(["The", "bees", ",", "beeé"], [], None).pieces
    wanted = roberta(torch.tensor([[0, 4, 5, 6, 7, 5, 10, 2]])).last_hidden_state
    assert vocabulary[0] == "[PAD]"
    assert torch.allclose(bert.eval()(torch.tensor([ours])).last_hidden_state, wanted, atol=0.02)
