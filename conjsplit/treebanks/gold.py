"""The record that every treebank reader gives."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from conjsplit.grammar import EXTENDED, PAPER, Grammar
from conjsplit.tokens import Span, fold

COORDINATING_WORDS = frozenset(EXTENDED.coordinators) - {";"}


@dataclass
class GoldConjunct:
    """Every start and end that the tree allows. One of each where it settles the span."""

    starts: list[int]
    ends: list[int]

    @property
    def narrowest(self) -> Span:
        return max(self.starts), min(self.ends)

    def allows(self, span: Span) -> bool:
        return span[0] in self.starts and span[1] in self.ends


@dataclass
class GoldCoordination:
    conjuncts: list[GoldConjunct]
    joints: list[Span]  # the key after each conjunct but the last; the final one coordinates
    category: str
    parent: int | None = None  # the coordination that holds this one

    @property
    def settled(self) -> bool:
        return all(len(c.starts) == len(c.ends) == 1 for c in self.conjuncts)

    @property
    def core(self) -> Span:
        """The words that it covers under every reading."""
        return max(self.conjuncts[0].starts), min(self.conjuncts[-1].ends)


@dataclass
class GoldSentence:
    words: list[str]
    tags: list[str]
    coordinations: list[GoldCoordination] = field(default_factory=list)
    open_keys: list[int] = field(default_factory=list)  # keys whose role the tree leaves open
    dropped: list[str] = field(default_factory=list)  # one reason for each coordination left out
    phrases: list[Span] = field(default_factory=list)  # constituents, where the tree has them
    heads: list[int] = field(default_factory=list)  # dependency heads; the root points to itself

    @property
    def folded(self) -> list[str]:
        return [fold(word) for word in self.words]

    def drop(self, keys: list[Span], reason: str) -> None:
        self.open_keys += [start for start, _ in keys]
        self.dropped.append(reason)

    @classmethod
    def from_dict(cls, record: dict[str, Any]) -> "GoldSentence":
        coordinations = [
            GoldCoordination(
                [GoldConjunct(**conjunct) for conjunct in item["conjuncts"]],
                [(start, end) for start, end in item["joints"]],
                item["category"],
                item["parent"],
            )
            for item in record["coordinations"]
        ]
        phrases = [(start, end) for start, end in record["phrases"]]
        return cls(**{**record, "coordinations": coordinations, "phrases": phrases})


def keep_paper_coordinators(sentence: GoldSentence) -> GoldSentence:
    """Only the paper's five words count: any other is neither missed nor wrongly found."""
    others = {at for at, word in enumerate(sentence.folded) if word not in PAPER.coordinators}
    kept = [c for c in sentence.coordinations if c.joints[-1][0] not in others]
    return replace(sentence, coordinations=kept, open_keys=[*sentence.open_keys, *others])


def cut_out(
    sentences: list[GoldSentence], part: int, parts: int
) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """One of some equal parts, and the rest. Parts are contiguous, so few documents straddle."""
    start, end = (len(sentences) * at // parts for at in (part, part + 1))
    return sentences[start:end], sentences[:start] + sentences[end:]


def derivable(sentence: GoldSentence, coordination: GoldCoordination, grammar: Grammar) -> bool:
    """Whether the grammar has rules for this coordination."""
    keys = {(key.start, key.end): key for key in grammar.keys(sentence.folded)}
    *separators, coordinator = coordination.joints
    if coordinator not in keys or not keys[coordinator].coordinates:
        return False
    for joint, (left, right) in zip(separators, pairwise(coordination.conjuncts), strict=False):
        adjacent = joint[0] in left.ends and joint[1] in right.starts
        if joint not in keys or not keys[joint].separates:
            return False
        if not (adjacent or grammar.gaps_beside_separators):
            return False
    return True
