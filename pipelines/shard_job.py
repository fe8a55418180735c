"""The work on one shard: read, find sentences, split, commit. Knows nothing of runners."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from conjsplit.results import Sentence
from conjsplit.splitter import Source, Splitter, chunks, sources_of
from conjsplit.splitting.rewrite import unsplit
from pipelines.commit import Counts, new_counts, write_shard
from pipelines.layout import Layout
from pipelines.shards import Shard
from pipelines.sources import read_part
from pipelines.sources.records import Document, ReadSettings, Rejected
from pipelines.tables import Row

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_Pending = tuple[Document, int, Source]  # a sentence, after its document and its id


def process_shard(
    shard: Shard, layout: Layout, settings: ReadSettings, splitter: Splitter
) -> dict[str, Any]:
    counts = new_counts()
    counts["device"][splitter.device] += 1
    items = _split(splitter, _read(shard, settings, counts), counts)
    return write_shard(layout, shard.number, items, settings.keep, counts)


def _read(shard: Shard, settings: ReadSettings, counts: Counts) -> Iterator[_Pending | Rejected]:
    records = counts["records"]
    for part in shard.parts:
        for record in read_part(part, settings):
            records["in"] += 1
            if isinstance(record, Rejected):
                records["rejected"] += 1
                yield record
                continue
            records["processed"] += 1
            records["empty"] += not record.text or record.text.isspace()
            records["read_as_windows_1252"] += record.is_windows_1252
            for sentence_id, source in enumerate(sentences_of(record)):
                yield record, sentence_id, source


def sentences_of(document: Document) -> Iterable[Source]:
    if document.cut == "lines":
        return (Source(line[0], 0, line.start()) for line in _LINE.finditer(document.text))
    if document.cut == "nowhere":
        return [Source(document.text, 0, 0, document.spans, document.tags)]
    return sources_of(document.text, 0, is_one_sentence=False)


def _split(
    splitter: Splitter, items: Iterator[_Pending | Rejected], counts: Counts
) -> Iterator[Row | Rejected]:
    last_failed = None
    for chunk in chunks(items, splitter.device, _characters):
        yield from (item for item in chunk if isinstance(item, Rejected))
        pending = [item for item in chunk if not isinstance(item, Rejected)]
        results = _split_safely(splitter, [source for _, _, source in pending])
        for (document, sentence_id, source), result in zip(pending, results, strict=True):
            if isinstance(result, Exception):
                if document is not last_failed:
                    last_failed = document
                    counts["records"].update(processed=-1, rejected=1)
                    detail = f"Sentence {sentence_id} was left whole: {result!a}. Please report it."
                    yield Rejected(document.source, document.position, "parse_failed", detail)
                result = unsplit(source.text, "whole", [], None)
                result.start = source.start
            yield Row(document.doc_id, sentence_id, document.source, document.kept, result)


def _characters(item: _Pending | Rejected) -> int:
    return 0 if isinstance(item, Rejected) else len(item[2].text)


def _split_safely(splitter: Splitter, sources: list[Source]) -> list[Sentence | Exception]:
    """One sentence's failure must not take its neighbours, or hours of a run, with it."""
    try:
        return [*splitter._split_chunk(sources)]
    except MemoryError:
        raise
    except Exception as error:
        if len(sources) == 1:
            return [error]
        return [result for source in sources for result in _split_safely(splitter, [source])]
