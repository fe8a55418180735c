"""What the spaCy and Stanza components share: results in terms of the host's own words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from conjsplit.results import Decision, Sentence, TextSpan
from conjsplit.splitter import Source


@dataclass
class HostCoordination:
    """A `Coordination` whose spans are spaCy `Span`s, or lists of Stanza `Word`s."""

    coordinator: Any
    separators: list[Any]
    conjuncts: list[Any]
    confidence: float
    decision: Decision
    reason: str | None


def source_for(text: str, start: int, end: int) -> Source:
    """The model reads its own tokens best, so only the host's sentence boundaries are kept."""
    return Source(text[start:end], start=start)


def in_host_terms(sentence: Sentence, convert: Callable[[int, int], Any]) -> list[HostCoordination]:
    """`convert` takes offsets in the document."""

    def host(span: TextSpan) -> Any:
        return convert(sentence.start + span.start, sentence.start + span.end)

    return [
        HostCoordination(
            host(c.coordinator),
            [*map(host, c.separators)],
            [*map(host, c.conjuncts)],
            c.confidence,
            c.decision,
            c.reason,
        )
        for c in sentence.coordinations
    ]
