"""What the network gives the decoder, and the choices that the decoder weighs."""

from typing import NamedTuple

import numpy as np

from conjsplit.grammar import Key
from conjsplit.tokens import Span


class Scores(NamedTuple):
    """One sentence. Pair scores are log probabilities, indexed by word."""

    keys: list[Key]
    length: int
    on: np.ndarray  # [keys]: log odds that the key joins two conjuncts
    inner: np.ndarray  # [keys, last word of the left conjunct, first word of the right]
    outer: np.ndarray  # [keys, first word of the left conjunct, last word of the right]


class Link(NamedTuple):
    """A key that is on, and the two conjuncts it joins."""

    key: int
    left: Span
    right: Span


def link_score(scores: Scores, link: Link) -> float:
    """What a tree gains by this link, against leaving its key off."""
    key, (start, left_end), (right_start, end) = link
    inner = scores.inner.item(key, left_end - 1, right_start)
    return float(scores.on.item(key) + inner + scores.outer.item(key, start, end - 1))
