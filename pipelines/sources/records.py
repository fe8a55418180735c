"""What readers take and give."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from conjsplit.errors import ConjsplitError
from conjsplit.tokens import Span

MAX_RECORD_BYTES = 16_000_000
FIELD_SEPARATOR = "\n\n"
DEFAULT_TEXT_FIELD = "text"


class Part(NamedTuple):
    """A byte range of a file. It owns the records that begin in it."""

    path: str
    size: int
    modified: float
    format: str
    start: int
    end: int


@dataclass(frozen=True)
class ReadSettings:
    lines: bool = False
    encoding: str | None = None
    input_format: str | None = None
    text_fields: tuple[str, ...] = ()
    id_field: str | None = None
    keep: tuple[str, ...] = ()


class Document(NamedTuple):
    doc_id: str
    source: str
    position: int  # byte offset, or row number
    text: str
    kept: tuple[str | None, ...] = ()
    cut: Literal["sentences", "lines", "nowhere"] = "sentences"
    spans: list[Span] | None = None  # its own tokens
    tags: list[str] | None = None
    is_windows_1252: bool = False  # by our guess


class Rejected(NamedTuple):
    source: str
    position: int
    reason: str
    detail: str


Record = Document | Rejected


class Unreadable(Exception):
    """A record, or a file from this position on, cannot be read."""

    def __init__(self, reason: str, detail: str, position: int = 0) -> None:
        super().__init__(detail)
        self.reason, self.detail, self.position = reason, detail, position


def too_large() -> Unreadable:
    return Unreadable(
        "too_large", f"The record is over {MAX_RECORD_BYTES:,} bytes. Cut it into smaller ones."
    )


def find_field(wanted: str, found: Sequence[str]) -> str | None:
    """The field of that name, if need be in another letter case."""
    if wanted in found:
        return wanted
    return next((name for name in found if name.strip().casefold() == wanted.casefold()), None)


class Fields:
    """The user's field names, matched to those of one file."""

    def __init__(self, path: str, found: Sequence[str], settings: ReadSettings) -> None:
        def require(wanted: str, flag: str) -> str:
            if (name := find_field(wanted, found)) is None:
                names = ", ".join(repr(name[:40]) for name in found[:30]) or "none"
                raise ConjsplitError(
                    f"{path} has no field {wanted!r}. It has: {names}. Name one with {flag}."
                )
            return name

        self.path, self.cut = path, ("lines" if settings.lines else "sentences")
        self.text = [
            require(f, "--text-field") for f in settings.text_fields or [DEFAULT_TEXT_FIELD]
        ]
        self.id = require(settings.id_field, "--id-field") if settings.id_field else None
        self.keep = [require(field, "--keep") for field in settings.keep]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.text, *self.keep, *filter(None, [self.id])]))

    def document(self, row: Mapping[str, Any], position: int) -> Document:
        if not any(name in row for name in self.text):
            raise Unreadable("missing_field", f"The record has no field {self.text[0]!r}.")
        doc_id = _as_string(row.get(self.id)) if self.id else f"{self.path}:{position}"
        if not doc_id:
            raise Unreadable("missing_field", f"The record has no value for {self.id!r}.")
        text = FIELD_SEPARATOR.join(filter(None, (_as_text(row, name) for name in self.text)))
        if len(text) > MAX_RECORD_BYTES:
            raise too_large()
        kept = tuple(_as_string(row.get(name)) for name in self.keep)
        return Document(doc_id, self.path, position, text, kept, self.cut)  # type: ignore[arg-type]


def _as_text(row: Mapping[str, Any], name: str) -> str:
    value = row.get(name)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = FIELD_SEPARATOR.join(value)
    if value is not None and not isinstance(value, str):
        raise Unreadable("not_text", f"The field {name!r} holds {type(value).__name__}, not text.")
    return storable(value or "")


def _as_string(value: Any) -> str | None:
    if value is None:
        return None
    is_json = isinstance(value, list | dict | bool)
    return storable(json.dumps(value, ensure_ascii=False, default=str) if is_json else str(value))


def storable(text: str) -> str:
    """Parquet holds UTF-8, which has no lone surrogates. Each becomes U+FFFD, so offsets hold."""
    return (
        text
        if text.isascii()
        else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )
