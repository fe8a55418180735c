"""JSON Lines: an object on each line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from conjsplit.errors import ConjsplitError
from pipelines.sources.lines import LineFile, convert_each
from pipelines.sources.records import Document, Fields, Part, ReadSettings, Record, Unreadable

FIELD_SAMPLE = 1000  # records in which a field must turn up


def read_jsonl(part: Part, settings: ReadSettings) -> Iterator[Record]:
    file = LineFile(part, settings.encoding)
    found: dict[str, None] = {}
    with suppress(Unreadable):
        for line in islice(file.lines_from(0), FIELD_SAMPLE):
            with suppress(Unreadable):
                found |= dict.fromkeys(_parse(file.encoding.decode(line.raw)))
            with suppress(ConjsplitError):
                Fields(part.path, list(found), settings)
                break
    start = "".join(file.head[:200].split())
    if start.startswith("[{") or (not found and file.head.split()[:1] == ["{"]):
        raise ConjsplitError(
            f"{part.path} is one JSON value, not JSON Lines. Write one object on each line, "
            "for example with `jq -c '.[]'`."
        )
    named = [*(settings.text_fields or ["text"]), *settings.keep, settings.id_field or ""]
    fields = Fields(part.path, list(found) or named, settings)

    def document(text: str, offset: int) -> Document:
        return fields.document(_parse(text), offset)

    return convert_each(file, file.lines(), document)


def _parse(line: str) -> dict[str, Any]:
    """Fields of an object inside the record are offered too, as `outer.inner`."""
    try:
        row = json.loads(line.lstrip("\ufeff"), strict=False)
    except RecursionError:
        raise Unreadable("malformed", "The JSON is nested too deeply.") from None
    except ValueError as error:
        raise Unreadable("malformed", f"The line is not JSON ({error}).") from None
    if not isinstance(row, dict):
        raise Unreadable("malformed", "The line is not a JSON object.")
    nested = {
        f"{outer}.{inner}": value
        for outer, item in row.items()
        if isinstance(item, dict)
        for inner, value in item.items()
    }
    return nested | row
