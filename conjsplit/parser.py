"""Words in; tags and coordinations out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conjsplit.decoding.cky import decode
from conjsplit.decoding.links import Scores, split_scores
from conjsplit.decoding.parsed import Parsed
from conjsplit.features import Features, Featurizer, collate, length_batches
from conjsplit.grammar import Key
from conjsplit.model_folder import ModelFolder, open_model
from conjsplit.runtime import Session, open_on_device

# The int8 graph takes one scale from all of its input, so on the CPU each sentence goes alone.
BATCH_PIECES = {"cpu": 0, "cuda": 32_000}
MAX_PAIRS_IN_CALL = 2_000_000


class Parse(NamedTuple):
    tags: list[str]
    coordinations: list[Parsed]


class Parser:
    def __init__(self, model: ModelFolder, session: Session, batch_pieces: int) -> None:
        self.model, self.session, self.batch_pieces = model, session, batch_pieces
        self._featurizer = Featurizer(model.vocabulary())
        self._raw, self._worth = map(np.array, model.calibration)

    def parse(self, sentences: Sequence[tuple[list[str], list[Key]]]) -> list[Parse]:
        features = [self._featurizer.features(words, keys) for words, keys in sentences]
        parses = {}
        for indexes in length_batches(features, self.batch_pieces):
            scored = self._score([features[index] for index in indexes])
            for index, (scores, tag_ids) in zip(indexes, scored, strict=True):
                tags = [self.model.tags[tag] for tag in tag_ids[: scores.length].tolist()]
                found = decode(scores, self.model.grammar)
                parses[index] = Parse(tags, [self._calibrated(parsed) for parsed in found])
        return [parses[index] for index in range(len(features))]

    def _score(self, batch: list[Features]) -> Iterator[tuple[Scores, np.ndarray]]:
        inputs = collate(batch)
        keys, width = inputs["keys"], inputs["words"].shape[2]
        step = len(keys) if len(batch) > 1 else max(1, MAX_PAIRS_IN_CALL // width**2)
        if step >= len(keys):
            on, inner, outer, tags = self.session.run(None, inputs)
        else:  # a huge sentence: a few keys at a time keeps the graph's working memory small
            on = np.empty(len(keys), np.float32)
            inner, outer = np.empty((2, len(keys), width, width), np.float32)
            for start in range(0, len(keys), step):
                part = slice(start, start + step)
                on[part], inner[part], outer[part], tags = self.session.run(
                    None, {**inputs, "keys": keys[part]}
                )
        return zip(split_scores(batch, on, inner, outer), tags, strict=True)

    def _calibrated(self, parsed: Parsed) -> Parsed:
        confidence = float(np.interp(parsed.confidence, self._raw, self._worth))
        return Parsed(parsed.conjuncts, parsed.joints, round(confidence, 4))


def load_parser(model: str | Path, device: str, threads: int = 1) -> tuple[Parser, str]:
    """A parser, and the device that it runs on."""
    folder = open_model(model)
    session, device = open_on_device(folder.path, device, threads)
    return Parser(folder, session, BATCH_PIECES[device]), device
