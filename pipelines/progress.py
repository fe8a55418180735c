"""A progress bar that watches the output folder, so it works under every runner."""

import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from tqdm import tqdm

from conjsplit.errors import ConjsplitError
from pipelines import storage
from pipelines.layout import Layout
from pipelines.shards import Shard


@contextmanager
def show_progress(layout: Layout, shards: Sequence[Shard]) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    stop = threading.Event()
    watcher = threading.Thread(target=_watch, args=(layout, shards, stop), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()


def _watch(layout: Layout, shards: Sequence[Shard], stop: threading.Event) -> None:
    sizes = {shard.number: shard.size for shard in shards}
    began, sentences, is_last = time.monotonic(), 0, False
    with tqdm(total=sum(sizes.values()), unit="B", unit_scale=True, smoothing=0) as bar:
        while not is_last:
            is_last = stop.wait(5 if storage.is_remote(layout.root) else 0.5)
            with suppress(ConjsplitError, OSError):  # the run itself will say what is wrong
                for number in layout.marked_shards() & sizes.keys():
                    counts = layout.read_json(layout.marker(number))["counts"]
                    sentences += counts["rows"]["sentences"]
                    bar.update(sizes.pop(number))
            bar.set_postfix_str(f"{sentences / (time.monotonic() - began):,.0f} sentences/s")
