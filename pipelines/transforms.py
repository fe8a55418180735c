"""The splitter as a step of any Beam pipeline. The names in `__all__` are public."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
from apache_beam.ml.inference.base import ModelHandler, PredictionResult

from conjsplit.model_folder import DEFAULT_MODEL
from conjsplit.results import Sentence
from conjsplit.splitter import Splitter
from pipelines.models import shared_splitter

__all__ = ["SplitSentences", "SplitterHandler"]


class SplitterHandler(ModelHandler[str, PredictionResult, Splitter]):
    """For `RunInference`: a text in, and its list of `Sentence` as the result's `inference`.

    `model` is a bundled name, or a folder that the workers can reach, at any URL that Beam reads.
    With `lines`, each text is one sentence. Other options are `Splitter`'s.
    """

    def __init__(
        self, model: str | Path = DEFAULT_MODEL, *, lines: bool = False, **options: Any
    ) -> None:
        super().__init__()
        self._model, self._lines, self._options = str(model), lines, options

    def load_model(self) -> Splitter:
        return shared_splitter(self._model, **self._options)

    def run_inference(
        self, batch: Sequence[str], model: Splitter, inference_args: dict[str, Any] | None = None
    ) -> Iterable[PredictionResult]:
        return [*map(PredictionResult, batch, self._split(batch, model))]

    def _split(self, texts: Sequence[str], model: Splitter) -> list[list[Sentence]]:
        results: list[list[Sentence]] = [[] for _ in texts]
        for sentence in model.split(texts, lines=self._lines):
            results[sentence.document].append(sentence)
            sentence.document = 0  # its place in a batch means nothing to the user
        return results

    def get_num_bytes(self, batch: Sequence[str]) -> int:
        return sum(map(len, batch))

    def get_metrics_namespace(self) -> str:
        return "conjsplit"


class SplitSentences(beam.PTransform):
    """Texts to `Sentence`s, or `(key, text)` pairs to `(key, Sentence)` pairs.

    Takes the arguments of `SplitterHandler`.
    """

    def __init__(
        self, model: str | Path = DEFAULT_MODEL, *, lines: bool = False, **options: Any
    ) -> None:
        super().__init__()
        self._handler = SplitterHandler(model, lines=lines, **options)

    def expand(self, texts: beam.PCollection) -> beam.PCollection:
        batches = texts | beam.BatchElements(max_batch_size=256)
        return batches | beam.FlatMap(_split_batch, self._handler)


def _split_batch(batch: list[Any], handler: SplitterHandler) -> Iterator[Any]:
    texts = [item if isinstance(item, str) else item[1] for item in batch]
    for item, sentences in zip(batch, handler._split(texts, handler.load_model()), strict=True):
        beam.metrics.Metrics.counter("conjsplit", "sentences").inc(len(sentences))
        yield from sentences if isinstance(item, str) else ((item[0], s) for s in sentences)
