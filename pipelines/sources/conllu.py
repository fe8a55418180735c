"""CoNLL-U. Each sentence is a document, with its own tokens and tags."""

import re
from collections.abc import Iterator

from conjsplit.tokens import Span
from pipelines.sources.lines import LineFile, convert_each
from pipelines.sources.records import Document, Part, ReadSettings, Record, Unreadable, find_field


def read_conllu(part: Part, settings: ReadSettings) -> Iterator[Record]:
    file = LineFile(part, settings.encoding)

    def document(block: str, offset: int) -> Document | None:
        comments, rows = _parse(block)
        words = [row for row in rows if row[0].isdigit()]
        if not words:
            return None

        def comment(name: str) -> str | None:
            return comments.get(find_field(name, list(comments)) or "")

        text = comments.get("text", "")
        if not (spans := _align(text, [row[1] for row in words])):
            text, spans = _spell_out(rows)
        doc_id = comment(settings.id_field) if settings.id_field else f"{part.path}:{offset}"
        if not doc_id:
            raise Unreadable(
                "missing_field",
                f"The sentence has no comment {settings.id_field!r}. "
                f"Its comments are: {', '.join(comments) or 'none'}.",
            )
        kept = tuple(map(comment, settings.keep))
        tags = [row[4] for row in words]
        return Document(doc_id, part.path, offset, text, kept, "nowhere", spans, tags)

    return convert_each(file, file.paragraphs(), document)


def _parse(block: str) -> tuple[dict[str, str], list[list[str]]]:
    comments, rows = {}, []
    for line in re.split(r"[\r\n]+", block.strip("\r\n")):
        if line.startswith("#"):
            name, _, value = line[1:].partition("=")
            comments[name.strip()] = value.strip()
        elif len(row := line.split("\t")) == 10 and re.fullmatch(r"\d+([-.]\d+)?", row[0]):
            rows.append(row)
        else:
            raise Unreadable("malformed", f"This is not an id and nine more columns: {line[:80]!r}")
    return comments, rows


def _align(text: str, forms: list[str]) -> list[Span] | None:
    """Where the words lie in the text, if they spell it."""
    spans, end = [], 0
    for form in forms:
        start = text.find(form, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(form)
        spans.append((start, end))
    return None if text[end:].strip() else spans


def _spell_out(rows: list[list[str]]) -> tuple[str, list[Span]]:
    text, spans = "", []
    glued_until, is_last_glued = 0, False  # for a contraction, whose row spans several words
    for row in rows:
        is_glued = "SpaceAfter=No" in row[9]
        if "-" in row[0]:
            glued_until, is_last_glued = int(row[0].partition("-")[2]), is_glued
        elif row[0].isdigit():
            spans.append((len(text), len(text) + len(row[1])))
            is_glued |= int(row[0]) < glued_until or (int(row[0]) == glued_until and is_last_glued)
            text += row[1] + " " * (not is_glued)
    return text.rstrip(), spans
