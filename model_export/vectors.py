"""Word vectors: from a GloVe or word2vec file, or trained on the training text."""

from collections import Counter
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.utils import open as open_compressed

from conjsplit.errors import ConjsplitError
from conjsplit.tokens import fold

MIN_COUNT = 2  # rarer words teach the vector of unknown ones
MOST_FROM_FILE = 50_000  # words that training never saw; such files list the commonest first


def frequent_words(sentences: Sequence[list[str]]) -> list[str]:
    counts = Counter(word for words in sentences for word in words)
    return sorted(word for word, count in counts.items() if count >= MIN_COUNT)


def train_vectors(sentences: Sequence[list[str]], width: int, seed: int) -> dict[str, np.ndarray]:
    """Skip-gram, with a narrow window, which favours syntax over topic."""
    vectors = Word2Vec(
        sentences,
        vector_size=width,
        window=2,
        sg=1,
        epochs=10,
        min_count=MIN_COUNT,
        seed=seed,
        workers=1,  # with more, a seed does not fix the result
        hashfxn=lambda word: crc32(word.encode()),
    ).wv
    return dict(zip(vectors.index_to_key, vectors.vectors, strict=True))


def read_vectors(path: str, wanted: set[str]) -> dict[str, np.ndarray]:
    """By folded word. Of words that fold alike, the first in the file stands."""
    try:
        rows = _rows_without_header(path)
        vectors = KeyedVectors.load_word2vec_format(
            path,
            binary=path.removesuffix(".gz").endswith(".bin"),
            no_header=bool(rows),
            limit=rows,
            unicode_errors="replace",
        )
    except (OSError, ValueError, EOFError) as error:
        raise ConjsplitError(
            f"Cannot read word vectors from {path} ({error}). Give GloVe's or word2vec's text "
            "format, or word2vec's binary one in a file named .bin."
        ) from error
    table: dict[str, np.ndarray] = {}
    for rank, (word, vector) in enumerate(zip(vectors.index_to_key, vectors.vectors, strict=True)):
        if word and (rank < MOST_FROM_FILE or fold(word) in wanted):
            table.setdefault(fold(word), vector)
    return table


def _rows_without_header(path: str) -> int | None:
    """None if a header gives their number."""
    with open_compressed(path, "rb") as file:
        fields = file.readline().split()
        if not fields:
            raise ValueError("its first line is empty")
        if len(fields) == 2 and all(field.isdigit() for field in fields):
            return None
        return 1 + sum(not line.isspace() for line in file)


def vector_table(vocabulary: list[str], vectors: dict[str, np.ndarray]) -> np.ndarray:
    """[vocabulary, width], scaled as the other embeddings start. Zero for a word without one."""
    known = np.stack(list(vectors.values()))
    centre = known.mean(0)
    table = np.stack([vectors.get(word, centre) for word in vocabulary])
    return ((table - centre) / (known - centre).std()).astype(np.float32)
