"""A file as lines of text: its encoding, any line ending, and lines of any length."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from conjsplit.errors import ConjsplitError
from pipelines.sources.records import (
    MAX_RECORD_BYTES,
    Document,
    Part,
    Record,
    Rejected,
    Unreadable,
    too_large,
)
from pipelines.sources.streams import damage, open_stream, read_head

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_BINARY_SIGNATURES = (b"%PDF-", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", b"\xfd7zXZ")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# Valid UTF-8 beside invalid, or a run of high bytes as in Cyrillic or Japanese encodings.
_NOT_WINDOWS_1252 = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\xbf]{2}|[\x80-\x9f\xa1-\xff]{4}")
_WHITESPACE = " \t\r\n\f\v"
_CHUNK = 1 << 20


class Line(NamedTuple):
    offset: int  # in bytes, after decompression
    raw: str | None  # with its line ending, for `Encoding.decode`; None if over the size limit

    @property
    def is_blank(self) -> bool:
        return self.raw is not None and not self.raw.strip(_WHITESPACE)


def check_encoding(name: str | None) -> None:
    try:
        "a".encode(name or "utf-8")
    except LookupError as error:
        raise ConjsplitError(
            f"There is no text encoding {name!r}. Give one such as utf-8, cp1252 or utf-16."
        ) from error


class Encoding:
    """Lines are cut before they are decoded, so that one bad byte costs one record.

    Encodings that extend ASCII are carried as Latin-1, a character for a byte, until then.
    """

    def __init__(self, head: bytes, requested: str | None) -> None:
        mark = next((mark for mark in _BYTE_ORDER_MARKS if head.startswith(mark)), b"")
        name = codecs.lookup(requested).name.removesuffix("-sig") if requested else None
        if name in (None, "utf-16", "utf-32") or mark == codecs.BOM_UTF8:
            name = _BYTE_ORDER_MARKS.get(mark) or _utf_16_by_zeros(head) or (name and f"{name}-le")
        self.name, self.skipped = name, len(mark)
        self.unit = 2 if "utf-16" in (name or "") else 4 if "utf-32" in (name or "") else 1
        self.carrier = name if name and self.unit > 1 else "latin-1"
        self.guessed = False  # whether the last record was taken for Windows-1252

    def carry(self, data: bytes) -> str:
        return data[self.skipped :].decode(self.carrier, "replace")

    def size(self, raw: str) -> int:
        return len(raw) if self.unit == 1 else len(raw.encode(self.carrier))

    def decode(self, raw: str | None) -> str:
        self.guessed = False
        if raw is None:
            raise too_large()
        if self.unit > 1 or raw.isascii():
            return raw
        data = raw.encode("latin-1")
        try:
            return data.decode(self.name or "utf-8")
        except UnicodeDecodeError as error:
            fault = Unreadable(
                "encoding",
                f"Byte {error.start} of the record, 0x{data[error.start]:02x}, is not "
                f"{self.name or 'UTF-8, and the record is not plainly Windows-1252'}. "
                "Name the file's encoding with --encoding.",
            )
        if self.name or _NOT_WINDOWS_1252.search(data):
            raise fault
        try:
            self.guessed = True
            return data.decode("cp1252")
        except UnicodeDecodeError:
            raise fault from None


def _utf_16_by_zeros(head: bytes) -> str | None:
    even, odd = (head[at:2000:2].count(0) / max(len(head[at:2000:2]), 1) for at in (0, 1))
    if max(even, odd) > 0.6 and min(even, odd) < 0.05:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def check_is_text(head: bytes, encoding: Encoding) -> None:
    sample = encoding.carry(head[:8192])
    if head.startswith(_BINARY_SIGNATURES) or len(_CONTROL.findall(sample)) > 2 + len(sample) / 20:
        raise Unreadable("binary", "The file is not text. Extract its text first.")


def stream_lines(
    stream: io.BufferedIOBase, encoding: Encoding, offset: int, skip_first_until: float = 0
) -> Iterator[Line]:
    """Lines from the stream's place, `offset`. With a limit, the first line is skipped."""
    text = io.TextIOWrapper(stream, encoding.carrier, "replace", newline="")  # type: ignore[type-var]
    try:
        while skip_first_until:
            chunk = text.readline(_CHUNK)
            offset += encoding.size(chunk)
            if not chunk or offset >= skip_first_until:
                return
            if chunk[-1] in "\r\n":
                break
        while raw := text.readline(MAX_RECORD_BYTES // encoding.unit):
            size, chunk = encoding.size(raw), raw
            is_too_long = size >= MAX_RECORD_BYTES
            while is_too_long and chunk and chunk[-1] not in "\r\n":
                chunk = text.readline(_CHUNK)
                size += encoding.size(chunk)
            yield Line(offset, None if is_too_long else raw)
            offset += size
    except Exception as error:
        raise damage(error, offset) from error
    finally:
        if not stream.closed:
            text.detach()


class LineFile:
    def __init__(self, part: Part, encoding: str | None, head_size: int = 1 << 16) -> None:
        with open_stream(part.path) as (stream, is_compressed):
            head, self.is_all_head = read_head(stream, head_size)
        self.path, self.encoding = part.path, Encoding(head, encoding)
        check_is_text(head, self.encoding)
        self.head = self.encoding.carry(head)
        self.start, self.end = part.start, part.end if part.end < part.size else float("inf")
        if is_compressed:  # it cannot be entered midway, so its first part reads it all
            self.start, self.end = 0, 0 if part.start else float("inf")

    def lines_from(self, start: int) -> Iterator[Line]:
        """The lines that begin at or after `start`, to the end of the file, if any is ours."""
        unit, skipped = self.encoding.unit, self.encoding.skipped
        if not self.end:
            return
        with open_stream(self.path) as (stream, _):
            if start <= skipped:
                if skipped:
                    stream.read(skipped)
                yield from stream_lines(stream, self.encoding, skipped)
            else:
                offset = (start - 1) // unit * unit
                stream.seek(offset)
                yield from stream_lines(stream, self.encoding, offset, skip_first_until=self.end)

    def lines(self) -> Iterator[Line]:
        """The lines that begin in this part, but for blank ones."""
        for line in self.lines_from(self.start):
            if line.offset >= self.end:
                return
            if not line.is_blank:
                yield line

    def paragraphs(self) -> Iterator[Line]:
        """Runs of lines between blank ones. Each belongs to the part with the blank before it."""
        block = Block()
        is_ours = self.start == 0
        for line in self.lines_from(self.start):
            if line.is_blank:
                yield from block.take()
                is_ours = True
            elif is_ours:
                block.add(line)
                continue
            if line.offset >= self.end:
                return
        yield from block.take()


class Block:
    """Lines gathered into one record, holding no more than the size limit."""

    def __init__(self) -> None:
        self.offset: int | None = None
        self.size = 0
        self._raws: list[str] = []

    def add(self, line: Line) -> None:
        self.offset = line.offset if self.offset is None else self.offset
        self.size += MAX_RECORD_BYTES if line.raw is None else len(line.raw)
        if line.raw is not None and self.size < MAX_RECORD_BYTES:
            self._raws.append(line.raw)

    def take(self) -> list[Line]:
        if self.offset is None:
            return []
        record = Line(self.offset, "".join(self._raws) if self.size < MAX_RECORD_BYTES else None)
        self.offset, self.size, self._raws = None, 0, []
        return [record]


def convert_each(
    file: LineFile, records: Iterable[Line], convert: Callable[[str, int], Document | None]
) -> Iterator[Record]:
    """Decode each record and make it a document, or reject it."""
    for offset, raw in records:
        try:
            if document := convert(file.encoding.decode(raw), offset):
                yield document._replace(is_windows_1252=True) if file.encoding.guessed else document
        except Unreadable as fault:
            yield Rejected(file.path, offset, fault.reason, fault.detail)
