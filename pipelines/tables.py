"""The four tables: their schemas, results as rows, and rows as results again."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from operator import attrgetter
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from conjsplit.results import Choice, Coordination, Piece, Sentence, Split, TextSpan
from pipelines.layout import FORMAT_VERSION
from pipelines.sources.records import Rejected

_INT, _TEXT = pa.int32(), pa.string()
_OFFSETS = [("start", _INT), ("end", _INT)]
_SPAN = pa.struct([*_OFFSETS, ("text", _TEXT)])
_TOKEN = pa.struct([*_OFFSETS, ("text", _TEXT), ("tag", _TEXT)])
_CHOICE = pa.struct([("coordination_id", _INT), ("conjunct", _INT)])
_PIECE = pa.struct([*_OFFSETS, ("source_start", _INT), ("source_end", _INT)])
_IDS = [("doc_id", _TEXT), ("sentence_id", _INT)]
_COLUMNS = {
    "sentences": [
        *_IDS,
        ("source", _TEXT),
        *_OFFSETS,
        ("text", _TEXT),
        ("status", _TEXT),
        ("coordination_count", _INT),
        ("split_count", _INT),
        ("tokens", pa.list_(_TOKEN)),
    ],
    "coordinations": [
        *_IDS,
        ("coordination_id", _INT),
        ("parent_id", _INT),
        ("coordinator", _SPAN),
        ("separators", pa.list_(_SPAN)),
        ("conjuncts", pa.list_(_SPAN)),
        ("confidence", pa.float64()),
        ("decision", _TEXT),
        ("reason", _TEXT),
    ],
    "splits": [
        *_IDS,
        ("split_id", _INT),
        ("text", _TEXT),
        ("asserted", pa.bool_()),
        ("confidence", pa.float64()),
        ("choices", pa.list_(_CHOICE)),
        ("pieces", pa.list_(_PIECE)),
    ],
    "rejected": [("source", _TEXT), ("position", pa.int64()), ("reason", _TEXT), ("detail", _TEXT)],
}
_OWN_NAMES = {name for columns in _COLUMNS.values() for name, _ in columns} - {"position", "detail"}
_span_values = attrgetter("start", "end", "text")
_piece_values = attrgetter("start", "end", "source_start", "source_end")


class Row(NamedTuple):
    """A sentence with its place in the corpus."""

    doc_id: str
    sentence_id: int
    source: str
    kept: tuple[str | None, ...]
    sentence: Sentence


def kept_column(field: str) -> str:
    """SQL ignores letter case, so a kept `Text` would clash with our `text` too."""
    return f"kept_{field}" if field.lower() in _OWN_NAMES else field


def schema(table: str, keep: Sequence[str]) -> pa.Schema:
    kept = [(kept_column(field), _TEXT) for field in keep if table != "rejected"]
    metadata = {"conjsplit.format_version": str(FORMAT_VERSION), "conjsplit.table": table}
    return pa.schema(_COLUMNS[table] + kept, metadata)


def build(
    rows: Sequence[Row], rejects: Sequence[Rejected], keep: Sequence[str]
) -> dict[str, pa.Table]:
    sentences, coordinations, splits = [], [], []
    for doc_id, sentence_id, source, kept, s in rows:
        ids = (doc_id, sentence_id)
        counts = (len(s.coordinations), len(s.splits))
        sentences.append((*ids, source, s.start, s.end, s.text, s.status, *counts, s, *kept))
        for index, c in enumerate(s.coordinations):
            spans = ([*map(_span_values, c.separators)], [*map(_span_values, c.conjuncts)])
            verdict = (c.confidence, c.decision, c.reason)
            coordinations.append(
                (*ids, index, c.parent, _span_values(c.coordinator), *spans, *verdict, *kept)
            )
        for index, split in enumerate(s.splits):
            choices = [(choice.coordination, choice.conjunct) for choice in split.choices]
            pieces = [*map(_piece_values, split.pieces)]
            splits.append(
                (*ids, index, split.text, split.asserted, split.confidence, choices, pieces, *kept)
            )
    records: list[Sequence[tuple[Any, ...]]] = [sentences, coordinations, splits, rejects]
    return {
        table: _table(schema(table, keep), values)
        for table, values in zip(_COLUMNS, records, strict=True)
        if values
    }


def _table(columns: pa.Schema, records: Sequence[tuple[Any, ...]]) -> pa.Table:
    arrays = [
        _tokens(values) if field.type == pa.list_(_TOKEN) else pa.array(values, field.type)
        for field, values in zip(columns, zip(*records, strict=True), strict=True)
    ]
    return pa.Table.from_arrays(arrays, schema=columns)


def _tokens(sentences: Sequence[Sentence]) -> pa.Array:
    """Built from flat columns: tokens outnumber all other values together."""
    numbers = chain.from_iterable(chain.from_iterable(s._spans for s in sentences))
    spans = np.fromiter(numbers, np.int32).reshape(-1, 2).T  # [2, tokens]
    counts = [len(s._spans) for s in sentences]
    firsts = np.cumsum([0, *(len(s.text) for s in sentences[:-1])])
    texts = _substrings("".join(s.text for s in sentences), spans + firsts.repeat(counts))
    tags = [*chain.from_iterable(s._tags_or_nulls() for s in sentences)]
    columns = [*map(pa.array, spans), texts, pa.array(tags, _TEXT)]
    offsets = pa.array(accumulate(counts, initial=0), _INT)
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(columns, fields=_TOKEN))


def _substrings(text: str, spans: np.ndarray) -> pa.Array:
    """Cut from the text's bytes, with no Python string for each."""
    encoded = np.frombuffer(text.encode() + b" ", np.uint8)
    starts, ends = np.flatnonzero(encoded & 0xC0 != 0x80)[spans]  # those bytes begin a character
    offsets = np.append(0, (ends - starts).cumsum())
    data = encoded[(starts - offsets[:-1]).repeat(ends - starts) + np.arange(offsets[-1])]
    buffers = (pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(data))
    return pa.StringArray.from_buffers(len(starts), *buffers)


