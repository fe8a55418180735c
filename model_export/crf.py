"""CONJR's loss: the probability of the label paths that a tree allows."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from conjsplit.decoding import viterbi
from conjsplit.treebanks.gold import GoldCoordination
from model_export.examples import UNKNOWN, Example
from model_export.networks.base import IMPOSSIBLE


def gold_paths(coordination: GoldCoordination | None, length: int) -> np.ndarray:
    """[paths, words]. Only the outer ends can vary: the labels leave no gaps between conjuncts."""
    if coordination is None:
        return np.full((1, length), viterbi.OUTSIDE)
    *separators, (key, _) = coordination.joints
    paths = []
    for start in coordination.conjuncts[0].starts:
        for end in coordination.conjuncts[-1].ends:
            path = np.full(length, viterbi.OUTSIDE)
            path[start:key], path[key:end] = viterbi.INSIDE_BEFORE, viterbi.INSIDE_AFTER
            path[[start, *(after for _, after in separators)]] = viterbi.BEGIN_BEFORE
            path[key : key + 2] = viterbi.CONJUNCTION, viterbi.BEGIN_AFTER
            paths.append(path)
    return np.stack(paths)


def log_normaliser(
    scores: Tensor,  # [keys, words, labels]
    steps: Tensor,  # [label, next label]
    keys: Sequence[int],
    lengths: Sequence[int],
) -> Tensor:
    """[keys]: over all allowed paths."""
    allowed = np.stack([viterbi.allowed_labels(scores.shape[1], key) for key in keys])
    scores = scores.masked_fill(~torch.from_numpy(allowed).to(scores.device), IMPOSSIBLE)
    steps = steps.masked_fill(~torch.from_numpy(viterbi.ALLOWED_STEPS).to(steps.device), IMPOSSIBLE)
    first, *rows = scores.unbind(1)  # each [keys, labels]
    totals = [first]
    for row in rows:
        totals.append((totals[-1][:, :, None] + steps).logsumexp(1) + row)
    return torch.stack(totals, 1)[range(len(keys)), [n - 1 for n in lengths]].logsumexp(1)


def crf_loss(examples: Sequence[Example], scores: Tensor, steps: Tensor) -> Tensor:
    targets = [(e, at) for e in examples for at in range(len(e.on))]
    keys = [example.features.keys[at].start for example, at in targets]
    lengths = [len(example.features.words) for example, _ in targets]
    totals = log_normaliser(scores, steps, keys, lengths)
    loss = scores.sum() * 0  # a batch may hold only keys that its trees leave open
    for (example, at), own, total, length in zip(targets, scores, totals, lengths, strict=True):
        if example.on[at] != UNKNOWN:
            paths = torch.from_numpy(gold_paths(example.coordinations.get(at), length))
            gold = own[range(length), paths].sum(1) + steps[paths[:, :-1], paths[:, 1:]].sum(1)
            loss = loss + total - gold.logsumexp(0)
    return loss
