"""An output folder's plan: its settings and shards, and what of them is still to do."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from conjsplit.errors import ConjsplitError
from pipelines import storage
from pipelines.layout import FORMAT_VERSION, TABLES, Layout
from pipelines.shards import Shard
from pipelines.sources.records import Part
from pipelines.storage import FileInfo

_REMEDY = "Choose another --output, or start again with --overwrite."


@dataclass
class Plan:
    settings: dict[str, Any]  # all that decides the rows, as JSON values
    model: dict[str, str]  # name and checksum
    shards: list[Shard]

    def save(self, layout: Layout) -> None:
        layout.write_json(layout.plan, {"format_version": FORMAT_VERSION, **vars(self)})

    @classmethod
    def load(cls, layout: Layout) -> "Plan":
        stored = layout.read_json(layout.plan)
        shards = [Shard(number, [Part(*p) for p in parts]) for number, parts in stored["shards"]]
        return cls(stored["settings"], stored["model"], shards)


def take_over(layout: Layout, wanted: Plan, overwrite: bool) -> tuple[list[Shard], set[int]]:
    """The shards that an earlier run planned here, and the numbers of those it finished."""
    if not storage.stat(layout.plan):
        _refuse_foreign_files(layout)
        return [], set()
    done = set() if overwrite else finished_shards(layout)
    if not done:
        return [], set()
    earlier = Plan.load(layout)
    if earlier.model["checksum"] != wanted.model["checksum"]:
        was, now = (f"{p.model['name']} ({p.model['checksum'][:8]})" for p in (earlier, wanted))
        raise ConjsplitError(f"{layout.root} was made with the model {was}, not {now}. {_REMEDY}")
    for name, value in wanted.settings.items():
        if (before := earlier.settings.get(name)) != value:
            flag = "--" + name.replace("_", "-").replace("fields", "field")
            raise ConjsplitError(
                f"{layout.root} was made with {flag} {before!r}, not {value!r}. {_REMEDY}"
            )
    return earlier.shards, done


def finished_shards(layout: Layout) -> set[int]:
    return layout.marked_shards().intersection(*map(layout.shards_in, TABLES))


def as_planned(files: Sequence[FileInfo], shards: list[Shard]) -> list[FileInfo]:
    """The files under the names that the plan knows, so that none is done twice under another."""
    parts = {part.path: part for shard in shards for part in shard.parts}
    by_target = {storage.canonical(path): path for path in parts}
    by_looks = {(os.path.basename(path), p.size, p.modified): path for path, p in parts.items()}
    renamed = []
    for file in files:
        path = by_target.get(storage.canonical(file.path), file.path)
        twin = by_looks.get((os.path.basename(path), file.size, file.modified))
        if path not in parts and twin and not storage.stat(twin):
            raise ConjsplitError(
                f"{path} seems to be {twin}, moved since the run began. Move it back, "
                "or link the old path to it, or start again with --overwrite."
            )
        renamed.append(file._replace(path=path))
    return renamed


def still_valid(shards: list[Shard], done: set[int], files: Sequence[FileInfo]) -> list[Shard]:
    """Without the undone shards of files that have changed or gone. Refuses if one was begun."""
    current = {file.path: file for file in files}
    begun = {part.path for shard in shards if shard.number in done for part in shard.parts}
    valid = []
    for shard in shards:
        parts = []
        for part in shard.parts:
            if shard.number in done and part.path not in current:
                parts.append(part)  # it need not be named again, or even still exist
            elif (current.get(part.path) or storage.stat(part.path)) == part[:3]:
                parts.append(part)
            elif part.path in begun:
                raise ConjsplitError(
                    f"{part.path} has changed, or is gone, since it was processed. {_REMEDY}"
                )
        valid += [Shard(shard.number, parts)] if parts else []
    return valid


def clear_unfinished(layout: Layout, done: set[int]) -> None:
    """Remove all that conjsplit wrote here but the finished shards. Other files stay."""
    for path in (layout.success, layout.manifest, layout.report):
        if storage.stat(layout.plan):
            storage.delete(path)
    for shard in layout.marked_shards() - done:
        storage.delete(layout.marker(shard))
    for table in reversed(TABLES):
        for shard in layout.shards_in(table) - done:
            storage.delete(layout.part(table, shard))
    clear_staging(layout)


def clear_staging(layout: Layout) -> None:
    for name in storage.names_in(layout.staging):
        storage.delete(f"{layout.staging}/{name}")


def _refuse_foreign_files(layout: Layout) -> None:
    paths = [
        path for path in (layout.manifest, layout.success, layout.report) if storage.stat(path)
    ]
    folders = (f"{layout.root}/{table}" for table in TABLES)
    paths += [f"{folder}/{name}" for folder in folders for name in storage.names_in(folder)[:1]]
    if paths:
        raise ConjsplitError(
            f"{paths[0]} is in the way, and {layout.root} has no record that conjsplit wrote it. "
            "Move it, or choose another --output."
        )
