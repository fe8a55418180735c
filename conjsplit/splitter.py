"""Text in, simple sentences out. The command line and the pipeline both call this."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from conjsplit.boundaries import sentence_spans
from conjsplit.model_folder import DEFAULT_MODEL
from conjsplit.results import Sentence, Status
from conjsplit.settings import (
    DEVICES,
    MAX_SENTENCE_CHARACTERS,
    MAX_SENTENCE_KEYS,
    MAX_SENTENCE_TOKENS,
    TAG_MODES,
    SplitSettings,
    require_choice,
)
from conjsplit.splitting.rewrite import rewrite, unsplit
from conjsplit.splitting.words import Words
from conjsplit.tags import PENN_TAGS
from conjsplit.tokens import Span, fold, join_tokens, tokenize

Item = TypeVar("Item")

# Many sentences at once make full batches. The first chunks are small, so that results start soon.
FIRST_CHUNK = 32
LARGEST_CHUNK = {"cpu": 2048, "cuda": 4096}
CHUNK_CHARACTERS = 1_000_000
_PENN_TAGS = frozenset(PENN_TAGS)


class Source(NamedTuple):
    """A sentence to split, with its place, and its own tokens and tags if it has any."""

    text: str
    document: int = 0
    start: int = 0
    spans: list[Span] | None = None
    tags: list[str] | None = None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A chunk's many small objects would set off collections that find nothing: a tenth of time."""
    if was_running := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class Splitter:
    """Finds coordinations and rewrites sentences without them. Safe to share between threads.

    Args:
        model: The name of a bundled model, or a model folder.
        device: "auto", "cpu" or "cuda". The attribute `device` says which is in use.
        min_confidence: A coordination below this stays whole, as `uncertain`.
        max_splits: The most rows for one sentence.
        verbatim: Use source words only: no repair of agreement, articles or capitals.
        tags: "parsed" tags only the sentences that may hold a coordination; "all" tags every one.
        tagger: "model" for the model's own tags; "stanza" for the Stanza tagger that the model
            carries, or else Stanza's stock English one; or a folder with a Stanza tagger.
        threads: Threads for the network. More processes are quicker than more threads.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_MODEL,
        *,
        device: str = "auto",
        min_confidence: float = SplitSettings.min_confidence,
        max_splits: int = SplitSettings.max_splits,
        verbatim: bool = False,
        tags: str = "parsed",
        tagger: str | Path = "model",
        threads: int = 1,
    ) -> None:
        from conjsplit.parser import load_parser  # NumPy and ONNX Runtime are slow to import

        require_choice("The device", device, DEVICES)
        require_choice("The tag mode", tags, TAG_MODES)
        self._settings = SplitSettings(min_confidence, max_splits, verbatim)
        self._tag_all = tags == "all"
        self._parser, self.device = load_parser(model, device, threads, tagger)

    def split(self, texts: str | Iterable[str], *, lines: bool = False) -> Iterator[Sentence]:
        """The sentences of one text or of many, lazily and in order.

        With `lines`, each text is exactly one sentence, and gives exactly one result.
        """
        return self._split_sources(
            source
            for document, text in enumerate([texts] if isinstance(texts, str) else texts)
            for source in sources_of(text, document, lines)
        )

    def split_tokens(self, sentences: Iterable[Sequence[str]]) -> Iterator[Sentence]:
        """Sentences that are already lists of tokens. The text is the tokens joined by spaces."""
        return self._split_sources(
            _tokenized_source(tokens, document) for document, tokens in enumerate(sentences)
        )

    def _split_sources(self, sources: Iterable[Source]) -> Iterator[Sentence]:
        for chunk in chunks(sources, self.device, lambda source: len(source.text)):
            yield from self._split_chunk(chunk)

    @_collector_paused()
    def _split_chunk(self, sources: list[Source]) -> list[Sentence]:
        from conjsplit.parser import Unparsed

        grammar = self._parser.model.grammar
        sentences: dict[int, Sentence] = {}
        to_parse, spans_of = {}, {}
        for index, source in enumerate(sources):
            spans, tags = _tokens_of(source)
            text = source.text
            words = [text[start:end] for start, end in spans]
            keys = grammar.keys(list(map(fold, words)))
            too_long = (
                len(text) > MAX_SENTENCE_CHARACTERS
                or len(spans) > MAX_SENTENCE_TOKENS
                or len(keys) > MAX_SENTENCE_KEYS
            )
            if not too_long and (keys or (self._tag_all and words and not tags)):
                to_parse[index], spans_of[index] = Unparsed(words, keys, tags), spans
            else:
                status: Status = "too_long" if too_long else "no_coordination"
                sentences[index] = unsplit(text, status, spans, tags)

        for index, parse in zip(to_parse, self._parser.parse(list(to_parse.values())), strict=True):
            tagged = Words(sources[index].text, spans_of[index], parse.tags)
            sentences[index] = rewrite(tagged, parse.coordinations, self._settings)
        for index, source in enumerate(sources):
            sentences[index].document, sentences[index].start = source.document, source.start
        return [sentences[index] for index in range(len(sources))]


def chunks(
    items: Iterable[Item], device: str, characters: Callable[[Item], int]
) -> Iterator[list[Item]]:
    chunk: list[Item] = []
    size, room = FIRST_CHUNK, CHUNK_CHARACTERS
    for item in items:
        chunk.append(item)
        room -= characters(item)
        if len(chunk) == size or room <= 0:
            yield chunk
            chunk, size, room = [], min(8 * size, LARGEST_CHUNK[device]), CHUNK_CHARACTERS
    if chunk:
        yield chunk


def sources_of(text: str, document: int, is_one_sentence: bool) -> Iterator[Source]:
    if not isinstance(text, str):
        raise TypeError(
            f"Text {document} is of type {type(text).__name__}, not str. "
            "Decode bytes first, and give lists of tokens to split_tokens."
        )
    for start, end in [(0, len(text))] if is_one_sentence else sentence_spans(text):
        yield Source(text[start:end], document, start)


def _tokenized_source(tokens: Sequence[str], document: int) -> Source:
    if isinstance(tokens, str):
        raise TypeError(f"Sentence {document} is a str. Give a list of tokens for each sentence.")
    text, spans = join_tokens(tokens)
    return Source(text, document, spans=spans)


def _tokens_of(source: Source) -> tuple[list[Span], list[str] | None]:
    """Given tokens stand, but for blank ones and a cut "and/or". Given tags stand if Penn's."""
    text = source.text
    if source.spans is None:
        return (tokenize(text) if len(text) <= MAX_SENTENCE_CHARACTERS else []), None
    spans: list[Span] = []
    tags: list[str] = []
    for (start, end), tag in zip(
        source.spans, source.tags or [""] * len(source.spans), strict=True
    ):
        if len(spans) > 1 and text[spans[-2][0] : end].lower() == "and/or":
            spans[-2:], tags[-2:] = [(spans[-2][0], end)], ["CC"]
        elif text[start:end].strip():
            spans.append((start, end))
            tags.append(tag)
    is_penn = 2 * sum(tag in _PENN_TAGS for tag in tags) > len(tags)
    return spans, (tags if is_penn else None)
