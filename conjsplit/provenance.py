"""From a stretch of a split back to the document."""

from collections.abc import Iterable, Mapping

from conjsplit.results import Piece


def source_spans(
    pieces: Iterable[Piece | Mapping[str, int]], start: int, end: int, *, sentence_start: int = 0
) -> list[tuple[int, int]]:
    """The stretches of the source that `split.text[start:end]` was copied from.

    `pieces` is a split's, as objects or as rows of the `splits` table. Offsets come back within
    the sentence, or within the document if `sentence_start` is given. Letters that a repair
    wrote, such as "is" for "are", have no source and are left out.
    """
    spans = []
    for item in pieces:
        piece = item if isinstance(item, Piece) else Piece(**item)
        low, high = max(start, piece.start), min(end, piece.end)
        if low < high:
            shift = sentence_start + piece.source_start - piece.start
            spans.append((low + shift, high + shift))
    return spans
