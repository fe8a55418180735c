"""What the splitter returns. Offsets are half-open and count code points within the sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["split", "whole", "no_coordination", "capped", "too_long"]
Decision = Literal["split", "paired", "alternatives", "whole"]


@dataclass(slots=True)
class TextSpan:
    start: int
    end: int
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "text": self.text}


@dataclass(slots=True)
class Token:
    start: int
    end: int
    text: str
    tag: str | None


@dataclass(slots=True)
class Coordination:
    coordinator: TextSpan
    separators: list[TextSpan]
    conjuncts: list[TextSpan]
    confidence: float
    decision: Decision
    reason: str | None
    parent: int | None  # index of the coordination that holds this one


@dataclass(slots=True)
class Piece:
    """`split.text[start:end]` was copied from `sentence.text[source_start:source_end]`."""

    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(slots=True)
class Choice:
    """A split keeps this conjunct of this coordination. Both are indexes."""

    coordination: int
    conjunct: int


@dataclass(slots=True)
class Split:
    text: str
    asserted: bool
    confidence: float
    choices: list[Choice]
    pieces: list[Piece]


@dataclass(slots=True)
class Sentence:
    text: str
    status: Status
    coordinations: list[Coordination]
    splits: list[Split]
    document: int = 0  # index of the text that it came from
    start: int = 0  # within that text
    _spans: list[tuple[int, int]] = field(default_factory=list, repr=False)
    _tags: list[str] | None = field(default=None, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def tokens(self) -> list[Token]:
        return [
            Token(start, end, self.text[start:end], tag)
            for (start, end), tag in zip(self._spans, self._tags_or_nulls(), strict=True)
        ]

    def _tags_or_nulls(self) -> Sequence[str | None]:
        return [None] * len(self._spans) if self._tags is None else self._tags

    def to_dict(self) -> dict[str, Any]:
        """The object that `conjsplit split --format jsonl` prints."""
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "status": self.status,
            "coordinations": [
                {
                    "coordinator": c.coordinator.to_dict(),
                    "separators": [span.to_dict() for span in c.separators],
                    "conjuncts": [span.to_dict() for span in c.conjuncts],
                    "confidence": c.confidence,
                    "decision": c.decision,
                    "reason": c.reason,
                    "parent": c.parent,
                }
                for c in self.coordinations
            ],
            "splits": [
                {
                    "text": split.text,
                    "asserted": split.asserted,
                    "confidence": split.confidence,
                    "choices": [_fields(choice) for choice in split.choices],
                    "pieces": [_fields(piece) for piece in split.pieces],
                }
                for split in self.splits
            ],
        }

    def _repr_html_(self) -> str:
        from conjsplit.drawing import notebook_html

        return notebook_html(self)


def _fields(item: Choice | Piece) -> dict[str, int]:
    return {name: getattr(item, name) for name in item.__slots__}
