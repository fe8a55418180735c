"""Importing this module registers the Stanza processor `conjsplit`.

Each sentence then has `coordinations` and `splits`.
"""

from functools import partial
from typing import Any, ClassVar

from conjsplit.errors import extra_needed
from conjsplit.hosts import in_host_terms, source_for
from conjsplit.splitter import Splitter
from conjsplit.tokens import Span

try:
    from stanza.models.common.doc import Document, Sentence
    from stanza.pipeline.processor import Processor, register_processor
except ImportError as error:
    raise extra_needed("stanza", error) from error

_OPTIONS = ("model", "min_confidence", "max_splits", "verbatim")

for _name in ("coordinations", "splits"):
    Sentence.add_property(
        _name, default=None, setter=lambda s, value, n=_name: setattr(s, f"_{n}", value)
    )


@register_processor("conjsplit")
class _ConjsplitProcessor(Processor):
    _requires: ClassVar[set[str]] = {"tokenize"}
    _provides: ClassVar[set[str]] = {"conjsplit"}

    def __init__(self, config: dict[str, Any], pipeline: Any, device: Any) -> None:
        self._splitter = Splitter(**{name: config[name] for name in _OPTIONS if name in config})

    def process(self, document: Document) -> Document:
        sources = [
            source_for(document.text, s.tokens[0].start_char, s.tokens[-1].end_char)
            for s in document.sentences
        ]
        results = self._splitter._split_sources(sources)
        for sentence, result in zip(document.sentences, results, strict=True):
            sentence.coordinations = in_host_terms(result, partial(_words_between, sentence))
            sentence.splits = result.splits
        return document


def _words_between(sentence: Sentence, start: int, end: int) -> list[Any]:
    def offsets(word: Any) -> Span:
        placed = word if word.start_char is not None else word.parent
        return placed.start_char, placed.end_char

    return [w for w in sentence.words if offsets(w)[0] < end and start < offsets(w)[1]]
