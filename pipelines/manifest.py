"""Sums the shards' counts into `manifest.json`, and ends a run."""

from datetime import UTC, datetime
from typing import Any

import conjsplit
from conjsplit.errors import ConjsplitError
from pipelines import storage
from pipelines.layout import FORMAT_VERSION, Layout
from pipelines.plan import Plan, clear_staging, finished_shards

DEFAULT_REJECTED_SHARE = 0.05
FEW_REJECTS = 10  # the default lets a small corpus lose this many, short of all
_ALWAYS_COUNTED = {
    "records": ("in", "processed", "rejected", "empty", "read_as_windows_1252"),
    "rows": ("sentences", "coordinations", "splits", "asserted_splits", "rejected"),
    "status": (),
    "decision": (),
    "reason": (),
    "rejected_reason": (),
    "confidence": (),
    "device": (),
}


def finish(
    layout: Layout, plan: Plan, timings: dict[str, Any], max_rejected: float | None
) -> dict[str, Any]:
    if missing := {shard.number for shard in plan.shards} - finished_shards(layout):
        raise ConjsplitError(
            f"{len(missing)} shards are missing from {layout.root}. "
            "Check that every worker reaches that same folder, and run the same command."
        )
    counts = {group: dict.fromkeys(names, 0) for group, names in _ALWAYS_COUNTED.items()}
    worker_seconds = 0.0
    for shard in plan.shards:
        marker = layout.read_json(layout.marker(shard.number))
        worker_seconds += marker["seconds"]
        for group, values in marker["counts"].items():
            for name, value in values.items():
                counts[group][name] = counts[group].get(name, 0) + value
    inputs = {
        part.path: {
            "path": part.path,
            "format": part.format,
            "bytes": part.size,
            "modified": part.modified,
        }
        for shard in plan.shards
        for part in shard.parts
    }
    manifest = {
        "format_version": FORMAT_VERSION,
        "conjsplit_version": conjsplit.__version__,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "model": plan.model,
        "settings": plan.settings,
        "shards": len(plan.shards),
        "counts": counts,
        "timings": {**timings, "worker_seconds": round(worker_seconds, 2)},
        "inputs": list(inputs.values()),
    }
    clear_staging(layout)
    layout.write_json(layout.manifest, manifest, indent=1)
    _check_rejects(layout, counts, max_rejected)
    storage.write(layout.success, b"\n", layout.staging)  # Beam cannot put an empty file in S3
    return manifest


def _check_rejects(layout: Layout, counts: dict[str, dict[str, int]], share: float | None) -> None:
    total, rejected = counts["records"]["in"], counts["records"]["rejected"]
    if share is None:
        allowed = max(DEFAULT_REJECTED_SHARE * total, min(FEW_REJECTS, total - 1))
    else:
        allowed = share * total
    if rejected > allowed:
        from pipelines.finished_run import first_rejects

        first = first_rejects(layout, 1)[0]
        raise ConjsplitError(
            f"{rejected:,} of {total:,} records were rejected; {layout.root}/rejected lists them. "
            f"The first is at {first['position']} in {first['source']}: {first['detail']} "
            "To accept the run as it is, repeat it with a higher --max-rejected."
        )
