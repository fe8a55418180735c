"""Predicted coordinations against gold ones, counted per coordinator as Teranishi et al. do.

CONJR's measure, `conjunct`, counts each conjunct of each coordinator by itself.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from conjsplit.decoding.parsed import Parsed
from conjsplit.treebanks.gold import GoldCoordination, GoldSentence

MEASURES = ("whole", "outer", "inner", "exact", "conjunct")
SCORES = ("precision", "recall", "f1")


class Outcome(NamedTuple):
    """One coordinator that the gold, the system, or both, take to coordinate."""

    sentence: int
    gold: GoldCoordination | None
    predicted: Parsed | None

    def counts(self, measure: str) -> tuple[int, int, int]:
        """How many the gold has, how many were predicted, and how many of those are right."""
        if measure != "conjunct":
            return self.gold is not None, self.predicted is not None, self.right(measure)
        wanted = self.gold.conjuncts if self.gold else []
        found = self.predicted.conjuncts if self.predicted else []
        return len(wanted), len(found), sum(any(map(c.allows, found)) for c in wanted)

    def right(self, measure: str) -> bool:
        """A span is right if the tree allows it."""
        if self.gold is None or self.predicted is None:
            return False
        wanted, found = self.gold.conjuncts, self.predicted.conjuncts
        if measure == "whole":
            return found[0][0] in wanted[0].starts and found[-1][1] in wanted[-1].ends
        if measure == "exact":
            return len(wanted) == len(found) and all(
                conjunct.allows(span) for conjunct, span in zip(wanted, found, strict=True)
            )
        positions = (0, -1) if measure == "outer" else (-2, -1)
        return all(wanted[at].allows(found[at]) for at in positions)


def outcomes(
    sentences: Sequence[GoldSentence], predictions: Sequence[list[Parsed]]
) -> Iterator[Outcome]:
    for index, (sentence, found) in enumerate(zip(sentences, predictions, strict=True)):
        gold = {c.joints[-1][0]: c for c in sentence.coordinations}
        predicted = {parsed.joints[-1][0]: parsed for parsed in found}
        for coordinator in sorted(gold.keys() | predicted.keys() - set(sentence.open_keys)):
            yield Outcome(index, gold.get(coordinator), predicted.get(coordinator))


def precision_recall_f1(judged: Sequence[Outcome], measure: str) -> tuple[float, float, float]:
    """In percent."""
    counts = [outcome.counts(measure) for outcome in judged]
    gold, predicted, right = map(sum, zip((0, 0, 0), *counts, strict=True))
    right *= 100
    return right / max(predicted, 1), right / max(gold, 1), 2 * right / max(gold + predicted, 1)


def scores(judged: Sequence[Outcome], measure: str) -> dict[str, Any]:
    values = precision_recall_f1(judged, measure)
    return {name: round(value, 1) for name, value in zip(SCORES, values, strict=True)}


def reliability(judged: Sequence[Outcome]) -> list[dict[str, float]]:
    """For each tenth of confidence: how many were given it, their mean, and the share right."""
    tenths = defaultdict(list)
    for outcome in judged:
        if outcome.predicted:
            confidence = outcome.predicted.confidence
            tenths[min(int(10 * confidence), 9)].append((confidence, outcome.right("exact")))
    return [
        {
            "count": len(pairs),
            "confidence": round(fmean(confidence for confidence, _ in pairs), 3),
            "right": round(fmean(right for _, right in pairs), 3),
        }
        for _, pairs in sorted(tenths.items())
    ]


def exact_f1(sentences: Sequence[GoldSentence], predictions: Sequence[list[Parsed]]) -> float:
    return precision_recall_f1(list(outcomes(sentences, predictions)), "exact")[2]
