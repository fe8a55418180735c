"""A run on this machine: several processes, each running the Beam pipeline on the shards it claims.

Beam's own `multi_processing` mode would open unauthenticated ports on every interface.
"""

import logging
import multiprocessing
import os
import signal
import subprocess
import threading
import traceback
from collections.abc import Sequence
from multiprocessing.connection import Connection, wait
from typing import Any

from conjsplit.errors import ConjsplitError
from pipelines.job import Job
from pipelines.shards import Shard

WORKERS_PER_GPU = 4  # tokenising and splitting stay on the CPU, so one would leave the GPU idle
_claimed: Any = None  # in a worker: the highest shard number taken, shared by all


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        with open("/sys/fs/cgroup/cpu.max") as file:  # a container's share of its host
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return cores or 1
    return max(1, min(cores or 1, round(quota / period)))


def visible_gpus() -> list[str]:
    if listed := os.environ.get("CUDA_VISIBLE_DEVICES"):
        return listed.split(",")
    try:
        query = ["nvidia-smi", "--query-gpu=index", "--format=csv,noheader"]
        return subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()
    except (OSError, subprocess.CalledProcessError):
        return ["0"]


def run_locally(job: Job, shards: Sequence[Shard], workers: int, gpus: Sequence[str]) -> None:
    context = multiprocessing.get_context("spawn")
    claimed = context.Value("q", -1)
    processes = {}
    try:
        for index in range(min(workers, len(shards))):
            receiver, sender = context.Pipe(duplex=False)
            gpu = gpus[index % len(gpus)] if gpus else None
            process = context.Process(target=_work, args=(job, shards, claimed, gpu, sender))
            _start_deaf_to_interrupts(process)
            sender.close()
            processes[receiver] = process
        running = dict(processes)
        while running:
            ready: list[Any] = wait(list(running))
            for receiver in ready:
                _check(receiver, running.pop(receiver))
    finally:
        for process in processes.values():
            process.kill()
            process.join()


def _start_deaf_to_interrupts(process: Any) -> None:
    """Ctrl-C reaches the whole process group. Only the driver should answer it."""
    if threading.current_thread() is not threading.main_thread():
        process.start()
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, handler)


def _check(receiver: Connection, process: Any) -> None:
    try:
        fault = receiver.recv()
    except EOFError:
        process.join()
        raise ConjsplitError(
            f"A worker died (exit code {process.exitcode}), perhaps for lack of memory. "
            "Run the same command, with fewer --workers if need be; finished shards are kept."
        ) from None
    if fault:
        raise fault


def _work(
    job: Job, shards: Sequence[Shard], claimed: Any, gpu: str | None, results: Connection
) -> None:
    global _claimed
    _claimed = claimed
    threading.Thread(target=_die_with_driver, daemon=True).start()
    # A worker is one core's worth. These are read when the libraries load.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    if gpu is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    logging.disable()  # Beam would log its missing extras, and each error that we report anyway
    try:
        from pipelines.beam_pipeline import run_here

        run_here(job, shards, _claim)
        results.send(None)
    except ConjsplitError as error:
        results.send(without_beam_suffix(error))
    except MemoryError:
        results.send(ConjsplitError("A worker ran out of memory. Allow each 1 GB, and run again."))
    except Exception:
        results.send(RuntimeError(f"A worker failed:\n{traceback.format_exc()}"))


def without_beam_suffix(error: ConjsplitError) -> ConjsplitError:
    return ConjsplitError(str(error).partition(" [while running")[0])


def _claim(shard: Shard) -> bool:
    """Every worker meets the shards in rising order, and takes the first that no other has."""
    with _claimed.get_lock():
        is_free = shard.number > _claimed.value
        _claimed.value = max(_claimed.value, shard.number)
    return is_free


def _die_with_driver() -> None:
    if driver := multiprocessing.parent_process():
        driver.join()
        os._exit(1)
