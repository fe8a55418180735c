"""Reads an output folder back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa

from conjsplit.errors import ConjsplitError
from pipelines import storage, tables
from pipelines.layout import TABLES, Layout
from pipelines.tables import Row


class FinishedRun:
    """Needs the tables, the manifest and `_SUCCESS`, and nothing from `_state`."""

    def __init__(self, folder: str) -> None:
        self.layout = Layout(storage.absolute(folder))
        if not (storage.stat(self.layout.success) and storage.stat(self.layout.manifest)):
            if storage.stat(self.layout.plan):
                raise ConjsplitError(
                    f"The run in {folder} is unfinished. Repeat its command first."
                )
            raise ConjsplitError(f"There is no finished run in {folder}. Give a run's --output.")
        self.manifest = self.layout.read_json(self.layout.manifest)
        self.keep: list[str] = self.manifest["settings"]["keep"]
        self.shards = sorted(set.intersection(*map(self.layout.shards_in, TABLES)))
        if len(self.shards) != self.manifest["shards"]:
            raise ConjsplitError(f"Files are missing from {folder}. Repeat its command to mend it.")

    def rows_of(self, shard: int, with_tokens: bool = False) -> Iterator[Row]:
        with _opened(self.layout, shard, "sentences", "coordinations", "splits") as files:
            yield from tables.read_rows(files[0], files[1], files[2], self.keep, with_tokens)

    def rows(self, with_tokens: bool = False) -> Iterator[Row]:
        for shard in self.shards:
            yield from self.rows_of(shard, with_tokens)


def rejects_of(layout: Layout, shard: int) -> Iterator[dict[str, Any]]:
    with _opened(layout, shard, "rejected") as (file,):
        yield from tables.read_records(file)


def first_rejects(layout: Layout, count: int) -> list[dict[str, Any]]:
    shards = sorted(layout.shards_in("rejected"))
    return list(islice((record for shard in shards for record in rejects_of(layout, shard)), count))


@contextmanager
def _opened(layout: Layout, shard: int, *names: str) -> Iterator[list[Any]]:
    paths = [layout.part(name, shard) for name in names]
    with ExitStack() as stack:
        try:
            yield [stack.enter_context(storage.open_file(path)) for path in paths]
        except pa.ArrowInvalid as error:
            raise ConjsplitError(
                f"A file of shard {shard} in {layout.root} is damaged. "
                f"Delete {paths[0]} and repeat the run's command."
            ) from error
