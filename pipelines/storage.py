"""Files on this machine, or at any URL that Beam's file systems reach.

Local paths go straight to the operating system, which spares a local driver from importing Beam.
"""

import glob
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import IO, Any, NamedTuple

from conjsplit.errors import ConjsplitError

_URL = re.compile(r"[a-zA-Z][-a-zA-Z0-9+.]+://")
_beam_arguments: tuple[str, ...] = ()


class FileInfo(NamedTuple):
    path: str
    size: int
    modified: float


def is_remote(path: str) -> bool:
    return bool(_URL.match(path))


def absolute(path: str) -> str:
    path = path.removeprefix("file://")
    return path.rstrip("/") if is_remote(path) else os.path.abspath(path)


def canonical(path: str) -> str:
    """One name for a file that links give several."""
    return path if is_remote(path) else os.path.realpath(path)


def configure(beam_arguments: Sequence[str]) -> None:
    """Give Beam's file systems their endpoints and credentials."""
    global _beam_arguments
    _beam_arguments = tuple(beam_arguments)


@cache
def _file_systems(beam_arguments: tuple[str, ...]) -> Any:
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions

    # Without some options S3 refuses to start. Those of a user's own pipeline stay.
    if beam_arguments or FileSystems._pipeline_options is None:
        FileSystems.set_options(PipelineOptions(list(beam_arguments)))
    return FileSystems


@contextmanager
def _beam(path: str) -> Iterator[Any]:
    files = _file_systems(_beam_arguments)
    try:
        files.get_filesystem(path)
    except ValueError as error:
        raise ConjsplitError(
            f"Beam has no file system for {path}. For S3, install conjsplit's extra `s3`; "
            "for others, Beam's own, such as apache-beam[gcp]."
        ) from error
    try:
        yield files
    except Exception as error:  # each file system has error classes of its own
        raise ConjsplitError(
            f"Cannot reach {path}: {' '.join(str(error).split())}. Check the URL and credentials."
        ) from error


def stat(path: str) -> FileInfo | None:
    """None unless it is a file."""
    if is_remote(path):
        with _beam(path) as files:
            if not files.exists(path):
                return None
            found = files.get_filesystem(path).metadata(path)
            return FileInfo(path, found.size_in_bytes, float(int(found.last_updated_in_seconds)))
    if not os.path.isfile(path):
        return None
    found = os.stat(path)
    return FileInfo(path, found.st_size, found.st_mtime)


def match(pattern: str) -> list[FileInfo]:
    """The files that a glob names. `**` crosses folders."""
    if is_remote(pattern):
        with _beam(pattern) as files:
            return sorted(
                FileInfo(m.path, m.size_in_bytes, float(int(m.last_updated_in_seconds)))
                for m in files.match([pattern])[0].metadata_list
                if not m.path.endswith("/")
            )
    return sorted(filter(None, map(stat, glob.iglob(pattern, recursive=True))))


def files_under(folder: str) -> list[FileInfo]:
    return match(f"{folder if is_remote(folder) else glob.escape(folder)}/**")


def names_in(folder: str) -> list[str]:
    if is_remote(folder):
        return [info.path.rpartition("/")[2] for info in match(f"{folder}/*")]
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def open_file(path: str) -> IO[bytes]:
    if not is_remote(path):
        return open(path, "rb")
    with _beam(path) as files:
        return files.open(path, compression_type="uncompressed")


def read(path: str) -> bytes:
    with open_file(path) as file:
        return file.read()


@contextmanager
def create(path: str) -> Iterator[IO[bytes]]:
    """A new file that is on the disk for good once the block ends."""
    if is_remote(path):
        with _beam(path) as files:
            remote = files.create(path, compression_type="uncompressed")
        yield remote
        with _beam(path):
            remote.close()
        return
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write(path: str, data: bytes, staging: str) -> None:
    """Write elsewhere and rename, so that no reader sees half of it."""
    staged = f"{staging}/{uuid.uuid4().hex}"
    with create(staged) as file:
        file.write(data)
    rename(staged, path)


def rename(source: str, target: str) -> None:
    if is_remote(source):
        with _beam(source) as files:
            files.rename([source], [target])
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.replace(source, target)


def delete(path: str) -> None:
    if is_remote(path) and stat(path):
        with _beam(path) as files:
            files.delete([path])
    elif os.path.isfile(path):
        os.remove(path)


def copy(source: str, target: str) -> None:
    with open_file(source) as reader, create(target) as writer:
        shutil.copyfileobj(reader, writer, 1 << 20)
