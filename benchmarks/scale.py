"""Time and memory of whole runs: growth with size, overhead, and the gain from two workers."""

import argparse
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from typing import NamedTuple

import psutil

from conjsplit.boundaries import sentence_spans
from conjsplit.treebanks.catalog import read_raw

COMMAND = str(Path(sys.executable).with_name("conjsplit"))
_LIBRARY_ALONE = """
import sys, collections, conjsplit
lines = (line.strip() for line in open(sys.argv[1], encoding="utf-8"))
collections.deque(conjsplit.Splitter(sys.argv[2]).split(lines, lines=True), 0)
"""


class Usage(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float  # of the largest process

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.1f} CPU s, {self.peak_mb:.0f} MB"


def real_sentences(data: Path) -> list[str]:
    """Articles, speeches and Wikipedia, shuffled so that any slice is like any other."""
    texts = [
        path.read_text(encoding="utf-8") for path in sorted(data.glob("craft/articles/txt/*.txt"))
    ]
    texts += [text for name in ("sotu", "wiki-split") for text in read_raw(name, data / name)]
    sentences = [" ".join(text[a:b].split()) for text in texts for a, b in sentence_spans(text)]
    random.Random(0).shuffle(sentences)
    return sentences


def write_lines(path: Path, sentences: list[str], count: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(sentence + "\n" for sentence in islice(cycle(sentences), count))
    return path


def measure(*commands: list[str]) -> Usage:
    """Runs the commands side by side."""
    before, began, peak = getrusage(RUSAGE_CHILDREN), time.perf_counter(), 0
    processes = [psutil.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    while running := psutil.wait_procs(processes, timeout=0.25)[1]:
        with suppress(psutil.Error):
            family = [p for root in running for p in (root, *root.children(recursive=True))]
            peak = max(peak, *(process.memory_info().rss for process in family))
    if any(process.wait() for process in processes):
        raise SystemExit(f"A command failed: {commands}")
    after = getrusage(RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Usage(time.perf_counter() - began, cpu, peak / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="fast")
    parser.add_argument(
        "--sentences", type=int, default=100_000, help="the large run has ten times"
    )
    args = parser.parse_args()
    sentences = real_sentences(args.data_dir)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out")
        half, small, large = (
            write_lines(Path(folder, f"{count}.txt"), sentences, count)
            for count in (args.sentences // 2, args.sentences, 10 * args.sentences)
        )

        def run(path: Path, workers: int) -> Usage:
            shutil.rmtree(out, ignore_errors=True)
            flags = [
                "--lines",
                "--output",
                str(out),
                "--model",
                args.model,
                "--workers",
                str(workers),
            ]
            usage = measure([COMMAND, "run", str(path), *flags])
            print(f"{path.stem} sentences, {workers} workers: {usage}", flush=True)
            return usage

        def library(*paths: Path) -> Usage:
            usage = measure(
                *([sys.executable, "-c", _LIBRARY_ALONE, str(p), args.model] for p in paths)
            )
            print(f"library alone, {len(paths)} processes: {usage}", flush=True)
            return usage

        alone, one = library(small), run(small, 1)
        pair, two = library(half, half), run(small, 2)
        many = run(large, 2)
        sizes = {t.name: sum(f.stat().st_size for f in t.iterdir()) for t in out.glob("[a-z]*/")}
        print(f"{len(sentences)} distinct; bytes in: {large.stat().st_size}, out: {sizes}")
    ratios = {
        "time of the large run over the small": many.wall / two.wall,
        "memory of the large run over the small": many.peak_mb / two.peak_mb,
        "CPU time of the small run over the library's": one.cpu / alone.cpu,
        "CPU time a sentence of the large run over the library's": many.cpu / 10 / pair.cpu,
        "gain from two workers": one.wall / two.wall,
        "gain from two independent processes": alone.wall / pair.wall,
    }
    print("\n".join(f"{name}: {ratio:.2f}" for name, ratio in ratios.items()))


if __name__ == "__main__":
    main()
