from typing import NamedTuple

from conjsplit.tokens import Span


class Parsed(NamedTuple):
    """A coordination, as a decoder gives it. Spans count words."""

    conjuncts: list[Span]
    joints: list[Span]  # the key after each conjunct but the last; the final one coordinates
    confidence: float = 1.0

    @property
    def start(self) -> int:
        return self.conjuncts[0][0]

    @property
    def end(self) -> int:
        return self.conjuncts[-1][1]
