"""Splits a finished run again from its stored coordinations, without the network."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from conjsplit.errors import ConjsplitError
from conjsplit.settings import SplitSettings
from conjsplit.splitting.rewrite import resplit
from pipelines import storage
from pipelines.commit import new_counts, write_shard
from pipelines.finished_run import FinishedRun, rejects_of
from pipelines.layout import Layout
from pipelines.lock import locked
from pipelines.manifest import finish
from pipelines.plan import Plan, clear_unfinished, take_over
from pipelines.progress import show_progress
from pipelines.sources.records import Rejected
from pipelines.tables import Row


def resplit_run(
    folder: str, output: str, changes: dict[str, Any], overwrite: bool
) -> dict[str, Any]:
    """`changes` are fields of `SplitSettings`. The others stay as the first run had them."""
    began = time.monotonic()
    run, layout = FinishedRun(folder), Layout(storage.absolute(output))
    if storage.canonical(layout.root) == storage.canonical(run.layout.root):
        raise ConjsplitError(
            "resplit cannot write over the run that it reads. Choose another --output."
        )
    if not storage.stat(run.layout.plan):
        raise ConjsplitError(f"{run.layout.plan} is missing. Copy the run's whole folder.")
    plan = Plan.load(run.layout)
    plan.settings |= changes
    settings = SplitSettings(**{name: plan.settings[name] for name in asdict(SplitSettings())})
    with locked(layout):
        earlier, done = take_over(layout, plan, overwrite)
        if any(shard.number in done and shard not in plan.shards for shard in earlier):
            raise ConjsplitError(
                f"{output} holds other inputs. Choose another --output, or add --overwrite."
            )
        clear_unfinished(layout, done)
        plan.save(layout)
        pending = [shard for shard in plan.shards if shard.number not in done]
        with show_progress(layout, pending):
            for number, _ in pending:
                counts = new_counts()
                before = run.layout.read_json(run.layout.marker(number))["counts"]
                for group in ("records", "device"):
                    counts[group].update(before.get(group, {}))
                write_shard(layout, number, _items(run, number, settings), run.keep, counts)
        timings = {"wall_seconds": round(time.monotonic() - began, 2), "shards_run": len(pending)}
        return finish(layout, plan, timings, max_rejected=1.0)


def _items(run: FinishedRun, shard: int, settings: SplitSettings) -> Iterator[Row | Rejected]:
    yield from (Rejected(**record) for record in rejects_of(run.layout, shard))
    for row in run.rows_of(shard, with_tokens=True):
        yield row._replace(sentence=resplit(row.sentence, settings))
