"""A file as bytes, whatever its compression."""

import bz2
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from pipelines import storage
from pipelines.sources.records import Unreadable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSED_SUFFIXES = (".gz", ".gzip", ".bz2", ".zst", ".zstd")
_OPENERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}


@contextmanager
def open_stream(path: str) -> Iterator[tuple[io.BufferedIOBase, bool]]:
    """The decompressed bytes, and whether they were compressed. Names may lie; content decides."""
    with ExitStack() as stack:
        stream: Any = stack.enter_context(storage.open_file(path))
        magic = stream.peek(10)
        opener = next((o for pattern, o in _OPENERS.items() if re.match(pattern, magic)), None)
        yield (stack.enter_context(opener(stream)) if opener else stream), bool(opener)


def damage(error: Exception, position: int) -> Unreadable:
    """A decompressor's complaint as a rejected record. A fault of the disk or network is raised."""
    is_bad_data = type(error) is OSError and str(error) == "Invalid data stream"  # bzip2's way
    if is_bad_data or isinstance(error, EOFError | zlib.error | gzip.BadGzipFile | zstd.ZstdError):
        detail = f"The compressed data is cut off or damaged ({error}). Fetch the file again."
        return Unreadable("damaged_file", detail, position)
    raise error


def read_head(stream: io.BufferedIOBase, size: int) -> tuple[bytes, bool]:
    """Up to `size` bytes, and whether that was all of an undamaged file."""
    head = bytearray()
    try:
        while len(head) <= size and (chunk := stream.read1(min(size + 1 - len(head), 1 << 16))):
            head += chunk
    except Exception as error:
        damage(error, 0)
        return bytes(head), False
    return bytes(head[:size]), len(head) <= size


def peek(stream: Any) -> bytes:
    """The first bytes of a stream that may not be able to go back."""
    try:
        return stream.peek(8192)
    except Exception as error:
        raise damage(error, 0) from error
