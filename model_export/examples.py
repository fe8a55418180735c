"""Gold sentences as training examples, and examples as batches."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from conjsplit.features import Features
from conjsplit.tags import PENN_TAGS
from conjsplit.tokens import Span
from conjsplit.treebanks.gold import GoldConjunct, GoldCoordination, GoldSentence
from model_export.trained import TorchModel

UNKNOWN = -100  # the target that torch's losses ignore
_TAG_IDS = {tag: index for index, tag in enumerate(PENN_TAGS)}


@dataclass
class Example:
    features: Features
    on: list[int]  # for each key: 1, 0 or UNKNOWN
    links: dict[int, tuple[GoldConjunct, GoldConjunct]]  # by key
    coordinations: dict[int, GoldCoordination]  # by the key that coordinates
    word_targets: np.ndarray  # [4, words]: tag, and the three pointers of `StructureHeads`
    dialect: int


class Batch(NamedTuple):
    examples: Sequence[Example]
    inputs: dict[str, Tensor]
    on: Tensor  # [keys]
    linked: Tensor  # [links]: the keys that are on
    inner: Tensor  # [links, words, words]: the allowed pairs
    outer: Tensor
    word_targets: Tensor  # [batch, 4, words]
    dialects: Tensor  # [batch]


def make_example(sentence: GoldSentence, model: TorchModel, dialect: int = 0) -> Example:
    features = model.features(sentence.words, sentence.tags)
    keys = features.keys
    joined: dict[Span, tuple[GoldConjunct, GoldConjunct]] = {}
    for coordination in sentence.coordinations:
        conjuncts, joints = coordination.conjuncts, coordination.joints
        if "inner" in model.network.outputs:
            joined.update(zip(joints, pairwise(conjuncts), strict=True))
        else:  # the coordinator's outer pair is then the whole span
            joined[joints[-1]] = conjuncts[0], conjuncts[-1]
    links = {at: joined[key[:2]] for at, key in enumerate(keys) if key[:2] in joined}
    on = [
        1 if at in links else UNKNOWN if key.start in sentence.open_keys else 0
        for at, key in enumerate(keys)
    ]
    ending = {coordination.joints[-1]: coordination for coordination in sentence.coordinations}
    coordinations = {at: ending[key[:2]] for at, key in enumerate(keys) if key[:2] in ending}
    return Example(features, on, links, coordinations, _word_targets(sentence), dialect)


def _word_targets(sentence: GoldSentence) -> np.ndarray:
    length = len(sentence.words)
    targets = np.full((4, length), UNKNOWN, np.int64)
    tags, closes_at, opens_at, heads = targets
    tags[:] = [_TAG_IDS.get(tag, UNKNOWN) for tag in sentence.tags]
    if sentence.phrases:
        closes_at[:] = opens_at[:] = np.arange(length)
        for start, end in sentence.phrases:
            if end - start < length:
                closes_at[start] = max(closes_at[start], end - 1)
                opens_at[end - 1] = min(opens_at[end - 1], start)
    if sentence.heads:
        heads[:] = sentence.heads
    return targets


def make_batch(examples: Sequence[Example], model: TorchModel) -> Batch:
    inputs = model.inputs([example.features for example in examples])
    width = inputs["words"].shape[2]
    word_targets = np.full((len(examples), 4, width), UNKNOWN, np.int64)
    on: list[int] = []
    links = {}
    for row, example in enumerate(examples):
        word_targets[row, :, : example.word_targets.shape[1]] = example.word_targets
        links.update({len(on) + key: pair for key, pair in example.links.items()})
        on += example.on
    inner, outer = np.zeros((2, len(links), width, width), bool)
    for at, (left, right) in enumerate(links.values()):
        inner[at][np.ix_([end - 1 for end in left.ends], right.starts)] = True
        outer[at][np.ix_(left.starts, [end - 1 for end in right.ends])] = True
    arrays = (
        np.array(on or [UNKNOWN]),
        np.array(list(links), np.int64),
        inner,
        outer,
        word_targets,
        np.array([example.dialect for example in examples]),
    )
    return Batch(examples, inputs, *(torch.from_numpy(array).to(model.device) for array in arrays))


def by_length(examples: list[Example], max_pieces: int, rng: random.Random) -> list[list[Example]]:
    """Shuffled batches of sentences of about one length, so that little is padding."""
    batches: list[list[Example]] = [[]]
    longest = 0
    for example in sorted(examples, key=lambda e: len(e.features.pieces) + 2 * rng.random()):
        longest = max(longest, len(example.features.pieces))
        if batches[-1] and longest * (len(batches[-1]) + 1) > max_pieces:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches
