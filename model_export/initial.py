"""A recipe's model before training: its vocabulary, and whatever is pretrained."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from conjsplit.errors import ConjsplitError
from conjsplit.treebanks.gold import GoldSentence
from model_export.glove import tag_vectors
from model_export.networks.conjr import Conjr
from model_export.recipes import RANDOM, Recipe
from model_export.roberta import as_bert
from model_export.trained import TorchModel

_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
_BERT_SIZES = (
    "vocab_size",
    "hidden_size",
    "num_hidden_layers",
    "num_attention_heads",
    "intermediate_size",
)


def initial_model(recipe: Recipe, training: Sequence[GoldSentence]) -> TorchModel:
    sentences = [sentence.folded for sentence in training]
    options = dict(recipe.encoder_options)
    reads_whole_words = "word" in options and "bert" not in options
    pretrained = None
    if reads_whole_words:
        pretrained, vocabulary = _word_vectors(recipe, sentences)
        options["word"] = options["word"] if pretrained is None else pretrained.shape[1]
    elif recipe.pretrained:
        pretrained, vocabulary = _download(recipe.pretrained, options.get("bert", {}))
    else:
        vocabulary = [*_SPECIAL, *sorted({word for words in sentences for word in words})]
    if "vocabulary" in options:
        options["vocabulary"] = len(vocabulary)
    if "bert" in options and pretrained is not None:
        options["bert"] = {name: getattr(pretrained.config, name) for name in _BERT_SIZES}
    elif "bert" in options:
        options["bert"] = {**options["bert"], "vocab_size": len(vocabulary)}
    architecture = {**recipe.network, "encoder_options": options}
    model = TorchModel(architecture, vocabulary, reads_whole_words, recipe.grammar)
    if pretrained is not None:
        model.network.encoder.start_from(pretrained)
    if isinstance(model.network, Conjr) and (pos := model.network.pos):
        pos.weight.data = tag_vectors((sentence.tags for sentence in training), pos.embedding_dim)
    return model


def _word_vectors(recipe: Recipe, sentences: Sequence[list[str]]) -> tuple[Any, list[str]]:
    from model_export import vectors  # only these recipes need gensim

    words = vectors.frequent_words(sentences)
    if recipe.word_vectors == RANDOM:
        return None, [*_SPECIAL, *words]
    if recipe.word_vectors:
        found = vectors.read_vectors(recipe.word_vectors, {w for ws in sentences for w in ws})
    else:
        found = vectors.train_vectors(sentences, recipe.encoder_options["word"], recipe.seed)
    vocabulary = [*_SPECIAL, *sorted({*words, *found})]
    return torch.from_numpy(vectors.vector_table(vocabulary, found)), vocabulary


def _download(name: str, sizes: dict[str, Any]) -> tuple[Any, list[str]]:
    logging.set_verbosity_error()  # it would warn of the pooler, which we leave out
    try:
        if (kind := AutoConfig.from_pretrained(name).model_type) not in ("bert", "roberta"):
            raise ConjsplitError(f"The encoder {name} is a {kind} model. Give a BERT or a RoBERTa.")
        ids = AutoTokenizer.from_pretrained(name).get_vocab()
        network = AutoModel.from_pretrained(name, add_pooling_layer=False, **sizes)
    except (OSError, ValueError) as error:
        raise ConjsplitError(
            f"Cannot load the encoder {name}. Check its name, and that huggingface.co is in reach."
        ) from error
    pieces = sorted(ids, key=ids.__getitem__)
    return as_bert(network, pieces) if kind == "roberta" else (network, pieces)
