"""The Beam pipeline: `Create(shards)`, then one straight chain.

That shape suits every runner. Nothing is shuffled, only shard descriptions travel, and each shard
commits its own files.
"""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

import conjsplit
from conjsplit.errors import ConjsplitError, explain, extra_needed
from pipelines import storage
from pipelines.job import Job
from pipelines.shard_job import process_shard
from pipelines.shards import Shard
from pipelines.transforms import SplitterHandler


def accept_options(arguments: list[str]) -> None:
    """Beam ignores what it does not know, which would hide a mistyped flag or a stray input."""
    if any(argument.startswith("--dask_") for argument in arguments):
        _dask_runner()  # defines those options
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    if unknown := parsers[0].parse_known_args(arguments)[1]:
        raise ConjsplitError(
            f"Neither conjsplit nor Beam knows {unknown[0]!r}. Put inputs before flags; see --help."
        )
    storage.configure(arguments)


def run_here(job: Job, shards: Sequence[Shard], claim: Callable[[Shard], bool]) -> None:
    """Run, in this process and without a socket, whichever of the shards it can claim."""
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    with beam.Pipeline(FnApiRunner(), PipelineOptions([])) as pipeline:
        claimed = pipeline | beam.Create(shards, reshuffle=False) | beam.Filter(claim)
        claimed | "Process" >> beam.Map(_process, job)


def run_on_cluster(job: Job, shards: Sequence[Shard]) -> None:
    arguments = list(job.beam_arguments)
    name = PipelineOptions(arguments).view_as(StandardOptions).runner
    runner: Any = name
    if "dask" in name.lower():
        runner = _dask_runner()
        if not any(argument.startswith("--dask_client_address") for argument in arguments):
            raise ConjsplitError("DaskRunner needs a scheduler. Give its --dask_client_address.")
        if not any(
            a.startswith(("--dask_partition_size", "--dask_npartitions")) for a in arguments
        ):
            arguments.append("--dask_partition_size=1")  # else 128 shards go to one worker
    try:
        with beam.Pipeline(runner, PipelineOptions(arguments)) as pipeline:
            pipeline | beam.Create(shards) | "Process" >> beam.Map(_process, job)
    except ConjsplitError:
        raise
    except Exception as error:  # each runner has error classes of its own
        cause = " ".join(str(error).split())[-300:]
        raise ConjsplitError(
            f"{name} failed: {cause}. Mend that and run the same command; finished shards are kept."
        ) from error


def _dask_runner() -> Any:
    try:
        import distributed  # noqa: F401
        from apache_beam.runners.dask.dask_runner import DaskRunner
    except ImportError as error:
        raise extra_needed("dask", error) from error
    return DaskRunner()


def _process(shard: Shard, job: Job) -> int:
    if job.version != conjsplit.__version__:
        raise ConjsplitError(
            f"A worker has conjsplit {conjsplit.__version__} and the driver {job.version}. "
            "Install the same version on both."
        )
    storage.configure(job.beam_arguments)
    try:
        if not storage.stat(job.layout.marker(shard.number)):  # a runner may retry a done shard
            splitter = SplitterHandler(job.model, **job.options).load_model()
            process_shard(shard, job.layout, job.reading, splitter)
    except OSError as error:
        raise explain(error) from error
    return shard.number
