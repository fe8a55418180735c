import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from conjsplit.errors import ConjsplitError
from pipelines import exports, storage
from pipelines.finished_run import FinishedRun


def main(args: Namespace) -> None:
    if (args.map and args.to != "lines") or (args.index and args.to != "bulk"):
        raise ConjsplitError(
            "--map goes with --to lines, and --index with --to bulk. Leave it out."
        )
    run = FinishedRun(args.folder)
    with ExitStack() as stack:
        output = stack.enter_context(_writing(args.output)) if args.output else sys.stdout.buffer
        if args.to == "lines":
            to_file = args.output and not _is_device(args.output)
            map_path = args.map or (f"{args.output}.map.jsonl" if to_file else os.devnull)
            table = stack.enter_context(_writing(map_path))
            for line, place in exports.lines(run.rows(), args.unasserted):
                output.write(line.encode())
                table.write(place.encode())
        elif args.to == "conj":
            sentences = (row.sentence for row in run.rows())
            output.writelines(map(str.encode, exports.conj(sentences, args.unasserted)))
        else:
            output.writelines(map(str.encode, exports.bulk(run.rows(), run.keep, args.index)))


def _is_device(path: str) -> bool:
    return path.startswith("/dev/std") or (os.path.exists(path) and not os.path.isfile(path))


@contextmanager
def _writing(path: str) -> Iterator[IO[bytes]]:
    """A file appears whole or not at all. A pipe or device is written as it is."""
    if _is_device(path):
        with open(path, "wb") as device:
            yield device
        return
    target = storage.canonical(storage.absolute(path))
    staged = f"{target}.{os.getpid()}.tmp"
    try:
        with storage.create(staged) as file:
            yield file
        storage.rename(staged, target)
    finally:
        storage.delete(staged)
