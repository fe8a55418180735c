"""Splits in the formats that OpenIE tools and search engines read."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from conjsplit.results import Sentence, Split
from conjsplit.tokens import HYPHENS, tokenize
from pipelines.tables import Row, kept_column

# Some reader or other takes each of these for the end of a line or of a column.
_BREAKS = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]")
_JOINERS = HYPHENS | {"/"}


def one_line(text: str) -> str:
    """Character for character, so that offsets hold."""
    return _BREAKS.sub(" ", text)


def json_line(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def _wanted(sentence: Sentence, unasserted: bool) -> list[tuple[int, Split]]:
    return [(at, split) for at, split in enumerate(sentence.splits) if split.asserted or unasserted]


def _place(row: Row, split_id: int, split: Split) -> dict[str, Any]:
    return {
        "doc_id": row.doc_id,
        "sentence_id": row.sentence_id,
        "split_id": split_id,
        "start": row.sentence.start,
        "end": row.sentence.end,
        "asserted": split.asserted,
        "confidence": split.confidence,
    }


def lines(rows: Iterable[Row], unasserted: bool) -> Iterator[tuple[str, str]]:
    """Each line, and the line of the table that leads back to its source."""
    for row in rows:
        for split_id, split in _wanted(row.sentence, unasserted):
            place = {**_place(row, split_id, split), "pieces": [*map(asdict, split.pieces)]}
            yield one_line(split.text) + "\n", json_line(place)


def conj(sentences: Iterable[Sentence], unasserted: bool) -> Iterator[str]:
    """OpenIE6's blocks."""
    ending = ""
    for sentence in sentences:
        splits = [_spaced(s.text) for _, s in _wanted(sentence, unasserted) if s.choices]
        if sentence.splits:
            yield _spaced(sentence.text) + "\n" + "\n".join(splits) + "\n\n"
            ending = "\n" if splits else ""
    yield ending


def _spaced(text: str) -> str:
    """Tokens parted by spaces. Hyphenated words stay whole, as in OpenIE6's training text."""
    parts, previous_end = [], 0
    for start, end in tokenize(text):
        joins = text[start:end] in _JOINERS or text[start - 1 : start] in _JOINERS
        parts += ["" if joins and start == previous_end else " ", text[start:end]]
        previous_end = end
    return "".join(parts).strip()


def bulk(rows: Iterable[Row], keep: list[str], index: str | None) -> Iterator[str]:
    """The bulk format of Elasticsearch and OpenSearch."""
    names = [*map(kept_column, keep)]
    for row in rows:
        document = hashlib.sha256(row.doc_id.encode()).hexdigest()[:24]  # ids have a size limit
        for split_id, split in enumerate(row.sentence.splits):
            action = {"_id": f"{document}-{row.sentence_id}-{split_id}"}
            yield json_line({"index": {"_index": index, **action} if index else action})
            kept = dict(zip(names, row.kept, strict=True))
            yield json_line({**kept, **_place(row, split_id, split), "text": split.text})
