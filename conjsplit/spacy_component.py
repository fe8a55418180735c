"""`nlp.add_pipe("conjsplit")`. spaCy finds this module through the package's entry point.

`doc._.coordinations` and `doc._.splits` give the results; on a sentence, they give its own.
"""

from dataclasses import asdict
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from conjsplit.errors import ConjsplitError
from conjsplit.hosts import HostCoordination, in_host_terms, source_for
from conjsplit.model_folder import DEFAULT_MODEL
from conjsplit.results import Choice, Coordination, Piece, Sentence, Split, TextSpan
from conjsplit.settings import SplitSettings
from conjsplit.splitter import Splitter

_STORED = "conjsplit"  # plain values in `user_data`, so that a Doc still serialises


class _Component:
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._splitter = Splitter(**options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Component, (self._options,)  # for `nlp.pipe(n_process=...)`

    def __call__(self, doc: Doc) -> Doc:
        if len(doc) > 1 and not doc.has_annotation("SENT_START"):
            raise ConjsplitError(
                "The conjsplit component needs sentences. "
                'Add a parser, or nlp.add_pipe("sentencizer"), before it.'
            )
        text = doc.text
        sources = [source_for(text, s.start_char, s.end_char) for s in doc.sents] if text else []
        doc.user_data[_STORED] = [s.to_dict() for s in self._splitter._split_sources(sources)]
        return doc


@Language.factory(
    "conjsplit",
    default_config={"model": DEFAULT_MODEL, "device": "auto", **asdict(SplitSettings())},
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    device: str,
    min_confidence: float,
    max_splits: int,
    verbatim: bool,
) -> _Component:
    settings = SplitSettings(min_confidence, max_splits, verbatim)
    return _Component({"model": model, "device": device, **asdict(settings)})


def _sentences(part: Doc | Span) -> list[Sentence]:
    """Those that begin in the part."""
    whole = part[:]
    return [
        _sentence(stored)
        for stored in whole.doc.user_data.get(_STORED, [])
        if whole.start_char <= stored["start"] < whole.end_char
    ]


def _sentence(stored: dict[str, Any]) -> Sentence:
    coordinations = [
        Coordination(
            TextSpan(**c["coordinator"]),
            [TextSpan(**span) for span in c["separators"]],
            [TextSpan(**span) for span in c["conjuncts"]],
            c["confidence"],
            c["decision"],
            c["reason"],
            c["parent"],
        )
        for c in stored["coordinations"]
    ]
    splits = [
        Split(
            s["text"],
            s["asserted"],
            s["confidence"],
            [Choice(**choice) for choice in s["choices"]],
            [Piece(**piece) for piece in s["pieces"]],
        )
        for s in stored["splits"]
    ]
    return Sentence(stored["text"], stored["status"], coordinations, splits, start=stored["start"])


def _coordinations(part: Doc | Span) -> list[HostCoordination]:
    def span(start: int, end: int) -> Span | None:
        return part.doc.char_span(start, end, alignment_mode="expand")

    return [c for sentence in _sentences(part) for c in in_host_terms(sentence, span)]


def _splits(part: Doc | Span) -> list[Split]:
    return [split for sentence in _sentences(part) for split in sentence.splits]


for _kind in (Doc, Span):
    _kind.set_extension("coordinations", getter=_coordinations, force=True)
    _kind.set_extension("splits", getter=_splits, force=True)
