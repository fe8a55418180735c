"""What the trainer and the exporter need to know of a network."""

from typing import Any

from torch import Tensor, nn

IMPOSSIBLE = -1e4  # within half precision's range


class Network(nn.Module):
    """`forward` takes what `conjsplit.features.collate` gives, and returns `outputs` in order:

    on     [keys]: log odds that the key joins conjuncts
    inner  [keys, words, words]: log probabilities of the boundaries beside the key
    outer  [keys, words, words]: and of those away from it
    tags   [batch, words]: ids
    labels [keys, words, labels]: a CRF's scores
    steps  [keys, labels, labels]: and those of its transitions
    """

    encoder: Any
    decoder = "cky"
    extra_inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...]
    max_pairs: int  # keys times words squared, in one call

    @staticmethod
    def lengths(words: Tensor) -> Tensor:
        return (words[:, 0] > 0).sum(1)  # [batch]; no word starts at piece 0
