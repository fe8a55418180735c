"""Teranishi et al.'s baseline: the likeliest whole spans that agree, divided at commas."""

from typing import NamedTuple

import numpy as np

from conjsplit.decoding.parsed import Parsed
from conjsplit.grammar import Key


class _Whole(NamedTuple):
    start: int
    end: int
    key: Key
    probability: float

    def holds(self, other: "_Whole") -> bool:
        sides = ((self.start, self.key.start), (self.key.end, self.end))
        return any(start <= other.start and other.end <= end for start, end in sides)

    def agrees_with(self, other: "_Whole") -> bool:
        apart = self.end <= other.start or other.end <= self.start
        return apart or self.holds(other) or other.holds(self)


def decode_spans(
    words: list[str],
    keys: list[Key],
    on: np.ndarray,  # [keys]: log odds against "none"
    spans: np.ndarray,  # [keys, first word, last word]: log probabilities, given that it is on
) -> list[Parsed]:
    is_word = np.array([word != "," for word in words])
    candidates = []
    for key, odds, scores in zip(keys, on.tolist(), spans, strict=True):
        against_none = odds + scores[: key.start, key.end : len(words)]
        allowed = (against_none > 0) & is_word[: key.start, None] & is_word[key.end :]
        probabilities = np.exp(against_none[allowed] - np.logaddexp(0, odds)).tolist()
        candidates += [
            _Whole(start, key.end + last + 1, key, probability)
            for (start, last), probability in zip(
                np.argwhere(allowed).tolist(), probabilities, strict=True
            )
        ]
    kept: dict[Key, _Whole] = {}
    for whole in sorted(candidates, key=lambda whole: -whole.probability):
        if whole.key not in kept and all(map(whole.agrees_with, kept.values())):
            kept[whole.key] = whole
    wholes = sorted(kept.values(), key=lambda whole: (whole.start, -whole.end))
    return [_divided(words, whole, [*filter(whole.holds, wholes)]) for whole in wholes]


def _divided(words: list[str], whole: _Whole, nested: list[_Whole]) -> Parsed:
    """A comma of a nested coordination does not divide, or its conjuncts would cross ours."""
    conjuncts, start = [], whole.start
    for at in range(whole.start, whole.key.start + 1):
        is_comma = words[at] == "," and not any(n.start < at < n.end for n in nested)
        if is_comma or at == whole.key.start:
            conjuncts += [(start, at)] * (start < at)
            start = at + 1
    joints = [(end, end + 1) for _, end in conjuncts[:-1]] + [whole.key[:2]]
    right = next(at for at in range(whole.key.end, whole.end) if words[at] != ",")
    return Parsed([*conjuncts, (right, whole.end)], joints, min(whole.probability, 1.0))
