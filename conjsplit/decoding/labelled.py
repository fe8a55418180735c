"""CONJR's labels for each conjunction, to coordinations that agree with one another."""

import numpy as np

from conjsplit.decoding.parsed import Parsed
from conjsplit.decoding.viterbi import BEGIN_BEFORE, CONJUNCTION, OUTSIDE, best_path
from conjsplit.grammar import EXTENDED, Key
from conjsplit.lexicons import lexicon
from conjsplit.tokens import Span, fold
from conjsplit.treebanks.normalize import trim_span

# Treebanks put these beside a conjunction, in neither conjunct, and the labels have no such place.
_BETWEEN = lexicon("form", "between conjuncts")


def decode_labels(
    words: list[str],
    keys: list[Key],
    scores: np.ndarray,  # [keys, words, labels]
    steps: np.ndarray,  # [keys, label, next label]
) -> list[Parsed]:
    """Of two coordinations that cross, the likelier stands."""
    folded, found = [*map(fold, words)], []
    for key, own_scores, own_steps in zip(keys, scores, steps, strict=True):
        path, probability = best_path(own_scores[: len(words)], own_steps, key.start)
        if parsed := read_path(folded, path):
            found.append(parsed._replace(confidence=probability))
    kept: list[Parsed] = []
    for parsed in sorted(found, key=lambda parsed: -parsed.confidence):
        if all(_agree(parsed, other) for other in kept):
            kept.append(parsed)
    return sorted(kept, key=lambda parsed: (parsed.start, -parsed.end))


def read_path(folded: list[str], path: list[int]) -> Parsed | None:
    """A labelled stretch holds the separator after it, which is no part of the conjunct."""
    if CONJUNCTION not in path:
        return None
    key, start = path.index(CONJUNCTION), path.index(BEGIN_BEFORE)
    conjuncts, joints = [], []
    for at in range(start + 1, key - 1):
        divides = path[at + 1] == BEGIN_BEFORE and folded[at] in EXTENDED.separators
        if divides and _trimmed(folded, at + 1, key) and (span := _trimmed(folded, start, at)):
            conjuncts.append(span)
            joints.append((at, at + 1))
            start = at + 1
    end = [*path, OUTSIDE].index(OUTSIDE, key)
    before, after = _trimmed(folded, start, key), _trimmed(folded, key + 1, end)
    if not (before and after):
        return None
    while folded[after[0]] in _BETWEEN and (rest := _trimmed(folded, after[0] + 1, end)):
        after = rest
    return Parsed([*conjuncts, before, after], [*joints, (key, key + 1)])


def _trimmed(folded: list[str], start: int, end: int) -> Span | None:
    if all(word in EXTENDED.separators for word in folded[start:end]):
        return None
    first, last = trim_span(folded, start, end)
    return max(first, start), min(last, end)  # closing a bracket must not reach past the stretch


def _agree(one: Parsed, other: Parsed) -> bool:
    apart = one.end <= other.start or other.end <= one.start
    return apart or _holds(one, other) or _holds(other, one)


def _holds(outer: Parsed, inner: Parsed) -> bool:
    return any(start <= inner.start and inner.end <= end for start, end in outer.conjuncts)
