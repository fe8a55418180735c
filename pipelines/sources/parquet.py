"""Parquet. A part that covers a share of the bytes reads that share of the rows."""

from collections.abc import Iterator
from typing import Any

from pipelines import storage
from pipelines.sources.records import Fields, Part, ReadSettings, Record, Rejected, Unreadable

_ROWS_AT_ONCE = 64


def read_parquet(part: Part, settings: ReadSettings) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with storage.open_file(part.path) as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        except (pa.ArrowInvalid, OSError) as error:
            raise _damaged(error, 0) from error
        fields = Fields(part.path, file.schema_arrow.names, settings)
        first, stop = (file.metadata.num_rows * at // part.size for at in (part.start, part.end))
        group_end = 0
        for group in range(file.num_row_groups):
            row, group_end = group_end, group_end + file.metadata.row_group(group).num_rows
            if max(row, first) >= min(group_end, stop):
                continue
            try:
                for batch in file.iter_batches(_ROWS_AT_ONCE, [group], fields.names, False):
                    for at in range(max(first - row, 0), min(stop - row, len(batch))):
                        yield _record(fields, batch, at, row + at)
                    if (row := row + len(batch)) >= stop:
                        return
            except (pa.ArrowInvalid, OSError) as error:
                fault = _damaged(error, row)
                for lost in range(max(row, first), min(group_end, stop)):
                    yield Rejected(part.path, lost, fault.reason, fault.detail)


def _record(fields: Fields, batch: Any, at: int, row: int) -> Record:
    try:
        values = {name: batch[name][at].as_py() for name in fields.names}
        decoded = {k: v.decode() if isinstance(v, bytes) else v for k, v in values.items()}
        return fields.document(decoded, row)
    except UnicodeDecodeError:
        return Rejected(fields.path, row, "encoding", "A field is not UTF-8.")
    except Unreadable as fault:
        return Rejected(fields.path, row, fault.reason, fault.detail)


def _damaged(error: Exception, position: int) -> Unreadable:
    if getattr(error, "errno", None):  # the disk's fault, not the file's
        raise error
    detail = f"The Parquet data is damaged ({' '.join(str(error).split())}). Fetch the file again."
    return Unreadable("damaged_file", detail, position)
