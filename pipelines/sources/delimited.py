"""CSV and TSV, with a header row. A quoted field may hold line breaks."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from pipelines.sources.lines import Block, Line, LineFile, convert_each
from pipelines.sources.records import (
    DEFAULT_TEXT_FIELD,
    MAX_RECORD_BYTES,
    Document,
    Fields,
    Part,
    ReadSettings,
    Record,
    Unreadable,
    find_field,
)

HEADER_LINES = 20  # a title and notes may stand above the header
_FIRST_LOOK_BACK = 1 << 16


class _Dialect:
    def __init__(self, separator: str, has_quotes: bool) -> None:
        self.separator, self.has_quotes = separator, has_quotes
        mark = re.escape(separator)
        field = rf'(?>"(?:[^"]++|"")*+"[^{mark}]*+|(?!")[^{mark}]*+)'
        self._complete = re.compile(rf"{field}(?:{mark}{field})*+")

    def ends_in_quotes(self, raw: str | None, starts_in_quotes: bool) -> bool:
        if raw is None or not self.has_quotes or '"' not in raw:
            return starts_in_quotes and raw is not None
        return not self._complete.fullmatch('"' * starts_in_quotes + raw)

    def split(self, text: str) -> list[str]:
        if not self.has_quotes:
            return text.rstrip("\r\n").split(self.separator)
        try:
            return next(csv.reader([text], delimiter=self.separator, strict=True), [])
        except csv.Error as error:
            detail = f"The row's quotes do not match ({error}). Double each quote inside a field."
            raise Unreadable("malformed", detail) from None


def read_delimited(part: Part, settings: ReadSettings) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    file = LineFile(part, settings.encoding)
    if not (file.end and file.head.strip()) and (file.is_all_head or not file.end):
        return iter(())
    header_offset, separator, names = _header(file, part.format, settings)
    fields = Fields(part.path, names, settings)
    dialect = _Dialect(separator, separator != "\t" or _uses_quotes(file.head))
    if len(names) == 1:  # a lone column is often typed with bare commas
        dialect = _Dialect("\0", _uses_quotes(file.head, "\0"))

    def document(text: str, offset: int) -> Document | None:
        values = dialect.split(text)
        if values == names or not "".join(values).strip():
            return None
        if "".join(values[len(names) :]).strip():
            raise Unreadable(
                "malformed",
                f"The row has {len(values)} fields and the header {len(names)}. "
                f"Quote any field that holds {separator!r}.",
            )
        return fields.document(dict(reversed([*zip(names, values, strict=False)])), offset)

    rows = (row for row in _rows(file, dialect, header_offset) if row.offset > header_offset)
    return convert_each(file, rows, document)


def _header(file: LineFile, kind: str, settings: ReadSettings) -> tuple[int, str, list[str]]:
    """The first line that names the text field; failing that, the line most like a header."""
    wanted = (settings.text_fields or (DEFAULT_TEXT_FIELD,))[0]
    separators = "\t,;|" if kind == "tsv" else ",;\t|"
    fallback: tuple[int, str, list[str]] = (0, separators[0], [])
    for offset, raw in islice(file.lines_from(0), HEADER_LINES):
        text = file.encoding.decode(raw).strip("\r\n")
        candidates = [(offset, s, next(csv.reader([text], delimiter=s), [])) for s in separators]
        for candidate in candidates:
            if find_field(wanted, candidate[2]) is not None:
                return candidate
        widest = max(candidates, key=lambda candidate: sum(map(bool, candidate[2])))
        if sum(map(bool, fallback[2])) < min(2, sum(map(bool, widest[2]))):
            fallback = widest
    return fallback


def _uses_quotes(head: str, separator: str = "\t") -> bool:
    """Spreadsheets quote fields of a TSV; most programs leave quotation marks as plain text."""
    if not re.search(rf'(?:^|[{separator}\r\n])"', head):
        return False
    try:
        for _ in csv.reader(io.StringIO(head, newline=""), delimiter=separator, strict=True):
            pass
    except csv.Error as error:  # the head may just end inside a field
        return "end of data" in str(error) and len(head) > 10_000
    return True


def _rows(file: LineFile, dialect: _Dialect, header_offset: int) -> Iterator[Line]:
    block = Block()
    in_quotes = False
    for line in file.lines_from(_row_start_before(file, dialect, header_offset)):
        if not in_quotes and line.offset >= file.end:
            return
        block.add(line)
        in_quotes = dialect.ends_in_quotes(line.raw, in_quotes)
        if not in_quotes:
            yield from (row for row in block.take() if row.offset >= file.start)
    yield from (row for row in block.take() if row.offset >= file.start)


def _row_start_before(file: LineFile, dialect: _Dialect, header_offset: int) -> int:
    """An offset at or before the part's start where a row surely begins.

    A line may begin inside a quoted field. So read on under both assumptions: once they agree
    that a row has ended, it has. A stretch longer than any field, without a quote, settles it too.
    """
    look_back = _FIRST_LOOK_BACK
    while dialect.has_quotes and (start := file.start - look_back) > header_offset:
        states = {False, True}
        for line in file.lines_from(start):
            if line.offset > file.start:
                break
            if states == {False} or (False in states and line.offset - start > MAX_RECORD_BYTES):
                return line.offset
            states = {dialect.ends_in_quotes(line.raw, state) for state in states}
        look_back *= 8
    return header_offset if dialect.has_quotes else max(file.start, header_offset)
