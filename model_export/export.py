"""A trained network to a model folder, checked against torch."""

import json
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import onnx

from conjsplit.decoding.parsed import Parsed
from conjsplit.errors import ConjsplitError
from conjsplit.evaluation import coordinations_of, parse_gold, summarize
from conjsplit.features import Features
from conjsplit.metrics import exact_f1, outcomes
from conjsplit.model_folder import (
    DESCRIPTION,
    FORMAT_VERSION,
    GRAPHS,
    VOCABULARY,
    ModelFolder,
    file_checksums,
    open_model,
)
from conjsplit.parser import Parse, Parser
from conjsplit.runtime import open_session
from conjsplit.tags import PENN_TAGS
from conjsplit.treebanks.gold import GoldSentence
from model_export import calibration
from model_export.cuda_kernels import missing_cuda_kernels
from model_export.graphs import trace, write_graphs
from model_export.recipes import DISTILLED
from model_export.trained import TorchModel
from model_export.training import Corpora, sample_with_keys

log = logging.getLogger(__name__)
MAX_F1_LOST = 0.5
CHANCE_FLIPS = 2  # close calls that rounding may turn, however few the sentences
CHECK_SENTENCES = 700  # of each dev split
PARITY_SENTENCES = 300
RANGE_SENTENCES = 200
_CHECK_BATCH_PIECES = 1000


def export(
    model: TorchModel,
    name: str,
    dev: Corpora,
    training: dict[str, Any],
    folder: Path,
    spare: Sequence[GoldSentence] = (),
    old_calibration: dict[str, list[float]] = calibration.IDENTITY,
) -> None:
    """Fill a folder that is empty, or holds a tagger. Raises if a graph disagrees with torch.

    A network that does not tag takes the dev sentences' tags as they are. Spare sentences
    fill up a small dev set for the checks. The old calibration stays unless dev's gold can fit one.
    """
    dev = {key: sample_with_keys(model, corpus, CHECK_SENTENCES) for key, corpus in dev.items()}
    held_out = [sentence for corpus in dev.values() for sentence in corpus]
    lacking = max(0, 2 * CHECK_SENTENCES - len(held_out))
    sentences = held_out + sample_with_keys(model, [*spare], lacking)
    traced = trace(model)
    (folder / VOCABULARY).write_bytes("\n".join(model.vocabulary).encode())
    description: dict[str, Any] = {
        "format_version": FORMAT_VERSION,
        "name": name,
        "architecture": model.architecture,
        "decoder": model.network.decoder,
        "inputs": [value.name for value in traced.graph.input],  # tracing drops the unused
        "outputs": model.network.outputs,
        "reads_whole_words": model.reads_whole_words,
        "max_pairs": model.network.max_pairs,
        "grammar": asdict(model.grammar),
        "tags": PENN_TAGS,
        "calibration": calibration.IDENTITY,
        "training": training,
    }
    samples = [model.features(s.words, s.tags) for s in _spread(sentences, RANGE_SENTENCES)]
    stored = _write(folder, model, traced, description, samples)

    in_torch = model.parse(sentences)
    _check_float_graph(
        stored, traced, *(_spread(s, PARITY_SENTENCES) for s in (sentences, in_torch))
    )
    if missing := missing_cuda_kernels(onnx.load(folder / GRAPHS["cuda"])):
        raise ConjsplitError(
            f"Export failed: CUDA has no kernel for {', '.join(missing)}. "
            "Write that part of the network with other operators."
        )
    wanted = exact_f1(sentences, in_torch)
    try:
        parses, f1 = _check_final_graphs(stored, sentences, wanted)
    except ConjsplitError:
        # One scale serves a whole tensor, so a few huge activations can round the others away.
        log.warning("Products in int8 cost too much accuracy. Trying float ones, which are slower.")
        stored = _write(folder, model, traced, description, samples=[])
        parses, f1 = _check_final_graphs(stored, sentences, wanted)

    judged = list(outcomes(held_out, coordinations_of(parses[: len(held_out)])))
    fitted = (
        None if DISTILLED in dev else calibration.fit(judged)
    )  # a teacher's labels are no truth
    table = description["calibration"] = fitted or old_calibration
    remaining = iter(parses)
    description["scores"] = {
        "dev": {key: summarize(c, [next(remaining) for _ in c]) for key, c in dev.items()},
        "dev_exact_f1_by_graph": {device: round(score, 2) for device, score in f1.items()},
        "dev_precision_curve": calibration.precision_curve(judged, table),
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n")


def _spread(items: list[Any], count: int) -> list[Any]:
    return items[:: max(1, len(items) // count)]


def _write(
    folder: Path,
    model: TorchModel,
    traced: onnx.ModelProto,
    description: dict[str, Any],
    samples: list[Features],
) -> ModelFolder:
    write_graphs(model, traced, folder, samples)
    axes = ["words", *["pieces"] * ("bert" in model.architecture["encoder_options"])]
    names = sorted(path.name for path in folder.iterdir() if path.name != DESCRIPTION)
    description |= {
        "int8_products": bool(samples),
        "batch_axes": axes if samples else [],  # float products vary a little with the batch
        "checksums": file_checksums(folder, names),
    }
    (folder / DESCRIPTION).write_text(json.dumps(description))
    return open_model(folder)


def _check_final_graphs(
    stored: ModelFolder, sentences: list[GoldSentence], in_torch: float
) -> tuple[list[Parse | None], dict[str, float]]:
    """The CPU graph's parses, and each graph's exact F1."""
    parses, f1 = {}, {"torch": in_torch}
    for (device, graph), pieces in zip(GRAPHS.items(), (None, _CHECK_BATCH_PIECES), strict=True):
        parses[device] = _parse(stored, stored.path / graph, pieces, sentences)
        f1[device] = exact_f1(sentences, coordinations_of(parses[device]))
        if in_torch - f1[device] > max(MAX_F1_LOST, 100 * CHANCE_FLIPS / len(sentences)):
            raise ConjsplitError(
                f"Export failed: {graph} scores {f1[device]:.2f} exact F1 on dev, and torch "
                f"{in_torch:.2f}; at most {MAX_F1_LOST} may be lost. Train for longer."
            )
    return parses["cpu"], f1


def _parse(
    stored: ModelFolder, graph: Path, batch_pieces: int | None, sentences: list[GoldSentence]
) -> list[Parse | None]:
    parser = Parser(stored, open_session(graph), batch_pieces)
    return parse_gold(parser, sentences, gold_tags=not stored.tags_itself)


def _check_float_graph(
    stored: ModelFolder,
    traced: onnx.ModelProto,
    sentences: list[GoldSentence],
    in_torch: list[list[Parsed]],
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        onnx.save(traced, Path(scratch, "float.onnx"))
        parses = _parse(stored, Path(scratch, "float.onnx"), _CHECK_BATCH_PIECES, sentences)
    for sentence, wanted, found in zip(sentences, in_torch, coordinations_of(parses), strict=True):
        if [c[:2] for c in wanted] != [c[:2] for c in found]:
            raise ConjsplitError(
                f"Export failed: the float graph and torch parse {' '.join(sentence.words)!r} "
                "differently. Look for a shape or a branch that tracing fixed."
            )
