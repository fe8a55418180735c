"""PubMed's baseline and update files. No DTD is fetched, and no entity may be declared."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from conjsplit.errors import ConjsplitError
from pipelines.sources.records import (
    FIELD_SEPARATOR,
    Fields,
    Part,
    ReadSettings,
    Record,
    Rejected,
    Unreadable,
)
from pipelines.sources.streams import damage, open_stream

_RECORDS = ("PubmedArticle", "PubmedBookArticle")
_PATHS = {
    "pmid": ["*/PMID"],
    "title": ["*/Article/ArticleTitle", "*/ArticleTitle", "*/Book/BookTitle"],
    "abstract": ["*/Article/Abstract/AbstractText", "*/Abstract/AbstractText"],
    "journal": ["*/Article/Journal/Title"],
    "year": ["*/Article/Journal/JournalIssue/PubDate/Year"],
}


def read_pubmed(part: Part, settings: ReadSettings) -> Iterator[Record]:
    settings = replace(
        settings,
        text_fields=settings.text_fields or ("title", "abstract"),
        id_field=settings.id_field or "pmid",
    )
    fields = Fields(part.path, list(_PATHS), settings)
    for row, article in enumerate(_articles(part.path)):
        try:
            yield fields.document({name: _text(article, name) for name in fields.names}, row)
        except Unreadable as fault:
            yield Rejected(part.path, row, fault.reason, fault.detail)


def _articles(path: str) -> Iterator[Element]:
    count = 0
    with open_stream(path) as (stream, _):
        try:
            events = iterparse(stream, ("start", "end"))
            _, root = next(events)
            for event, element in events:
                if event == "end" and element.tag in _RECORDS:
                    yield element
                    count += 1
                    root.clear()
        except DefusedXmlException as error:
            detail = "The XML declares an entity, which PubMed's files never do. Remove it."
            raise Unreadable("malformed", detail, count) from error
        except (ParseError, LookupError, ValueError) as error:
            detail = f"The XML is malformed ({error}); nothing after that was read."
            raise Unreadable("malformed", detail, count) from error
        except Exception as error:
            raise damage(error, count) from error
    if not count and root.tag != "PubmedArticleSet":
        raise ConjsplitError(
            f"{path} is XML, but not PubMed's: its root is <{root.tag}>. "
            "Convert it to JSON Lines, or leave it out."
        )


def _text(article: Element, name: str) -> str | None:
    for path in _PATHS[name]:
        if elements := article.findall(path):
            return FIELD_SEPARATOR.join("".join(element.itertext()) for element in elements)
    return None
