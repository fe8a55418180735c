"""Words in; tags and coordinations out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conjsplit.decoding.batches import decode_batch
from conjsplit.decoding.parsed import Parsed
from conjsplit.features import Features, Featurizer, collate, equal_batches, length_batches
from conjsplit.grammar import Key
from conjsplit.model_folder import ModelFolder, open_model
from conjsplit.runtime import Session, open_on_device
from conjsplit.tagger import StanzaTagger, open_tagger

# A GPU gets full batches of mixed sizes. The CPU gets equal ones, which keep results exact.
BATCH_PIECES = {"cpu": None, "cuda": 32_000}
EQUAL_BATCH_LENGTH = 600  # words or pieces; more would outgrow the cache


class Unparsed(NamedTuple):
    words: list[str]
    keys: list[Key]
    tags: list[str] | None = None  # given tags stand


class Parse(NamedTuple):
    tags: list[str]
    coordinations: list[Parsed]


class Parser:
    def __init__(
        self,
        model: ModelFolder,
        session: Session,
        batch_pieces: int | None,
        tagger: StanzaTagger | None = None,
    ) -> None:
        self.model, self.session, self.batch_pieces = model, session, batch_pieces
        self._tagger = tagger
        self._featurizer = Featurizer(model.vocabulary(), model.reads_whole_words)
        self._tags = np.array(model.tags, object)

    def parse(self, sentences: Sequence[Unparsed]) -> list[Parse]:
        sentences = self._tagged(sentences)
        parses = [Parse(sentence.tags or [], []) for sentence in sentences]
        needed = [at for at, sentence in enumerate(sentences) if sentence.keys or not sentence.tags]
        features = [self._featurizer.features(*sentences[at]) for at in needed]
        for indexes in self._batches(features):
            batch = [features[index] for index in indexes]
            outputs = self._score(batch)
            decoded = decode_batch(self.model.decoder, self.model.grammar, batch, outputs)
            tags = self._tags[outputs["tags"]].tolist() if "tags" in outputs else []
            for row, (index, item, found) in enumerate(zip(indexes, batch, decoded, strict=True)):
                parses[needed[index]] = Parse(item.tags or tags[row][: len(item.words)], found)
        self._calibrate(parses)
        return parses

    def _batches(self, features: list[Features]) -> list[list[int]]:
        axes, max_pairs = self.model.batch_axes, self.model.max_pairs
        if self.batch_pieces is None:
            return equal_batches(features, axes, EQUAL_BATCH_LENGTH, max_pairs)
        return length_batches(features, self.batch_pieces, max_pairs)

    def _tagged(self, sentences: Sequence[Unparsed]) -> Sequence[Unparsed]:
        if not self._tagger:
            return sentences
        tags = iter(self._tagger.tag([s.words for s in sentences if not s.tags]))
        return [s if s.tags else s._replace(tags=next(tags)) for s in sentences]

    def _score(self, batch: list[Features]) -> dict[str, np.ndarray]:
        rounded = self.batch_pieces is None and bool(self.model.batch_axes)
        inputs, names = collate(batch, self.model.inputs, rounded), self.model.outputs
        keys, width = inputs["keys"], inputs["words"].shape[2]
        step = max(1, self.model.max_pairs // width**2)
        if step >= len(keys):
            return dict(zip(names, self.session.run(names, inputs), strict=True))
        # A huge sentence: a few keys at a time keeps the graph's working memory small.
        outputs: dict[str, np.ndarray] = {}
        for start in range(0, len(keys), step):
            parts = self.session.run(names, {**inputs, "keys": keys[start : start + step]})
            for name, part in zip(names, parts, strict=True):
                if name == "tags":
                    outputs[name] = part
                    continue
                if not start:
                    outputs[name] = np.empty((len(keys), *part.shape[1:]), part.dtype)
                outputs[name][start : start + step] = part
        return outputs

    def _calibrate(self, parses: list[Parse]) -> None:
        raw = [parsed.confidence for parse in parses for parsed in parse.coordinations]
        worth = iter(np.interp(raw, *self.model.calibration).round(4).tolist())
        for _, found in parses:
            found[:] = [Parsed(conjuncts, joints, next(worth)) for conjuncts, joints, _ in found]


def load_parser(
    model: str | Path, device: str, threads: int = 1, tagger: str | Path = "model"
) -> tuple[Parser, str]:
    """A parser, and the device that it runs on."""
    folder = open_model(model)
    session, device = open_on_device(folder.path, device, threads)
    stanza = open_tagger(folder, tagger, device)
    return Parser(folder, session, BATCH_PIECES[device], stanza), device
