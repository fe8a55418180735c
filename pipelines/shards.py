"""Finds the input files and cuts them into shards, from names and sizes alone."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conjsplit.errors import ConjsplitError
from pipelines import storage
from pipelines.sources.records import Part, ReadSettings, storable
from pipelines.sources.streams import COMPRESSED_SUFFIXES
from pipelines.sources.text import WHOLE_FILE_BYTES
from pipelines.storage import FileInfo

log = logging.getLogger(__name__)

SHARDS_PER_WORKER = 16
FEWEST_SHARDS = 64
SHARD_BYTES_RANGE = (64_000, 4_000_000)
LARGE_STREAM_BYTES = 20_000_000
_FORMATS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xml": "pubmed",
    ".conllu": "conllu",
}


class Shard(NamedTuple):
    """The unit of work and of commit."""

    number: int
    parts: list[Part]

    @property
    def size(self) -> int:
        return sum(part.end - part.start for part in self.parts)


def find_inputs(patterns: Sequence[str], output: str) -> list[FileInfo]:
    """Files, folders and globs as files, each once, and none from the output folder."""
    found: dict[str, FileInfo] = {}
    for pattern in patterns:
        path = storage.absolute(pattern)
        if named := storage.stat(path):
            files = [named]
        elif os.path.exists(path) and not os.path.isdir(path):
            raise ConjsplitError(f"{pattern} is a pipe or a device. Save it to a file first.")
        else:
            files = _visible(path, storage.files_under(path)) or _matching(path)
            files = [file for file in files if not file.path.startswith(output + "/")]
        if not files:
            raise ConjsplitError(f"There is no input file at {pattern}. Check the path.")
        for file in files:
            if storable(file.path) != file.path:
                raise ConjsplitError(f"The name {file.path!a} is not UTF-8. Rename the file.")
            found.setdefault(storage.canonical(file.path), file)
    return list(found.values())


def _visible(folder: str, files: list[FileInfo]) -> list[FileInfo]:
    """As other data tools do, pass over names that begin with a dot or an underscore."""
    return [file for file in files if not re.search(r"/[._]", file.path[len(folder) :])]


def _matching(pattern: str) -> list[FileInfo]:
    if not re.search(r"[*?[]", pattern):
        return []
    files = storage.match(pattern)
    return files or storage.match(f"{pattern}/**")


def format_of(path: str, settings: ReadSettings) -> str:
    stem, suffix = os.path.splitext(path.lower())
    if suffix in COMPRESSED_SUFFIXES:
        suffix = os.path.splitext(stem)[1]
    return settings.input_format or _FORMATS.get(suffix, "text")


def default_shard_bytes(files: Sequence[FileInfo], workers: int) -> int:
    even_share = sum(file.size for file in files) // max(FEWEST_SHARDS, SHARDS_PER_WORKER * workers)
    return min(max(even_share, SHARD_BYTES_RANGE[0]), SHARD_BYTES_RANGE[1])


def plan_shards(
    files: Sequence[FileInfo], planned: Sequence[Shard], settings: ReadSettings, shard_bytes: int
) -> list[Shard]:
    """New shards for whatever the planned ones do not cover."""
    covered = defaultdict(list)
    for part in (part for shard in planned for part in shard.parts):
        covered[part.path].append((part.start, part.end))
    groups: list[list[Part]] = []
    room = 0
    for file in files:
        for part in _parts(file, sorted(covered[file.path]), settings, shard_bytes):
            if room <= 0 or part.end - part.start >= shard_bytes:
                groups.append([])
                room = shard_bytes
            groups[-1].append(part)
            room -= part.end - part.start
    first = max((shard.number for shard in planned), default=-1) + 1
    return [Shard(number, parts) for number, parts in enumerate(groups, first)]


def _parts(
    file: FileInfo, covered: list[tuple[int, int]], settings: ReadSettings, shard_bytes: int
) -> Iterator[Part]:
    kind = format_of(file.path, settings)
    is_stream = kind == "pubmed" or file.path.lower().endswith(COMPRESSED_SUFFIXES)
    is_one_document = kind == "text" and not settings.lines and file.size <= WHOLE_FILE_BYTES
    if is_stream or is_one_document or not file.size:
        if not covered and file.size > LARGE_STREAM_BYTES:
            log.warning(
                "%s is %d MB, and one worker must read all of it, since it is compressed or XML. "
                "Decompress it, or cut it into several files, to spread it.",
                file.path,
                file.size // 1_000_000,
            )
        yield from [] if covered else [Part(*file, kind, 0, file.size)]
        return
    start = 0
    for gap_end, next_start in [*covered, (file.size, file.size)]:
        for at in range(start, gap_end, shard_bytes):
            yield Part(*file, kind, at, min(at + shard_bytes, gap_end))
        start = next_start
