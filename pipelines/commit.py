"""Writes one shard's tables, and commits them together."""

import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipelines import storage, tables
from pipelines.layout import TABLES, Layout
from pipelines.sources.records import Rejected
from pipelines.tables import Row

Counts = dict[str, Counter[str]]

_CHARACTERS_AT_ONCE = 100_000  # of results held as Python objects
_ROW_GROUP_BYTES = 16_000_000
CONFIDENCE_BINS = 20


def new_counts() -> Counts:
    return defaultdict(Counter)


def write_shard(
    layout: Layout, shard: int, items: Iterable[Row | Rejected], keep: Sequence[str], counts: Counts
) -> dict[str, Any]:
    """Files get their final names only when all are whole, and the marker comes last.

    The names depend on the shard alone, so a second attempt replaces the first and adds nothing.
    """
    began = time.monotonic()
    staged = {table: f"{layout.staging}/{uuid.uuid4().hex}" for table in TABLES}
    try:
        with ExitStack() as stack:
            files = {table: _TableFile(stack, staged[table], table, keep) for table in TABLES}
            for rows, rejects in _chunks(items):
                _count(counts, rows, rejects)
                for table, built in tables.build(rows, rejects, keep).items():
                    files[table].add(built)
            for file in files.values():
                file.flush()
        for table in TABLES:
            storage.rename(staged[table], layout.part(table, shard))
    except BaseException:
        for path in staged.values():
            with suppress(Exception):
                storage.delete(path)
        raise
    marker = {
        "counts": {k: dict(v) for k, v in counts.items()},
        "seconds": time.monotonic() - began,
    }
    layout.write_json(layout.marker(shard), marker)
    return marker


class _TableFile:
    def __init__(self, stack: ExitStack, path: str, table: str, keep: Sequence[str]) -> None:
        file = stack.enter_context(storage.create(path))
        writer = pq.ParquetWriter(file, tables.schema(table, keep), compression="zstd")
        self._writer = stack.enter_context(writer)
        self._pending: list[pa.Table] = []
        self._bytes = 0

    def add(self, table: pa.Table) -> None:
        self._pending.append(table)
        self._bytes += table.nbytes
        if self._bytes >= _ROW_GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._pending:
            self._writer.write_table(pa.concat_tables(self._pending))
            self._pending, self._bytes = [], 0


def _chunks(items: Iterable[Row | Rejected]) -> Iterable[tuple[list[Row], list[Rejected]]]:
    rows: list[Row] = []
    rejects: list[Rejected] = []
    size = 0
    for item in items:
        if isinstance(item, Row):
            rows.append(item)
            size += len(item.sentence.text) + 20
        else:
            rejects.append(item)
            size += len(item.detail)
        if size >= _CHARACTERS_AT_ONCE:
            yield rows, rejects
            rows, rejects, size = [], [], 0
    yield rows, rejects


def _count(counts: Counts, rows: list[Row], rejects: list[Rejected]) -> None:
    sentences = [row.sentence for row in rows]
    found = [c for sentence in sentences for c in sentence.coordinations]
    asserted = [split.asserted for sentence in sentences for split in sentence.splits]
    counts["rows"].update(
        sentences=len(rows),
        coordinations=len(found),
        splits=len(asserted),
        asserted_splits=sum(asserted),
        rejected=len(rejects),
    )
    counts["status"].update(sentence.status for sentence in sentences)
    counts["decision"].update(c.decision for c in found)
    counts["reason"].update(c.reason for c in found if c.reason)
    counts["rejected_reason"].update(reject.reason for reject in rejects)
    bins = (min(int(c.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1) for c in found)
    counts["confidence"].update(f"{at / CONFIDENCE_BINS:.2f}" for at in bins)