def read_records(file: IO[bytes], columns: list[str] | None = None) -> Iterator[dict[str, Any]]:
    for batch in pq.ParquetFile(file).iter_batches(512, columns=columns, use_threads=False):
        yield from batch.to_pylist()


def read_rows(
    sentences: IO[bytes],
    coordinations: IO[bytes],
    splits: IO[bytes],
    keep: Sequence[str],
    with_tokens: bool,
) -> Iterator[Row]:
    """One shard's three files. They are in one order, so they are read side by side."""
    names = [name for name in schema("sentences", keep).names if with_tokens or name != "tokens"]
    found, written = read_records(coordinations), read_records(splits)
    for record in read_records(sentences, names):
        tokens = record.get("tokens", [])
        sentence = Sentence(
            record["text"],
            record["status"],
            [*map(_coordination, islice(found, record["coordination_count"]))],
            [*map(_split, islice(written, record["split_count"]))],
            start=record["start"],
            _spans=[(token["start"], token["end"]) for token in tokens],
            _tags=[token["tag"] for token in tokens]
            if tokens and tokens[0]["tag"] is not None
            else None,
        )
        kept = tuple(record[kept_column(field)] for field in keep)
        yield Row(record["doc_id"], record["sentence_id"], record["source"], kept, sentence)


def _coordination(record: dict[str, Any]) -> Coordination:
    return Coordination(
        TextSpan(**record["coordinator"]),
        [TextSpan(**span) for span in record["separators"]],
        [TextSpan(**span) for span in record["conjuncts"]],
        record["confidence"],
        record["decision"],
        record["reason"],
        record["parent_id"],
    )


def _split(record: dict[str, Any]) -> Split:
    choices = [
        Choice(choice["coordination_id"], choice["conjunct"]) for choice in record["choices"]
    ]
    pieces = [Piece(**piece) for piece in record["pieces"]]
    return Split(record["text"], record["asserted"], record["confidence"], choices, pieces)
