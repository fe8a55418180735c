"""Readers of corpus formats. Each turns a byte range of a file into documents and rejects."""

from collections.abc import Callable, Iterator

from pipelines.sources.conllu import read_conllu
from pipelines.sources.delimited import read_delimited
from pipelines.sources.jsonl import read_jsonl
from pipelines.sources.parquet import read_parquet
from pipelines.sources.pubmed import read_pubmed
from pipelines.sources.records import Part, ReadSettings, Record, Rejected, Unreadable
from pipelines.sources.text import read_text

READERS: dict[str, Callable[[Part, ReadSettings], Iterator[Record]]] = {
    "text": read_text,
    "jsonl": read_jsonl,
    "csv": read_delimited,
    "tsv": read_delimited,
    "parquet": read_parquet,
    "pubmed": read_pubmed,
    "conllu": read_conllu,
}


def read_part(part: Part, settings: ReadSettings) -> Iterator[Record]:
    """If the rest of a file cannot be read, that rest is one rejected record."""
    try:
        yield from READERS[part.format](part, settings)
    except Unreadable as fault:
        if fault.position or part.start == 0:
            yield Rejected(part.path, fault.position, fault.reason, fault.detail)
