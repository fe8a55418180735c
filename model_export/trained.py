"""A network with its vocabulary and grammar: how it starts, is stored, and parses in torch."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer, BertModel, logging

from conjsplit.decoding.cky import decode
from conjsplit.decoding.links import split_scores
from conjsplit.decoding.parsed import Parsed
from conjsplit.errors import ConjsplitError
from conjsplit.features import Features, Featurizer, collate, length_batches
from conjsplit.grammar import Grammar
from conjsplit.tags import PENN_TAGS
from conjsplit.tokens import fold
from model_export.networks.pairs import PairNetwork
from model_export.recipes import Recipe

_BERT_SIZES = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
)


@dataclass
class TorchModel:
    architecture: dict[str, Any]  # PairNetwork's arguments
    vocabulary: list[str]
    grammar: Grammar

    def __post_init__(self) -> None:
        self.network = PairNetwork(**self.architecture)
        self.featurizer = Featurizer(self.vocabulary)

    def save(self, path: Path) -> None:
        torch.save({**asdict(self), "weights": self.network.state_dict()}, path)

    @classmethod
    def load(cls, path: Path) -> "TorchModel":
        stored = torch.load(path, map_location="cpu", weights_only=True)
        model = cls(stored["architecture"], stored["vocabulary"], Grammar(**stored["grammar"]))
        model.network.load_state_dict(stored["weights"])
        model.network.eval()
        return model

    def features(self, words: list[str]) -> Features:
        return self.featurizer.features(words, self.grammar.keys([fold(word) for word in words]))

    @torch.no_grad()
    def parse(self, sentences: Sequence[list[str]]) -> list[list[Parsed]]:
        self.network.eval()
        device = next(self.network.parameters()).device
        features = [self.features(words) for words in sentences]
        found: list[list[Parsed]] = [[] for _ in features]
        for indexes in length_batches(features, max_pieces=1000):
            batch = [features[index] for index in indexes]
            inputs = [torch.from_numpy(array).to(device) for array in collate(batch).values()]
            on, inner, outer, _ = (output.cpu().numpy() for output in self.network(*inputs))
            for index, scores in zip(indexes, split_scores(batch, on, inner, outer), strict=True):
                found[index] = decode(scores, self.grammar)
        return found


def initial_model(recipe: Recipe, training_words: Iterable[str]) -> TorchModel:
    pretrained = None
    if recipe.pretrained:
        pretrained, vocabulary = _download(recipe.pretrained)
    else:
        vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(set(map(fold, training_words)))]
    options = dict(recipe.encoder_options)
    if recipe.encoder == "recurrent":
        options["vocabulary"] = len(vocabulary)
    elif pretrained:
        options["bert"] = {name: getattr(pretrained.config, name) for name in _BERT_SIZES}
    else:
        options["bert"] = {**options["bert"], "vocab_size": len(vocabulary)}
    architecture = {
        "encoder": recipe.encoder,
        "encoder_options": options,
        "hidden": recipe.hidden,
        "tags": len(PENN_TAGS),
    }
    model = TorchModel(architecture, vocabulary, recipe.grammar)
    if pretrained:
        model.network.encoder.start_from(pretrained)
    return model


def _download(name: str) -> tuple[Any, list[str]]:
    logging.set_verbosity_error()  # it would warn of the pooler, which we leave out
    try:
        ids = AutoTokenizer.from_pretrained(name).get_vocab()
        return BertModel.from_pretrained(name, add_pooling_layer=False), sorted(
            ids, key=ids.__getitem__
        )
    except OSError as error:
        raise ConjsplitError(
            f"Cannot load the encoder {name}. Check that huggingface.co can be reached."
        ) from error
