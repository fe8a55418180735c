"""Accuracy and speed beside spaCy's parsers, on the same sentences and cores, in one run."""

import argparse
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

from benchmarks.figures import Figures, draw, table
from benchmarks.plain_text import as_text, gold_sentences, score
from benchmarks.systems import PEERS, SLOW_PEER, Found, load
from conjsplit import ConjsplitError, Splitter
from conjsplit.model_folder import bundled_models
from pipelines.local_workers import available_cores

TEST_SETS = ("craft", "genia", "ewt", "mctb")
WARM_UP = 300  # dev sentences, so that nothing is still to be loaded when the clock starts
_START = "from benchmarks.systems import load; load({!r}, {!r})(['Bees make honey and wax.'])"
_parse: Callable[[list[str]], Found]  # each worker's own


def _prepare(system: str, device: str, warm_up: list[str]) -> None:
    global _parse
    _parse = load(system, device)
    _parse(warm_up)


def _work(texts: list[str]) -> tuple[Found, float, int]:
    """What was found, the CPU seconds, and the peak memory so far in MB."""
    began = time.process_time()
    found = _parse(texts)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return found, time.process_time() - began, peak


def _workers(
    stack: ExitStack, count: int, system: str, device: str, warm_up: list[str]
) -> list[ProcessPoolExecutor]:
    """Processes that have loaded the system, and wait."""
    setting = (system, device, warm_up[: 4 if system == SLOW_PEER else None])
    context = multiprocessing.get_context("forkserver")
    pools = [
        stack.enter_context(ProcessPoolExecutor(1, context, _prepare, setting))
        for _ in range(count)
    ]
    for started in [pool.submit(_work, []) for pool in pools]:
        started.result()
    return pools


def _wall_rate(pools: list[ProcessPoolExecutor], texts: list[str]) -> float:
    began = time.perf_counter()
    for job in [pool.submit(_work, texts[at :: len(pools)]) for at, pool in enumerate(pools)]:
        job.result()
    return len(texts) / (time.perf_counter() - began)


def _start_seconds(system: str, device: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", _START.format(system, device)], check=True)
    return time.perf_counter() - began


def compare(data: Path, systems: list[str], device: str, sample: int) -> list[Figures]:
    gold = {name: gold_sentences(data, name, "test") for name in TEST_SETS}
    texts = {name: [as_text(sentence)[0] for sentence in gold[name]] for name in gold}
    warm_up = [as_text(s)[0] for s in gold_sentences(data, "craft", "dev")[:WARM_UP]]
    print("Sentences:", {name: len(own) for name, own in texts.items()}, flush=True)
    results = [Figures(system) for system in systems]
    with ExitStack() as stack:
        workers = [_workers(stack, 1, system, device, warm_up)[0] for system in systems]
        for name in TEST_SETS:  # the systems take turns, so that drift touches them alike
            for figures, worker in zip(results, workers, strict=True):
                own = texts[name][: sample if figures.system == SLOW_PEER else None]
                found, seconds, figures.peak_mb = worker.submit(_work, own).result()
                figures.sentences += len(own)
                figures.cpu_seconds += seconds
                figures.sample_f1[name] = score(gold[name][:sample], found[:sample])
                if figures.system != SLOW_PEER:
                    figures.f1[name] = score(gold[name], found)
    everything = [text for own in texts.values() for text in own]
    for figures in results:
        share = everything[:: 100 if figures.system == SLOW_PEER else 1]
        with ExitStack() as stack:
            pools = _workers(stack, available_cores(), figures.system, device, warm_up)
            figures.wall_seconds = len(everything) / _wall_rate(pools, share)
        figures.start_seconds = _start_seconds(figures.system, device)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--systems", nargs="+", default=[*bundled_models(), *PEERS])
    parser.add_argument("--sample", type=int, default=300, help="sentences a set for the slow peer")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--chart", type=Path, help="where to draw accuracy against speed")
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    try:
        for system in args.systems:
            if system not in PEERS:
                Splitter(system, device=args.device)
            elif not find_spec(system):
                parser.error(f"{system} is missing. Run `python -m spacy download {system}`.")
        results = compare(args.data_dir, args.systems, args.device, args.sample)
    except ConjsplitError as error:
        raise SystemExit(str(error)) from None
    print(table(results))
    if args.chart:
        draw(results, args.chart)


if __name__ == "__main__":
    main()
