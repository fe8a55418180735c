"""A network with its vocabulary and grammar: how it is stored, and how it parses in torch."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from conjsplit.decoding.batches import decode_batch
from conjsplit.decoding.parsed import Parsed
from conjsplit.features import Features, Featurizer, collate, length_batches
from conjsplit.grammar import Grammar
from conjsplit.tokens import fold
from conjsplit.treebanks.gold import GoldSentence
from model_export.frozen import KnownVectors
from model_export.networks.base import Network
from model_export.networks.conjr import Conjr
from model_export.networks.pairs import PairNetwork
from model_export.networks.teranishi import Teranishi17, Teranishi19

NETWORKS: dict[str, type[Network]] = {
    "pairs": PairNetwork,
    "teranishi19": Teranishi19,
    "teranishi17": Teranishi17,
    "conjr": Conjr,
}


@dataclass
class TorchModel:
    architecture: dict[str, Any]  # the network's name and its arguments
    vocabulary: list[str]
    reads_whole_words: bool
    grammar: Grammar

    def __post_init__(self) -> None:
        arguments = dict(self.architecture)
        self.network = NETWORKS[arguments.pop("network")](**arguments)
        self.featurizer = Featurizer(self.vocabulary, self.reads_whole_words)
        self.known: KnownVectors | None = None  # while a frozen encoder trains

    def save(self, path: Path) -> None:
        torch.save({**asdict(self), "weights": self.network.state_dict()}, path)

    @classmethod
    def load(cls, path: Path) -> "TorchModel":
        stored = torch.load(path, map_location="cpu", weights_only=True)
        weights = stored.pop("weights")
        model = cls(**stored | {"grammar": Grammar(**stored["grammar"])})
        model.network.load_state_dict(weights)
        model.network.eval()
        return model

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def features(self, words: list[str], tags: list[str]) -> Features:
        return self.featurizer.features(words, self.grammar.keys([*map(fold, words)]), tags)

    def inputs(self, batch: Sequence[Features]) -> dict[str, torch.Tensor]:
        arrays = collate(batch, self.network.extra_inputs)
        inputs = {name: torch.from_numpy(array) for name, array in arrays.items()}
        inputs |= {"known": self.known.of(batch)} if self.known else {}
        return {name: tensor.to(self.device) for name, tensor in inputs.items()}

    @torch.no_grad()
    def parse(self, sentences: Sequence[GoldSentence]) -> list[list[Parsed]]:
        network = self.network.eval()
        features = [self.features(sentence.words, sentence.tags) for sentence in sentences]
        found: dict[int, list[Parsed]] = {}
        for indexes in length_batches(features, 1000, network.max_pairs):
            batch = [features[index] for index in indexes]
            arrays = (output.cpu().numpy() for output in network(**self.inputs(batch)))
            outputs = dict(zip(network.outputs, arrays, strict=True))
            decoded = decode_batch(network.decoder, self.grammar, batch, outputs)
            found.update(zip(indexes, decoded, strict=True))
        return [found[index] for index in range(len(features))]
