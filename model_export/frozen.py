"""A frozen encoder's vectors, computed once and kept on disk for later epochs and recipes."""

import hashlib
import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from conjsplit.features import Features, collate, length_batches
from model_export.networks.conjr import MarkedBert

log = logging.getLogger(__name__)
_FILE_SENTENCES = 500
_BATCH_PIECES = 1500


class KnownVectors:
    """Each file is named after the encoder's weights and its sentences, so none goes stale."""

    def __init__(self, encoder: MarkedBert, sentences: Iterable[Features], folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = hashlib.sha256()
        for parameter in encoder.bert.parameters():
            weights.update(parameter.cpu().numpy().tobytes())
        distinct = {_identity(sentence): sentence for sentence in sentences}
        ordered = sorted(distinct)
        self._vectors: dict[tuple[int, ...], Tensor] = {}  # each [words, width]
        for at in range(0, len(ordered), _FILE_SENTENCES):
            chunk = ordered[at : at + _FILE_SENTENCES]
            path = folder / hashlib.sha256(weights.digest() + repr(chunk).encode()).hexdigest()
            if not path.exists():
                scratch = path.with_suffix(f".{os.getpid()}")
                torch.save(_encode(encoder, [distinct[name] for name in chunk]), scratch)
                scratch.replace(path)
                log.info("Encoded %d of %d sentences", at + len(chunk), len(ordered))
            self._vectors.update(zip(chunk, torch.load(path, weights_only=True), strict=True))

    def of(self, batch: Sequence[Features]) -> Tensor:
        """[batch, words, width]."""
        return pad_sequence([self._vectors[_identity(item)] for item in batch], True).float()


def _identity(sentence: Features) -> tuple[int, ...]:
    return len(sentence.pieces), *sentence.pieces, *sentence.starts


@torch.no_grad()
def _encode(encoder: MarkedBert, sentences: list[Features]) -> list[Tensor]:
    found, device = {}, encoder.marker.device
    for indexes in length_batches(sentences, _BATCH_PIECES, max_pairs=1 << 60):
        inputs = collate([sentences[index] for index in indexes])
        arrays = (torch.as_tensor(inputs[name], device=device) for name in ("pieces", "words"))
        for index, vectors in zip(indexes, encoder.plain(*arrays), strict=True):
            found[index] = vectors[: len(sentences[index].words)].half().cpu()
    return [found[index] for index in range(len(sentences))]
