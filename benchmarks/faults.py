"""Kills at random moments, and hostile files under a memory cap."""

import argparse
import gzip
import json
import os
import random
import resource
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from benchmarks.scale import COMMAND, measure, real_sentences, write_lines
from pipelines.layout import TABLES, Layout

MEMORY_CAP = 2_000_000_000  # on each process's data segment, which counts more than is resident


def _tables(folder: Path) -> list[Any]:
    """Reading every visible file also shows that none is half written."""
    return [[pq.read_table(path) for path in sorted(folder.glob(f"{t}/*.parquet"))] for t in TABLES]


def kills(folder: Path, sentences: list[str], model: str, count: int) -> None:
    corpus = write_lines(folder / "corpus.txt", sentences, 1500 * count)
    command = [COMMAND, "run", str(corpus), "--lines", "--model", model, "--shard-bytes", "20000"]
    unbroken = measure([*command, "--output", str(folder / "unbroken")])
    command += ["--output", str(folder / "killed")]
    layout, rng, progress = Layout(str(folder / "killed")), random.Random(0), []
    for _ in range(count):
        done = len(layout.marked_shards())
        run = subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
        # Most kills should land among the commits, not in the seconds of starting up.
        if rng.random() < 0.8:
            while len(layout.marked_shards()) == done and run.poll() is None:
                time.sleep(0.005)
        time.sleep(rng.uniform(0, unbroken.wall / count))
        os.killpg(run.pid, signal.SIGKILL)
        if run.wait() != -signal.SIGKILL:
            raise SystemExit("A run ended before its kill.")
        _tables(folder / "killed")
        progress.append(len(layout.marked_shards()))
    measure(command)
    is_same = _tables(folder / "killed") == _tables(folder / "unbroken")
    print(f"Shards done after each kill: {progress}, of {len(layout.marked_shards())}")
    print(f"After {count} kills, the tables equal an unbroken run's: {is_same}")


def hostile_files(folder: Path, sentences: list[str], model: str) -> None:
    good = "Bees make honey and wax.\n"
    files = {
        "100-MB-line.txt": (good + "tea and jam " * 8_400_000 + "\n" + good).encode(),
        "15-MB-line.txt": (good + "tea and jam " * 1_250_000 + "\n").encode(),
        "2000-items.txt": (good + "We sell " + "tea, " * 1999 + "and jam.\n").encode(),
        "500-ands.txt": (good + "and " * 500).encode(),
        "at-the-limits.txt": (good + "old green tea and " * 120 + "jam.").encode(),
        "binary.txt": random.Random(0).randbytes(3_000_000),
        "cut-off.txt.gz": gzip.compress("\n".join(sentences[:1000]).encode())[:-5000],
        "nested.jsonl": ("[" * 1_000_000 + "\n" + json.dumps({"text": good})).encode(),
    }
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    for name, content in files.items():
        (folder / name).write_bytes(content)
        out = folder / f"{name}.out"
        flags = ["--lines", "--model", model, "--max-rejected", "1", "--output", str(out)]
        usage = measure([COMMAND, "run", str(folder / name), *flags])
        counts = json.loads((out / "manifest.json").read_text())["counts"]
        print(f"{name}: {usage}, {counts['status']}, rejected {counts['rejected_reason']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    sentences = real_sentences(args.data_dir)
    with tempfile.TemporaryDirectory() as folder:
        if args.kills:
            kills(Path(folder), sentences, args.model, args.kills)
        hostile_files(Path(folder), sentences, args.model)


if __name__ == "__main__":
    main()
