"""A network's outputs for a batch, to each sentence's coordinations."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from conjsplit.decoding.cky import decode
from conjsplit.decoding.greedy import decode_spans
from conjsplit.decoding.links import Scores
from conjsplit.decoding.parsed import Parsed
from conjsplit.features import Features
from conjsplit.grammar import Grammar


def decode_batch(
    decoder: str, grammar: Grammar, batch: Sequence[Features], outputs: Mapping[str, np.ndarray]
) -> Iterator[list[Parsed]]:
    end = 0
    for item in batch:
        own = slice(end, end := end + len(item.keys))
        on, outer = outputs["on"][own], outputs["outer"][own]
        if decoder == "cky":
            scores = Scores(item.keys, len(item.words), on, outputs["inner"][own], outer)
            yield decode(scores, grammar)
        else:
            yield decode_spans(item.words, item.keys, on, outer)
