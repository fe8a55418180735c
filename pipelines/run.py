"""A corpus run, from the driver's side: plan, hand out the shards, finish."""

import json
import logging
import os
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import conjsplit
from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import DEFAULT_MODEL, ModelFolder, open_model
from conjsplit.settings import TAGGERS, SplitSettings
from pipelines import local_workers, storage
from pipelines.job import Job
from pipelines.layout import Layout
from pipelines.lock import locked
from pipelines.manifest import finish
from pipelines.models import stage_model
from pipelines.plan import Plan, as_planned, clear_unfinished, still_valid, take_over
from pipelines.progress import show_progress
from pipelines.shards import Shard, default_shard_bytes, find_inputs, format_of, plan_shards
from pipelines.sources.lines import check_encoding
from pipelines.sources.records import ReadSettings
from pipelines.storage import FileInfo

log = logging.getLogger(__name__)
_LOCAL_RUNNERS = {"direct", "fnapi", "switchingdirect", "bundlebaseddirect"}


@dataclass(frozen=True)
class RunRequest:
    inputs: Sequence[str]
    output: str
    model: str = DEFAULT_MODEL
    reading: ReadSettings = field(default_factory=ReadSettings)
    splitting: SplitSettings = field(default_factory=SplitSettings)
    tags: str = "parsed"
    tagger: str = "model"
    device: str = "auto"
    workers: int | None = None
    shard_bytes: int | None = None
    max_rejected: float | None = None
    overwrite: bool = False
    runner: str | None = None
    beam_arguments: Sequence[str] = ()

    @property
    def splitter_options(self) -> dict[str, Any]:
        """Those that decide the rows."""
        tagger = self.tagger if self.tagger in TAGGERS else os.path.abspath(self.tagger)
        return {**asdict(self.splitting), "tags": self.tags, "tagger": tagger}

    @property
    def is_local(self) -> bool:
        return not self.runner or self.runner.lower().removesuffix("runner") in _LOCAL_RUNNERS


def run_corpus(request: RunRequest) -> dict[str, Any]:
    """Does whatever is missing from the output, and returns the manifest."""
    began = time.monotonic()
    check_encoding(request.reading.encoding)
    storage.configure(request.beam_arguments)
    layout = Layout(storage.absolute(request.output))
    files = find_inputs(request.inputs, layout.root)
    _check_fields_apply(files, request.reading)
    model = open_model(request.model)
    device = _choose_device(request, model)
    gpus = local_workers.visible_gpus() if request.is_local and device == "cuda" else []
    workers = request.workers or local_workers.available_cores()
    if gpus and not request.workers:
        workers = min(workers, local_workers.WORKERS_PER_GPU * len(gpus))

    settings = {**asdict(request.reading), **request.splitter_options}
    identity = {"name": model.name, "checksum": model.checksum}
    plan = Plan(json.loads(json.dumps(settings)), identity, [])
    with locked(layout):
        earlier, done = take_over(layout, plan, request.overwrite)
        files = as_planned(files, earlier)
        plan.shards = still_valid(earlier, done, files)
        shard_bytes = request.shard_bytes or default_shard_bytes(files, workers)
        plan.shards += plan_shards(files, plan.shards, request.reading, shard_bytes)
        pending = [shard for shard in plan.shards if shard.number not in done]
        if done:
            log.info("%d of %d shards are already done.", len(done), len(plan.shards))
        is_finished = not pending and storage.stat(layout.success) and storage.stat(layout.manifest)
        if is_finished and request.max_rejected is None:
            return layout.read_json(layout.manifest)
        clear_unfinished(layout, done)
        plan.save(layout)
        if pending:
            job = _job(request, layout, model, device)
            if request.is_local and request.device == "auto":
                log.info("Device: %s.", device)
            with show_progress(layout, pending):
                if request.is_local:
                    local_workers.run_locally(job, pending, workers, gpus)
                else:
                    _run_on_cluster(job, pending)
        timings = {"wall_seconds": round(time.monotonic() - began, 2), "shards_run": len(pending)}
        return finish(layout, plan, timings, request.max_rejected)


def _job(request: RunRequest, layout: Layout, model: ModelFolder, device: str) -> Job:
    options = {**request.splitter_options, "device": device}
    location, arguments = str(model.path.absolute()), tuple(request.beam_arguments)
    if not request.is_local:
        location, arguments = stage_model(model, layout), (*arguments, f"--runner={request.runner}")
    return Job(layout, request.reading, location, options, arguments, conjsplit.__version__)


def _run_on_cluster(job: Job, shards: list[Shard]) -> None:
    from pipelines.beam_pipeline import run_on_cluster

    try:
        run_on_cluster(job, shards)
    except ConjsplitError as error:
        raise local_workers.without_beam_suffix(error) from None


def _check_fields_apply(files: Sequence[FileInfo], reading: ReadSettings) -> None:
    names_fields = reading.text_fields or reading.id_field or reading.keep
    if names_fields and all(format_of(file.path, reading) == "text" for file in files):
        raise ConjsplitError(
            f"By its name, {files[0].path} is plain text, which has no fields. "
            "Say what it is with --input-format, or leave out the field options."
        )


def _choose_device(request: RunRequest, model: ModelFolder) -> str:
    """On a cluster, each worker chooses for itself."""
    if request.device == "cpu" or not request.is_local:
        return request.device
    from conjsplit.runtime import choose_device

    return choose_device(model.path, request.device)
