"""A network's outputs for a batch, to each sentence's coordinations."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from conjsplit.decoding.cky import decode
from conjsplit.decoding.greedy import decode_spans
from conjsplit.decoding.labelled import decode_labels
from conjsplit.decoding.links import Scores
from conjsplit.decoding.parsed import Parsed
from conjsplit.features import Features
from conjsplit.grammar import Grammar


def decode_batch(
    decoder: str, grammar: Grammar, batch: Sequence[Features], outputs: Mapping[str, np.ndarray]
) -> Iterator[list[Parsed]]:
    end = 0
    for item in batch:
        rows = slice(end, end := end + len(item.keys))
        own = {name: scores[rows] for name, scores in outputs.items() if name != "tags"}
        if decoder == "cky":
            scores = Scores(item.keys, len(item.words), own["on"], own["inner"], own["outer"])
            yield decode(scores, grammar)
        elif decoder == "greedy":
            yield decode_spans(item.words, item.keys, own["on"], own["outer"])
        else:
            yield decode_labels(item.words, item.keys, own["labels"], own["steps"])
