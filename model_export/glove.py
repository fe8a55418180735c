"""GloVe (Pennington et al. 2014) over sequences of POS tags."""

from collections.abc import Iterable

import torch
from torch import Tensor

from conjsplit.features import TAG_INPUTS

_WINDOW = 5
_FULL_WEIGHT_COUNT = 100
_STEPS = 300


def tag_vectors(sentences: Iterable[list[str]], width: int) -> Tensor:
    """[tags, width], scaled as embeddings start. So few tags need no minibatches."""
    counts = _cooccurrences(sentences)
    size = len(counts)
    own, context = ((torch.randn(size, width + 1) / width).requires_grad_() for _ in range(2))
    weights, wanted = (counts / _FULL_WEIGHT_COUNT).clamp(max=1) ** 0.75, counts.clamp(1e-3).log()
    optimizer = torch.optim.Adagrad([own, context], lr=0.1)
    for _ in range(_STEPS):
        found = own[:, 1:] @ context[:, 1:].T + own[:, :1] + context[:, 0]  # column 0 is the bias
        optimizer.zero_grad()
        (weights * (found - wanted) ** 2).sum().backward()
        optimizer.step()
    vectors = (own + context).detach()[:, 1:]
    # Common tags share one large direction, which would hide their differences.
    vectors -= counts.sum(1) @ vectors / counts.sum()
    return torch.nn.functional.normalize(vectors) * width**0.5


def _cooccurrences(sentences: Iterable[list[str]]) -> Tensor:
    size = len(TAG_INPUTS)
    gap = [size] * _WINDOW  # keeps a window inside its sentence
    rows = ([TAG_INPUTS.get(tag, 0) for tag in tags] + gap for tags in sentences)
    ids = torch.tensor([index for row in rows for index in row])
    counts = torch.zeros(size + 1, size + 1)
    for distance in range(1, _WINDOW + 1):
        pairs = ids[:-distance] * (size + 1) + ids[distance:]
        counts += pairs.bincount(minlength=counts.numel()).view_as(counts) / distance
    return (counts + counts.T)[:size, :size]
