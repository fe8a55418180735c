"""The public API, with the bundled model."""

import gc
import itertools
import json
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from conjsplit import ConjsplitError, Splitter, runtime
from conjsplit.model_folder import BUNDLED, bundled_models
from conjsplit.splitter import chunks
from tests.helpers import CASES, texts

BEES = "Bees make honey and wax."
TEXTS = [case["text"] for case in CASES[:40]]


@pytest.mark.parametrize("model", bundled_models())
def test_offsets_cut_their_own_text(model):
    document = f"🐝 Résumé\r\n\r\nIt rained. {BEES}"
    sentences = list(Splitter(model).split(["", document]))
    assert [(s.document, document[s.start : s.end]) for s in sentences] == [
        (1, "🐝 Résumé"),
        (1, "It rained."),
        (1, BEES),
    ]
    (found,) = sentences[2].coordinations
    assert [(c.start, c.end, c.text) for c in found.conjuncts] == [
        (10, 15, "honey"),
        (20, 23, "wax"),
    ]
    assert texts(sentences[2]) == ["Bees make honey.", "Bees make wax."]


def test_bundled_models_are_small():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) < 45_000_000


def test_input_is_read_lazily(splitter):
    assert next(splitter.split(itertools.repeat(BEES))).status == "split"


@pytest.mark.parametrize("model", ["accurate", "fast"])
def test_results_depend_on_neither_batch_nor_thread(model):
    splitter = Splitter(model, device="cpu")
    together = list(splitter.split(TEXTS, lines=True))
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: next(splitter.split(text, lines=True)), TEXTS))
    assert [s.to_dict() for s in alone] == [s.to_dict() for s in together]


@pytest.mark.parametrize("was_running", [True, False])
def test_the_garbage_collector_is_left_as_it_was(splitter, was_running):
    (gc.enable if was_running else gc.disable)()
    try:
        next(splitter.split(itertools.repeat(BEES)))
        assert gc.isenabled() is was_running
    finally:
        gc.enable()


def test_chunks_grow_and_are_bounded_in_characters():
    assert [*map(len, chunks(["x"] * 5000, "cpu", len))] == [32, 256, 2048, 2048, 616]
    assert [*map(len, chunks(["x" * 600_000] * 5, "cpu", len))] == [2, 2, 1]


def test_typography_does_not_change_the_parse(splitter):
    plain = 'The café didn\'t sell "tea" or cake at 5 pm.'
    typeset = unicodedata.normalize("NFD", "The café didn’t sell “tea” or cake at 5\u00a0pm.")
    one, other = (s.coordinations[0] for s in splitter.split([plain, typeset]))
    assert (one.confidence, one.decision) == (other.confidence, other.decision)


@pytest.mark.parametrize("joint", ["and / or", "and/ or", "and-or", "and (or)", "and or", "or/and"])
def test_a_loosely_written_and_or_stays_whole(splitter, joint):
    text = f"We sell jam {joint} tea."
    (sentence,) = splitter.split(text)
    assert [split.text for split in sentence.splits if split.asserted] == [text]


def test_given_tokens_are_kept(splitter):
    (sentence,) = splitter.split_tokens(
        [["We", "sell", "sugar-free", "jam", "and", "/", "or", "tea"]]
    )
    assert [token.text for token in sentence.tokens][2] == "sugar-free"
    assert not any(c.decision == "split" for c in sentence.coordinations)
    with pytest.raises(TypeError, match="split_tokens"):
        next(splitter.split([["Bees", "hum"]]))


def test_only_sentences_with_a_coordinator_are_tagged_unless_asked(splitter):
    assert [token.tag for token in next(splitter.split("It rained.")).tokens] == [None] * 3
    tagged = next(Splitter(tags="all").split("It rained."))
    assert [token.tag for token in tagged.tokens] == ["PRP", "VBD", "."]


@pytest.mark.parametrize(
    "text", ["and " * 500, "We sell " + "tea, " * 2000 + "and jam.", "x" * 30_000], ids=len
)
def test_a_sentence_past_the_limits_keeps_its_row(splitter, text):
    (sentence,) = splitter.split(text, lines=True)
    assert (sentence.status, texts(sentence)) == ("too_long", [text])


def test_a_sentence_near_the_limits_is_parsed(splitter):
    text = "We sell " + "xylophonically quixotic zwitterions, " * 110 + "and jam."
    (sentence,) = splitter.split(text)
    assert sentence.status != "too_long" and sentence.tokens[-1].tag


def test_scoring_a_few_keys_at_a_time_gives_the_same_conjuncts(splitter, monkeypatch):
    text = "We sell tea, jam, wool and rope."
    (at_once,) = splitter.split(text)
    monkeypatch.setattr(splitter._parser, "model", replace(splitter._parser.model, max_pairs=1))
    assert texts(next(splitter.split(text))) == texts(at_once) != [text]


def test_a_notebook_gets_escaped_html(splitter):
    html = next(splitter.split("We sell <b>tea</b> and jam."))._repr_html_()
    assert "<b>" not in html and "&lt;" in html and 'class="conjunct' in html


def damage_weights(folder):
    (folder / "weights.bin").write_bytes(b"cut")


def raise_version(folder):
    description = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps({**description, "format_version": 99}))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (damage_weights, "weights.bin does not match"),
        (lambda folder: (folder / "cpu.onnx").unlink(), "cpu.onnx: No such file"),
        (lambda folder: (folder / "model.json").write_text("{"), "model.json is malformed"),
        (lambda folder: (folder / "model.json").write_text("{}"), "model.json lacks"),
        (raise_version, "Upgrade"),
        (shutil.rmtree, "There is no model"),
    ],
)
def test_a_damaged_model_folder_is_explained(tmp_path, change, message):
    change(shutil.copytree(BUNDLED / "accurate", tmp_path / "model"))
    with pytest.raises(ConjsplitError, match=message):
        Splitter(tmp_path / "model")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_cuda_provider_that_is_listed_but_does_not_work_is_refused(monkeypatch):
    if Splitter().device == "cuda":
        pytest.skip("CUDA works here")
    monkeypatch.setattr(runtime.onnxruntime, "get_available_providers", lambda: [runtime.CUDA])
    assert Splitter(device="auto").device == "cpu"
    with pytest.raises(ConjsplitError, match="onnxruntime-gpu"):
        Splitter(device="cuda")


def test_cuda_agrees_with_the_cpu(splitter):
    on_gpu = Splitter()
    if on_gpu.device != "cuda":
        pytest.skip("needs a GPU and onnxruntime-gpu")
    pairs = zip(splitter.split(TEXTS), on_gpu.split(TEXTS), strict=True)
    assert sum(texts(one) == texts(other) for one, other in pairs) >= 0.9 * len(TEXTS)
