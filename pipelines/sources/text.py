"""Plain text: a document for each file, paragraph or line."""

import re
from collections.abc import Iterable, Iterator

from pipelines.sources.lines import Line, LineFile, convert_each
from pipelines.sources.records import Document, Part, ReadSettings, Record

WHOLE_FILE_BYTES = 1_000_000  # in a larger file, each paragraph is a document
_BLANK_LINE = re.compile(r"\S[ \t]*(?>\r\n|\r|\n)[ \t]*[\r\n]+[ \t]*\S")


def read_text(part: Part, settings: ReadSettings) -> Iterator[Record]:
    file = LineFile(part, settings.encoding, 8192 if settings.lines else WHOLE_FILE_BYTES)
    is_one_document = file.is_all_head and not settings.lines
    records: Iterable[Line]
    if is_one_document:
        records = [Line(0, file.head)] if part.start == 0 else []
    elif settings.lines or not _BLANK_LINE.search(file.head):
        records = file.lines()
    else:
        records = file.paragraphs()

    def document(text: str, offset: int) -> Document:
        doc_id = part.path if is_one_document else f"{part.path}:{offset}"
        kept = (None,) * len(settings.keep)
        cut = "lines" if settings.lines else "sentences"
        return Document(doc_id, part.path, offset, text, kept, cut)  # type: ignore[arg-type]

    return convert_each(file, records, document)
